"""Runs the steps of the Android build that need no NDK: resolving and installing the requirements.

    pip install python-for-android==2026.5.9
    python preflight.py FOLDER

FOLDER gets the packages that the app would. It fails if one of them is not pure Python.
"""

import configparser
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import sh
from pythonforandroid.bootstrap import Bootstrap
from pythonforandroid.build import Context, process_python_modules
from pythonforandroid.graph import get_recipe_order_and_bootstrap
from pythonforandroid.recipe import Recipe


def resolve(storage: str) -> list[str]:
    """The lines of the requirements.txt that python-for-android would give to pip."""
    spec = configparser.RawConfigParser()
    spec.read(Path(__file__).with_name("buildozer.spec"))
    app = spec["app"]
    # python-for-android resolves bare names, and puts the pins back afterwards.
    pins = {line.partition("==")[0]: line for line in app["requirements"].split(",")}
    context = Context()
    context.setup_dirs(storage)
    context.ndk_api = int(app["android.minapi"])
    bootstrap = Bootstrap.get_bootstrap("sdl2", context)
    order, modules, _ = get_recipe_order_and_bootstrap(context, list(pins), bootstrap)
    print("Built from recipes:", *order)
    context.recipe_build_order = order
    # The build would compile a Python of its own to run pip.
    type(Recipe.get_recipe("hostpython3", context)).pip = sh.Command("pip")
    resolved = process_python_modules(context, modules, SimpleNamespace(arch=app["android.archs"]))
    return [pins.get(module, module) for module in resolved]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lines = resolve(scratch)
    print("Installed by pip:", *lines)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", sys.argv[1]]
    subprocess.run([*pip, *lines], check=True)
    if compiled := sorted({path.parent.name for path in Path(sys.argv[1]).rglob("*.so")}):
        sys.exit(f"These are compiled for this machine, and not for a phone: {compiled}")
