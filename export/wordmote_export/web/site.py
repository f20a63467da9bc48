"""The page's folder: its own files, Pyodide, and one archive of Python packages."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import requires
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import wordmote
from wordmote import WordmoteError
from wordmote.bundle.reader import Bundle, shipped
from wordmote.encoder import ENGLISH

from .page import OWN, opened

# These go together: a Pyodide has one version of Python, and takes wheels for one platform.
PYODIDE, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
NUMPY = "numpy==2.6.0"
# PyYAML has no pure wheel. This platform's runs anywhere without its compiled part.
OTHER_PLATFORM = "manylinux2014_x86_64"
PACKAGES = "wordmote-packages.zip"
COMMON_NAMES = "index.html", "page.js", "worker.js", "offline.js", "icon.png", "manifest.json"

_HERE = Path(__file__).parent
_UNUSED = re.compile(r"/tests/|^numpy/f2py/|-linux-gnu\.so$|\.(?:a|c|h|pxd|pyi)$|/$")


def site_files(bundle: Bundle) -> dict[str, bytes]:
    name = Path(bundle.path).stem
    opened(bundle)
    own = {f"{OWN.name}/{name}.mote": bytes(bundle.verify())}
    files = {x: (_HERE / x).read_bytes() for x in ("index.html", "page.js", "worker.js")}
    files |= {"icon.png": Path(shipped("icon.png")).read_bytes(), "manifest.json": _manifest(name)}
    files |= _pyodide() | {PACKAGES: _zipped(_dependencies() | _wordmote() | own)}
    # A browser fetches the files again only when the service worker's own bytes change.
    version = hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    constants = f'const VERSION = "{version}", FILES = {json.dumps(list(files))};\n'
    return files | {"offline.js": constants.encode() + (_HERE / "offline.js").read_bytes()}


def _manifest(name: str) -> bytes:
    icon = {"src": "icon.png", "sizes": "512x512", "type": "image/png"}
    facts = {"name": name, "start_url": ".", "display": "standalone", "icons": [icon]}
    return json.dumps(facts | {"theme_color": "#0B6E69", "background_color": "#F6F5F1"}).encode()


def _pyodide() -> dict[str, bytes]:
    if not (npm := shutil.which("npm")):
        raise WordmoteError("This needs npm, to fetch Pyodide. It comes with Node.js.")
    (archive,) = _fetched("npm", [npm, "pack", "--prefer-offline", f"pyodide@{PYODIDE}"])
    names = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
    with tarfile.open(fileobj=archive) as package:
        found = {x: package.extractfile(f"package/{x}") for x in [*names, "python_stdlib.zip"]}
        # Many servers do not know that .mjs is JavaScript, and a browser then refuses to run it.
        return {name.replace(".mjs", ".js"): file.read() for name, file in found.items() if file}


def _dependencies() -> dict[str, bytes]:
    """Those of a plain install, and those that read Rasa's and hassil's files."""
    listed = (line.partition(";") for line in requires("wordmote") or ())
    needed = [name for name, _, marker in listed if not marker or "voice" in marker]
    pip = [sys.executable, "-m", "pip", "download", "--only-binary=:all:"]
    target = ["--python-version", PYTHON, "--platform", PLATFORM, "--platform", OTHER_PLATFORM]
    wheels = map(ZipFile, _fetched("pip", [*pip, *target, NUMPY, *needed]))
    return {x: wheel.read(x) for wheel in wheels for x in wheel.namelist() if not _UNUSED.search(x)}


def _wordmote() -> dict[str, bytes]:
    """This copy of the package, as its pure wheel has it, with the assets that the page reads."""
    package = Path(wordmote.__file__).parent
    paths = {
        path.relative_to(package.parent).as_posix(): path
        for path in package.rglob("*")
        if path.is_file() and path.suffix not in (".pyc", ".so", ".pyd", ".pxd")
    }
    for name in ("__init__.py", "lexicon.bin", ENGLISH):
        paths[f"wordmote_assets/{name}"] = Path(shipped(name))
    paths["page.py"] = _HERE / "page.py"
    return {name: path.read_bytes() for name, path in paths.items()}


def _fetched(client: str, command: list[str]) -> list[io.BytesIO]:
    """The files that a registry's client downloads."""
    with TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            errors = [line for line in done.stderr.splitlines() if "error" in line.lower()]
            said = " ".join(errors[:2]) or done.stderr.strip()[-200:]
            raise WordmoteError(f"{client} could not fetch what the page needs: {said}")
        return [io.BytesIO(path.read_bytes()) for path in sorted(Path(folder).iterdir())]


def _zipped(files: dict[str, bytes]) -> bytes:
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)
    return buffer.getvalue()
