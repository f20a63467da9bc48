"""From users' text to rows of a bundle's vocabulary."""
