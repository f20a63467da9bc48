"""wordmote as users get it: installed outside the checkout, with numpy and nothing else."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = {"wordmote", "wordmote_app", "wordmote_assets", "wordmote_export"}


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's tracked files, as a repository of their own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", cwd=ROOT, check=True).stdout.splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m all"):
        run("git", *command.split(), cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("source", ["folder", "git"])
def test_an_installed_copy_classifies_and_names_missing_extras(repository, tmp_path, source):
    pip, offline = (
        (sys.executable, "-m", "pip"),
        ("--no-index", "--no-deps", "--no-build-isolation"),
    )
    origin = repository if source == "folder" else f"git+{repository.as_uri()}"
    run(*pip, "wheel", *offline, "-w", tmp_path, origin, check=True)
    (target,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    scripts, (site,) = tmp_path / "env/bin", tmp_path.glob("env/lib/*/site-packages")
    run(*pip, "--python", scripts / "python", "install", *offline, target, check=True)
    assert {path.name for path in site.iterdir() if not path.suffix} == PACKAGES
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        (site / folder.name).symlink_to(folder)

    def command(name, *arguments):
        return run(scripts / name, *arguments, cwd=tmp_path, env={"PATH": os.defpath})

    found = command("wordmote", "classify", "a warm, funny and moving film")
    assert found.stdout.startswith("positive"), found.stderr
    assert command("wordmote", "nearest", "king - man + woman").stdout.startswith("queen")
    for extra, arguments in {
        "onnx": ("wordmote", "classify", "good", "--backend", "onnx"),
        "export": (
            "wordmote-export",
            "train",
            site / "wordmote_assets/queries.csv",
            "-o",
            "a.mote",
        ),
        "app": ("wordmote-app",),
    }.items():
        refused = command(*arguments)
        assert refused.returncode == 1 and "Traceback" not in refused.stderr
        assert f'"{extra}" extra' in refused.stderr.splitlines()[-1]
