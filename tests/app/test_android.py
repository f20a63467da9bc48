"""All that can be tested without building the APK."""

import compileall
import importlib.metadata
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import buildozer
import openpyxl
import pytest
from packaging.requirements import Requirement

HERE = Path(__file__).parent
APP = HERE.parent.parent / "app"


@pytest.fixture
def builder(tmp_path, monkeypatch):
    """Buildozer itself, with the real spec, in a copy of the folders that the spec names."""
    shutil.copytree(APP, tmp_path / "app", ignore=shutil.ignore_patterns("wordmote_app"))
    shutil.copy(APP.parent / "pyproject.toml", tmp_path)
    runpy.run_path(str(APP / "stage.py"))["stage"](tmp_path / "build")
    monkeypatch.chdir(tmp_path / "app")
    builder = buildozer.Buildozer("buildozer.spec")
    builder.targetname, builder.logger.log_level = "android", 0
    return builder


def test_the_spec_asks_for_no_permission_and_no_backup(builder):
    assert not builder.config.getlist("app", "android.permissions", [])
    assert not builder.config.getbooldefault("app", "android.allow_backup", True)


def test_the_spec_has_all_that_the_device_side_needs(builder):
    listed = builder.config.getlist("app", "requirements")
    pins = {name: version for name, _, version in (line.partition("==") for line in listed)}
    project = tomllib.loads(Path("../pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"]):
        assert pins[needed.name.replace("-", "_")] in needed.specifier
    assert {Requirement(x).name for x in project["optional-dependencies"]["app"]} <= pins.keys()
    recipe = Path(builder.config.get("app", "p4a.local_recipes"), "wordmote_library")
    source = re.search(r'src_filename = "(.*?)"', (recipe / "__init__.py").read_text())[1]
    assert recipe.name in pins and (recipe / source / "edge/wordmote/text/scanner.pxd").exists()


def test_the_workflow_can_accept_the_licence(request, monkeypatch):
    workflow = (APP.parent / ".github/workflows/android.yml").read_text()
    monkeypatch.setenv(*re.search(r'(APP_\w+): "(\w+)"', workflow).groups())
    builder = request.getfixturevalue("builder")
    assert builder.config.getbooldefault("app", "android.accept_sdk_license", False)


def test_every_option_is_one_that_buildozer_documents_and_every_file_exists(builder):
    template = Path(buildozer.__file__).with_name("default.spec").read_text()
    documented = set(re.findall(r"(?m)^#? ?([\w.]+) =", template))
    for section in builder.config.sections():
        assert set(builder.config.options(section)) <= documented
    named = [value for name, value in builder.config.items("app") if name.endswith("filename")]
    assert len(named) == 5
    assert all(Path(name).is_file() for name in named)
    assert (
        builder.get_version()
        == tomllib.loads(Path("../pyproject.toml").read_text())["project"]["version"]
    )


def test_shared_text_reaches_the_running_app(builder):
    filters = Path(builder.config.get("app", "android.manifest.intent_filters")).read_text()
    (found,) = ElementTree.fromstring(f'<activity xmlns:android="android">{filters}</activity>')
    values = {value for element in found for value in element.attrib.values()}
    assert {"android.intent.action.SEND", "android.intent.category.DEFAULT", "text/plain"} <= values
    assert openpyxl.xml.constants.XLSX.removesuffix(".main+xml") in values
    assert builder.config.get("app", "android.manifest.launch_mode") == "singleTask"


def test_the_packed_files_run_with_only_the_requirements(builder, topics, mail, tmp_path):
    builder._copy_application_sources()
    packed = Path(builder.app_dir)
    # The recipe would install the library, compiled, beside the other requirements.
    shutil.copytree(tmp_path / "build/android-library/edge/wordmote", packed / "wordmote")
    # python-for-android ships optimised bytecode in place of the sources.
    assert compileall.compile_dir(packed, legacy=True, optimize=2, quiet=1)
    for source in packed.rglob("*.py"):
        source.unlink()
    assert {"OFL.txt", "Apache-2.0.txt"} <= {path.name for path in packed.rglob("*.txt")}

    site, private, documents = folders = [
        tmp_path / name for name in ("site", "private", "documents")
    ]
    for folder in folders:
        folder.mkdir()
    book = openpyxl.Workbook()
    for row in [("text", "label"), *((x, label) for label in mail for x in mail[label])]:
        book.active.append(row)
    book.save(documents / "mail.xlsx")
    # Kivy's recipe brings filetype.
    for name in (
        "kivy",
        "filetype",
        "numpy",
        "chardet",
        "openpyxl",
        "et_xmlfile",
        "mail-parser-reply",
        "python-dateutil",
        "pyyaml",
        "hassil",
        "unicode-rbnf",
    ):
        installed = importlib.metadata.distribution(name)
        for top in {file.parts[0] for file in installed.files} - {".."}:
            (site / top).symlink_to(installed.locate_file(top))

    variables = {
        "PYTHONPATH": f"{packed}:{site}:{HERE}",
        "P4A_BOOTSTRAP": "sdl2",
        "ANDROID_APP_PATH": str(packed),
        "ANDROID_PRIVATE": str(private),
        # What Kivy would ask Java for.
        "KIVY_CLIPBOARD": "sdl2",
        "KIVY_DPI": "160",
        "KIVY_METRICS_DENSITY": "1",
        "KIVY_METRICS_FONTSCALE": "1",
        "KCFG_GRAPHICS_WIDTH": "360",
        "KCFG_GRAPHICS_HEIGHT": "640",
        "SDL_VIDEODRIVER": "offscreen",
        "LP_NUM_THREADS": "0",
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [sys.executable, "-S", HERE / "phone" / "visit.py", documents, topics]
    done = subprocess.run(
        command, env=variables, cwd=packed, capture_output=True, text=True, timeout=300
    )
    assert done.stdout == "finished\n", done.stderr
