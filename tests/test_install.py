"""wordmote as users get it: installed outside the checkout, with its plain dependencies alone."""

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
OPEN_THE_APP = """
from wordmote_app import cli, environment
environment.prepare(False)
from kivy.app import App
from kivy.clock import Clock

def stop(_):
    print(cli.__file__, bool(App.get_running_app().root.children))
    App.get_running_app().stop()

Clock.schedule_once(stop)
raise SystemExit(cli.main([]))
"""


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
def test_an_installed_copy_classifies_learns_and_opens_the_app(repository, tmp_path, source):
    pip, offline = (
        (sys.executable, "-m", "pip"),
        ("--no-index", "--no-deps", "--no-build-isolation"),
    )
    origin = repository if source == "folder" else f"git+{repository.as_uri()}"
    # With no compiler, or when asked, the wheel is pure.
    build = (
        {"WORDMOTE_BUILD": "", "CC": "none"} if source == "folder" else {"WORDMOTE_BUILD": "pure"}
    )
    run(*pip, "wheel", *offline, "-w", tmp_path, origin, check=True, env=os.environ | build)
    (target,) = tmp_path.glob("*.whl" if source == "folder" else "*-py3-none-any.whl")
    venv.create(tmp_path / "env")
    scripts, (site,) = tmp_path / "env/bin", tmp_path.glob("env/lib/*/site-packages")
    run(*pip, "--python", scripts / "python", "install", *offline, target, check=True)
    assert {path.name for path in site.iterdir() if not path.suffix} == PACKAGES
    for package in PACKAGES:
        (original,) = repository.glob(f"[ae]*/{package}")
        files = (path.relative_to(original) for path in original.rglob("*.*"))
        assert [name for name in files if not (site / package / name).exists()] == []
    host = Path(np.__file__).parents[1]
    for name in ("numpy*", "chardet*", "openpyxl", "et_xmlfile", "mailparser_reply", "dateutil"):
        for folder in host.glob(name):
            (site / folder.name).symlink_to(folder)

    def command(name, *arguments):
        variables = {"PATH": os.defpath, "HOME": str(tmp_path), "SDL_VIDEODRIVER": "offscreen"}
        return run(scripts / name, *arguments, cwd=tmp_path, env=variables)

    assert command("wordmote", "--version").stdout.endswith(" (pure Python)\n")
    found = command("wordmote", "classify", "a warm, funny and moving film")
    assert found.stdout.startswith("positive"), found.stderr
    assert command("wordmote", "nearest", "king - man + woman").stdout.startswith("queen")
    command("wordmote", "classify", "-f", site / "wordmote_assets/queries.csv", "-o", "rows.xlsx")
    learned = command("wordmote", "learn", "rows.xlsx", "-o", "own.mote")
    assert learned.returncode == 0, learned.stderr
    label = command("wordmote", "classify", "I forgot my password", "--bundle", "own.mote").stdout
    assert label.startswith("account access")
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

    (site / "extras.pth").write_text(f"{host}\n")
    opened = command("python", "-c", OPEN_THE_APP)
    assert opened.stdout == f"{site / 'wordmote_app/cli.py'} True\n", opened.stderr
