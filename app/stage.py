"""Gathers what the Android build needs in build/: the app's files, and the library's source."""

import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPILED_HERE = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")


def stage(build: Path) -> None:
    """Buildozer packs android/ as it is. recipes/wordmote_library compiles android-library/."""
    app, library = build / "android", build / "android-library"
    # Buildozer would use its last distribution again, with the library as it was then.
    for folder in (app, library, *build.glob("buildozer/android/platform/build-*/dists")):
        shutil.rmtree(folder, ignore_errors=True)
    for package in (ROOT / "app/wordmote_app", ROOT / "assets/wordmote_assets"):
        shutil.copytree(package, app / package.name, ignore=COMPILED_HERE)
    shutil.copy(ROOT / "app" / "main.py", app)
    shutil.copytree(ROOT / "edge/wordmote", library / "edge/wordmote", ignore=COMPILED_HERE)
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, library)
    for name in ("export", "app", "assets"):  # pyproject.toml looks for packages in these too.
        (library / name).mkdir()


if __name__ == "__main__":
    stage(ROOT / "build")
