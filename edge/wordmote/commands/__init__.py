"""Spoken commands: their slots' values, their forms, splitting, and the server."""
