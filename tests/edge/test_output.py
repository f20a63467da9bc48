import os
import stat

import pytest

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
            file.write(bytes(100_000))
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
