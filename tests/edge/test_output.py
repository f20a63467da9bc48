import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import wordmote
from wordmote import InputError
from wordmote.output import check_output, replacing


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(b"old")
    return path


def test_a_failed_write_leaves_the_old_file_and_nothing_else(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]


def test_a_full_disk_is_named_and_leaves_the_old_file(old):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(InputError, match="Can't write .*old.csv"), replacing(old) as file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            file.write(bytes(1_000_000))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]


def test_replacing_keeps_readers_links_and_permissions(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with old.open("rb") as reader:
        with replacing(link) as file:
            file.write(b"new")
        assert reader.read() == b"old"
    assert link.is_symlink() and old.read_bytes() == b"new"
    assert stat.S_IMODE(old.stat().st_mode) == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        check_output(pipe)
        with replacing(pipe) as file:
            file.write(b"new")
        assert reader.read() == b"new"


def test_an_input_is_refused_under_any_of_its_names(old):
    link = old.with_name("link.csv")
    link.hardlink_to(old)
    with pytest.raises(InputError, match="also an input"):
        check_output(link, [None, "glove.6B.50d", old])


@pytest.mark.parametrize(("name", "cause"), [("", "is a folder"), ("none/x", "no folder")])
def test_an_unwritable_path_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        check_output(tmp_path / name)


def test_a_draft_is_never_more_readable_than_the_file_that_it_replaces(old, monkeypatch):
    old.chmod(0o640)
    modes, real_open = [], os.open

    def watched(*arguments):
        modes.append(os.fstat(descriptor := real_open(*arguments)).st_mode & 0o777)
        return descriptor

    monkeypatch.setattr(os, "open", watched)
    with replacing(old) as file:
        modes.append(os.fstat(file.fileno()).st_mode & 0o777)
    assert modes == [0o600, 0o600] and stat.S_IMODE(old.stat().st_mode) == 0o640


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_program_leaves_no_draft_and_ends_by_its_signal(old, stop):
    program = f"""import shutil
import signal, wordmote.output
signal.signal({int(stop)}, signal.SIG_DFL)
with wordmote.output.replacing({str(old)!r}) as file:
    signal.raise_signal({int(stop)})"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -stop
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]


def test_a_lack_of_room_is_found_before_the_work(old):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        check_output(old, size=400_000)
        with pytest.raises(InputError, match="Can't write .*old.csv"):
            check_output(old, size=1_000_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_file_that_windows_has_locked_is_named_and_kept(old, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(type(old), "replace", locked)
    monkeypatch.delattr(os, "chown")
    monkeypatch.delattr(signal, "SIGHUP")
    with pytest.raises(InputError, match="another program has it open"), replacing(old) as file:
        file.write(b"new")
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]


def test_on_windows_a_loaded_bundle_holds_no_lock_on_its_file(bundles, tmp_path, monkeypatch):
    """Windows refuses to replace a file that any process has open or mapped."""
    path = shutil.copy(bundles["sum"], tmp_path / "open.mote")
    monkeypatch.setattr("wordmote.bundle.reader.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    classifier = wordmote.load(path)
    before = classifier.classify("my order")
    held = [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]
    assert str(path) not in held and str(path) not in Path("/proc/self/maps").read_text()
    wordmote.load(bundles["cnn"]).save(path)
    assert classifier.classify("my order") == before != wordmote.load(path).classify("my order")
