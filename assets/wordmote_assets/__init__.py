"""The bundles, sample data, fonts and icon that ship with wordmote."""
