"""Learning on the device: `teach` solves for a `head`, which answers on top of any model."""
