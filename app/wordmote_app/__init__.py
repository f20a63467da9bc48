"""The wordmote app. `environment.prepare` must run before any module imports Kivy."""

# An Android app has no package metadata to ask. A test holds this to pyproject.toml.
__version__ = "0.3.0"
