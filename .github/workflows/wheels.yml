name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  compiled:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, archs: x86_64 }
          - { os: ubuntu-24.04-arm, archs: aarch64 }
          - { os: ubuntu-24.04-arm, archs: armv7l }
          - { os: macos-15, archs: arm64 x86_64 }
          - { os: windows-2025, archs: AMD64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: pypa/cibuildwheel@v4.4.0 # its settings are in pyproject.toml
        env:
          CIBW_ARCHS: ${{ matrix.archs }}
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ strategy.job-index }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  pure:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: pipx run build # the source archive, and from it the wheel
        env:
          WORDMOTE_BUILD: pure
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-pure
          path: dist/*
          if-no-files-found: error
