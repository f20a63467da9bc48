"""Word vectors as Chinese-Remainder integers, and their arithmetic."""
