"""Where the Android app starts."""

from wordmote_app.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
