# Build from this folder: python stage.py && buildozer android debug

[app]
title = wordmote
package.name = wordmote
package.domain = org.wordmote
version.regex = (?m)^version = "(.*)"
version.filename = ../pyproject.toml

source.dir = ../build/android
source.include_exts = py,kv,mote,bin,ttf,txt,png
# numpy is the one back end that Android can run without gaining the INTERNET permission.
requirements = python3,kivy,numpy

icon.filename = %(source.dir)s/wordmote_assets/icon.png
icon.adaptive_foreground.filename = %(source.dir)s/wordmote_assets/icon-foreground.png
icon.adaptive_background.filename = %(source.dir)s/wordmote_assets/icon-background.png
presplash.filename = %(source.dir)s/wordmote_assets/splash.png
android.presplash_color = #0B6E69

orientation = portrait,landscape,portrait-reverse,landscape-reverse
# Follows the user's rotation lock.
android.manifest.orientation = fullUser
fullscreen = 0

# No android.permissions: the app has none.
android.allow_backup = False
android.manifest.intent_filters = intent_filters.xml
# Shared text goes to the running app, through on_new_intent.
android.manifest.launch_mode = singleTask

# From API 35 the window runs under the system bars, and Kivy 2.3 does not allow for them.
android.api = 34
android.minapi = 24
# NDK 28 aligns libraries for 16 KB pages.
android.ndk = 28c
android.archs = arm64-v8a,armeabi-v7a

[buildozer]
log_level = 2
build_dir = ../build/buildozer
bin_dir = ../dist
