"""The wordmote app. `environment.prepare` must run before any module imports Kivy."""
