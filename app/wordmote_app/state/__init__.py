"""What the app knows and does. Nothing here needs a window."""
