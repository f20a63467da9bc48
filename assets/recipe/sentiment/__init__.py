"""How sentiment.mote is made."""
