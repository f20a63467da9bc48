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
# Its version is one that PyPI has a wheel of, with OpenBLAS; built from source it has no BLAS.
# The recipe also clones that tag, hence the v. wordmote_library and pyyaml are in recipes/.
# As PyYAML has no wheel for Android, pip finds no indirect requirements: each is listed here.
# Kivy's recipe brings requests, whose charset-normalizer has an Android wheel that the host's pip
# refuses. 2.1.1 is pure, and only the underscore matches.
# chardet has a wheel compiled for the host, which pip would take but for the last entry: each entry
# becomes a line of a requirements.txt. preflight.py checks this list.
requirements = python3,kivy,numpy==v2.6.0,wordmote_library,chardet==7.8.0,openpyxl==3.1.5,et_xmlfile==2.0.0,mail_parser_reply==1.36,python_dateutil==4.0.0,tzdata==2026.6,pyyaml,hassil==3.13.1,unicode_rbnf==2.5.2,charset_normalizer==2.1.1,--no-binary=chardet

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

android.api = 36
# Without this, API 36 no longer sends Back as a key.
android.extra_manifest_application_arguments = application_attributes.txt
android.minapi = 24
# NDK 28 aligns libraries for 16 KB pages.
android.ndk = 28c
# A second architecture corrupts pip in python-for-android's shared environment.
android.archs = arm64-v8a
# The workflow overrides this, which it can do only for a key that is here.
android.accept_sdk_license = False
android.release_artifact = aab

# Release v2026.05.09.
p4a.branch = master
p4a.commit = 58d21141
p4a.local_recipes = recipes

[buildozer]
log_level = 2
build_dir = ../build/buildozer
bin_dir = ../dist
