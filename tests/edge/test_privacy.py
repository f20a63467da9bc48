"""The device code opens no socket and writes no file, on any back end."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from ..fuzz.forgery import BACKENDS, genuine

TEXT = "good quokkapassphrase film "
USE = """
import os, sys

def watch(event, args):
    if event == "import" and args[0] == "onnxruntime":
        # Raising stops the import, so that even a failing test never turns telemetry on.
        assert os.environ.get("ORT_DISABLE_TELEMETRY") == "1"
    if event.startswith("socket.") or event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR):
        print("LEAK", event, args)

sys.addaudithook(watch)
import wordmote, wordmote.cli

bundle, backend, text = sys.argv[1:]
classifier = wordmote.load(bundle, backend)
classifier.classify_many([text, text * 1000])
classifier.explain(text)
classifier.vectors.nearest(classifier.vectors.compose(text))
assert wordmote.cli.main(["classify", "--json", "--bundle", bundle, "--backend", backend]) == 0
"""


def works(*command):
    found = shutil.which(command[0])
    return found and subprocess.run([*command, "true"], capture_output=True).returncode == 0


def use(tmp_path, backend, tracer=()):
    """Run the device code with a home of its own and, where the system allows, no network."""
    bundle, home = tmp_path / "b.mote", tmp_path / "home"
    bundle.write_bytes(genuine("lstm"))
    home.mkdir()
    # Either variable would turn ONNX Runtime's telemetry off, and that is the product's job.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("CI", "ORT_DISABLE_TELEMETRY") and not name.startswith("XDG_")
    }
    environment |= {"HOME": str(home), "TMPDIR": str(home)}
    offline = ["unshare", "--map-root-user", "--net"]
    result = subprocess.run(
        [*(offline if works(*offline) else []), *tracer]
        + [sys.executable, "-B", "-c", USE, bundle, backend, TEXT],
        input=TEXT,
        env=environment,
        cwd=home,
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert TEXT.strip() in result.stdout
    return result.stdout, list(home.iterdir())


@pytest.mark.parametrize("backend", BACKENDS)
def test_python_opens_no_socket_and_leaves_no_file(tmp_path, backend):
    output, files = use(tmp_path, backend)
    assert "LEAK" not in output
    assert files == []


@pytest.mark.parametrize("backend", BACKENDS)
def test_native_code_opens_no_socket_and_no_file_to_write(tmp_path, backend):
    log = tmp_path / "calls"
    tracer = ["strace", "-f", "-o", log, "-e", "trace=%network,%file"]
    if not works(*tracer):
        pytest.skip("strace is not installed, or may not trace here")
    use(tmp_path, backend, tracer)
    calls = log.read_text()
    assert "b.mote" in calls
    assert re.findall(r"^\d+ +(?:socket|creat|mkdir).*|.*O_(?:WRONLY|RDWR).*", calls, re.M) == []
