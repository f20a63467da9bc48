import gzip
import io
import zipfile

import numpy as np
import pytest

from wordmote import WordmoteError
from wordmote_export.sources import read_vectors

from .mutation import mutated

GLOVE = "a 1 2\n. . . 3 4\ncafé -0.5 1e-3\n".encode()
ROW = np.array([1, -2], "<f4").tobytes()


def zipped(method):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("vectors.txt"), GLOVE, method)
    return file.getvalue()


SEEDS = [
    GLOVE,
    b"3 2\n" + GLOVE,
    b"2 2\na " + ROW + b"\nb " + ROW,
    gzip.compress(GLOVE, mtime=0),
    *map(zipped, (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)),
]


def check(data, path):
    """Any file gives a sound table or a one-line error. Returns whether it gave a table."""
    path.write_bytes(data)
    try:
        words, table = read_vectors(path)
    except WordmoteError as error:
        assert "\n" not in str(error)
        return False
    assert table.dtype == np.float32 and table.size and np.isfinite(table).all()
    assert len(set(words)) == len(words) == len(table)
    assert all(word and "\n" not in word for word in words)
    return True


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_changed_vector_files_are_read_or_refused(tmp_path):
    assert all(check(seed, tmp_path / "vectors") for seed in SEEDS)
    assert {check(data, tmp_path / "vectors") for data in mutated(SEEDS, 1000)} == {True, False}
