"""One .py and .kv pair for each screen."""
