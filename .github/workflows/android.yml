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
    env:
      APP_ANDROID_ACCEPT_SDK_LICENSE: "True"
      HAS_KEYS: ${{ secrets.ANDROID_KEYSTORE_BASE64 != '' }}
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
          pip install buildozer==1.6.0 setuptools
      - name: Check the requirements and the library, which takes a minute where the build takes an hour
        working-directory: app
        run: |
          python -m venv "$RUNNER_TEMP/preflight"
          source "$RUNNER_TEMP/preflight/bin/activate"
          pip install --upgrade pip python-for-android==2026.5.9
          python stage.py && python preflight.py "$RUNNER_TEMP/site"
      - name: Build
        working-directory: app
        run: python stage.py && buildozer android debug
      - name: Check that the APK asks for no permission and has no backup
        run: |
          analyzer="$ANDROID_HOME/cmdline-tools/latest/bin/apkanalyzer"
          "$analyzer" manifest print dist/*.apk > manifest.xml
          grep -q 'android:allowBackup="false"' manifest.xml
          grep -q 'android:enableOnBackInvokedCallback="false"' manifest.xml
          if grep 'android\.permission\.' manifest.xml; then exit 1; fi
      - uses: actions/upload-artifact@v4
        with:
          name: wordmote-apk
          path: dist/*.apk
          if-no-files-found: error
      - name: Build the signed AAB for Google Play
        if: env.HAS_KEYS == 'true'
        working-directory: app
        env:
          KEYSTORE_BASE64: ${{ secrets.ANDROID_KEYSTORE_BASE64 }}
          P4A_RELEASE_KEYSTORE: ${{ runner.temp }}/release.keystore
          P4A_RELEASE_KEYSTORE_PASSWD: ${{ secrets.ANDROID_KEYSTORE_PASSWORD }}
          P4A_RELEASE_KEYALIAS: ${{ secrets.ANDROID_KEY_ALIAS }}
          P4A_RELEASE_KEYALIAS_PASSWD: ${{ secrets.ANDROID_KEY_PASSWORD }}
        run: |
          trap 'rm -f "$P4A_RELEASE_KEYSTORE"' EXIT
          base64 --decode <<< "$KEYSTORE_BASE64" > "$P4A_RELEASE_KEYSTORE"
          buildozer android release
          # Buildozer names an unsigned AAB as it does a signed one.
          jarsigner -verify ../dist/*.aab | grep 'jar verified'
      - uses: actions/upload-artifact@v4
        if: env.HAS_KEYS == 'true'
        with:
          name: wordmote-aab
          path: dist/*.aab
          if-no-files-found: error
