"""How english.mote is made."""
