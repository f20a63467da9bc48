"""What answers on top of an encoder."""
