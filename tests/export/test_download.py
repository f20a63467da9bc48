"""Downloads by name, from a stand-in for the Hugging Face Hub on this machine."""

import io
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import wordmote

MAIN = "import sys, wordmote_export.cli as cli; sys.exit(cli.main())"
ARCHIVE = "/stanfordnlp/glove/resolve/main/glove.6B.zip"


@pytest.fixture
def hub():
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w") as archive:
        archive.writestr("glove.6B.50d.txt", "fifty 1 2\n")
        archive.writestr("glove.6B.100d.txt", "hundred 3 4\n")

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.seen.append((self.command, self.path, self.headers["Authorization"]))
            found = self.path == ARCHIVE
            self.send_response(200 if found else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", '"one"')
            self.send_header("Content-Length", len(body.getvalue()) if found else 0)
            self.end_headers()
            if found and self.command == "GET":
                self.wfile.write(body.getvalue())

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def export(hub, folder, *arguments):
    settings = {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(folder / "cache"),
        "HF_TOKEN": "made-up",
        "no_proxy": "127.0.0.1",
    }
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    command = [sys.executable, "-c", MAIN, "vectors", *arguments]
    return subprocess.run(
        command, cwd=folder, env=inherited | settings, capture_output=True, text=True
    )


def test_a_name_is_downloaded_once_and_without_the_users_token(hub, tmp_path):
    for name, word in ("glove.6B.50d", "fifty"), ("glove.6B.100d", "hundred"):
        assert export(hub, tmp_path, name, "-o", "v.mote").returncode == 0
        assert list(wordmote.load_vectors(tmp_path / "v.mote")) == [word]
    assert hub.seen.count(("GET", ARCHIVE, None)) == 1
    assert not any(token for _, _, token in hub.seen)


def test_a_failed_download_is_one_line(hub, tmp_path):
    result = export(hub, tmp_path, "glove.840B.300d", "-o", "v.mote")
    assert result.returncode == 1
    assert "Could not download glove.840B.300d.zip" in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_bad_output_is_refused_before_any_download(hub, tmp_path):
    assert export(hub, tmp_path, "glove.6B.50d", "-o", "missing/v.mote").returncode == 1
    assert hub.seen == []
