"""Spoken commands: their slots' values, their forms, templates, splitting, and the server."""
