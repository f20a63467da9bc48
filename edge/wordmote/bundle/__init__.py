"""The .mote file: its container, its manifest and its writer."""
