"""Gathers what the Android app needs in build/android/, as buildozer packs a single folder."""

import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("edge/wordmote", "app/wordmote_app", "assets/wordmote_assets")
NOT_FOR_A_PHONE = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd", "*.pxd")


def stage(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for package in map(ROOT.joinpath, PACKAGES):
        shutil.copytree(package, folder / package.name, ignore=NOT_FOR_A_PHONE)
    shutil.copy(ROOT / "app" / "main.py", folder)


if __name__ == "__main__":
    stage(ROOT / "build" / "android")
