"""The recipe of the shipped sentence encoder, which `build_english.py` runs."""
