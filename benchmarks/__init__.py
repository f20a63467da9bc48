"""Measurements of wordmote against the papers and its peers."""
