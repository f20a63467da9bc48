"""Measurements of wordmote against the papers, its peers and its targets."""
