name: Android

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  apk:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.buildozer
            build/buildozer
          key: buildozer-${{ hashFiles('app/buildozer.spec') }}
      - name: Install the build tools
        run: |
          sudo apt-get update
          sudo apt-get install -y autoconf automake autopoint cmake gettext libffi-dev \
            libltdl-dev libssl-dev libtool pkg-config zip zlib1g-dev
          pip install "buildozer==1.6.*" setuptools
      - name: Build
        working-directory: app
        env:
          APP_ANDROID_ACCEPT_SDK_LICENSE: "True"
        run: python stage.py && buildozer android debug
      - name: Check that the APK asks for no permission and has no backup
        run: |
          analyzer="$ANDROID_HOME/cmdline-tools/latest/bin/apkanalyzer"
          "$analyzer" manifest print dist/*.apk > manifest.xml
          grep -q 'android:allowBackup="false"' manifest.xml
          if grep 'android\.permission\.' manifest.xml; then exit 1; fi
      - uses: actions/upload-artifact@v4
        with:
          name: wordmote-apk
          path: dist/*.apk
          if-no-files-found: error
