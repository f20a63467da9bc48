"""Runs the steps of the Android build that need no NDK.

    pip install python-for-android==2026.5.9
    python stage.py && python preflight.py FOLDER

FOLDER gets the packages that pip would give the app. It fails if one of them is not pure Python, if
the build would find no numpy wheel with OpenBLAS, if one lacks a package that it imports, or
if the staged library does not compile here.
"""

import configparser
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import sh
from pythonforandroid.bootstrap import Bootstrap
from pythonforandroid.build import Context, process_python_modules
from pythonforandroid.graph import get_recipe_order_and_bootstrap
from pythonforandroid.recipe import Recipe

HERE = Path(__file__).resolve().parent
IMPORTED = "chardet, dateutil.parser, hassil.sample, mailparser_reply, openpyxl, yaml"


def pip(*arguments: object, **variables: str) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", *map(str, arguments)]
    subprocess.run(command, check=True, env=os.environ | variables)


def resolve(context: Any, requirements: list[str], arch: Any) -> list[str]:
    """The lines of the requirements.txt that python-for-android would give to pip."""
    # It resolves bare names, and passes the pins on in the environment.
    pins = {line.partition("==")[0]: line for line in requirements}
    for name, _, version in (line.partition("==") for line in requirements if "==" in line):
        os.environ[f"VERSION_{name}"] = version
    bootstrap = Bootstrap.get_bootstrap("sdl2", context)
    order, modules, _ = get_recipe_order_and_bootstrap(context, list(pins), bootstrap)
    print("Built from recipes:", *order)
    context.recipe_build_order = order
    # The build would compile a Python of its own to run pip.
    type(Recipe.get_recipe("hostpython3", context)).pip = sh.Command("pip")
    return [pins.get(module, module) for module in process_python_modules(context, modules, arch)]


def check_numpy(context: Any, arch: Any, folder: Path) -> None:
    """With no wheel, the build would go on from source, and learn several times slower."""
    pip(*Recipe.get_recipe("numpy", context).get_pip_install_args(arch), "--target", folder)
    if not (blas := next(folder.rglob("*openblas*.so"), None)):
        sys.exit("numpy's wheel for Android has no OpenBLAS.")
    print("numpy comes as a wheel, with", blas.name)


def add_yaml(context: Any, folder: Path, target: Path) -> None:
    recipe = Recipe.get_recipe("pyyaml", context)
    pip("download", "--no-deps", "--no-binary=pyyaml", f"pyyaml=={recipe.version}", "-d", folder)
    shutil.unpack_archive(folder / Path(recipe.versioned_url).name, folder)
    recipe.install(folder / f"pyyaml-{recipe.version}", target)


def check_library(context: Any, folder: Path) -> None:
    """Builds what the recipe would, with this machine's compiler in the place of the NDK's."""
    recipe = Recipe.get_recipe("wordmote_library", context)
    source = Path(recipe.get_recipe_dir(), recipe.src_filename).resolve()
    shutil.copytree(source, copy := folder / "source")
    pip("install", "--no-deps", "--target", folder / "site", copy, WORDMOTE_BUILD="compiled")
    print("Compiled:", *sorted(x.name.split(".")[0] for x in (folder / "site").rglob("*.so")))


def main(target: Path, scratch: Path) -> None:
    spec = configparser.RawConfigParser()
    spec.read(HERE / "buildozer.spec")
    app, context = spec["app"], Context()
    context.setup_dirs(str(scratch / "storage"))
    context.ndk_api = int(app["android.minapi"])
    context.local_recipes = str(HERE / app["p4a.local_recipes"])
    arch = SimpleNamespace(arch=app["android.archs"])
    lines = resolve(context, app["requirements"].split(","), arch)
    print("Installed by pip:", *lines)
    pip("install", "--no-deps", "--target", target, *lines)
    add_yaml(context, scratch / "yaml", target)
    if compiled := sorted({path.parent.name for path in target.rglob("*.so")}):
        sys.exit(f"These are compiled for this machine, and not for a phone: {compiled}")
    subprocess.run([sys.executable, "-BS", "-c", f"import {IMPORTED}"], cwd=target, check=True)
    check_numpy(context, arch, scratch / "numpy")
    check_library(context, scratch / "library")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
