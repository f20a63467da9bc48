import gzip
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from wordmote import InputError, WordmoteError
from wordmote_export.sources import read_vectors

CLEAN = {"a": [1, 2], "b": [3, 4]}


@pytest.fixture
def read(tmp_path):
    def read(content, name="glove.txt", limit=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        words, table = read_vectors(tmp_path / name, limit)
        assert table.dtype == np.float32
        return dict(zip(words, table.tolist(), strict=True))

    return read


def record(word, *values):
    return word + b" " + np.array(values, "<f4").tobytes()


def archive(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        "a 1 2\nb 3 4\n",
        "2 2\na 1 2\nb 3 4\n",
        "2 2\na 1 2 \nb 3 4 \n",
        "\ufeff2 2\r\na 1 2\r\nb 3 4\r\n",
        "\ufeffa\t1\t2\n\n  b  3.0 4e0",
        "\n\n2 2\n\na 1 2\nb 3 4\n\n",
        gzip.compress(b"a 1 2\nb 3 4\n"),
        b"2 2\n" + record(b"a", 1, 2) + record(b"b", 3, 4),
        b"2 2\n" + record(b"a", 1, 2) + b"\n" + record(b"b", 3, 4) + b"\n",
        gzip.compress(b"2 2\n" + record(b"a", 1, 2) + record(b"b", 3, 4), mtime=0),
    ],
    ids=range(10),
)
def test_every_form_gives_the_same_vectors(read, content):
    assert read(content) == CLEAN


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a 1 2\n. . . 3 4\n", {"a": [1, 2], ". . .": [3, 4]}),
        (". . . 3 4\n", {". . .": [3, 4]}),
        ("x\u00a0y 1 2\n\u0085 3 4\n", {"x\u00a0y": [1, 2], "\u0085": [3, 4]}),
        ("1 2\na 3 4\n", {"a": [3, 4]}),
        ("a 3 4\n", {"a": [3, 4]}),
        ("1 2 3\nnan 4 5\n", {"1": [2, 3], "nan": [4, 5]}),
        ("1 2\na 3\n", {"1": [2], "a": [3]}),
        ("<html> 1 2\n# 3 4\n", {"<html>": [1, 2], "#": [3, 4]}),
    ],
)
def test_odd_words_are_kept_as_they_are(read, content, expected):
    assert read(content) == expected


def test_the_first_of_repeated_words_is_kept_with_one_warning(read):
    with pytest.warns(UserWarning, match="2 repeated") as caught:
        assert read("a 1 2\na 3 4\nb 5 6\nb 7 8\n") == {"a": [1, 2], "b": [5, 6]}
    assert len(caught) == 1


def test_the_locale_changes_nothing(tmp_path):
    (tmp_path / "v.txt").write_bytes("\u201d 1 2\n".encode())
    code = "from wordmote_export.sources import *; print(ascii(read_vectors('v.txt')[0]))"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shown = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | locale
    )
    assert shown.strip() == rb"['\u201d']"


@pytest.mark.parametrize(
    "content",
    [
        b"3 2\n" + record(b"a", 1, 2) + record(b"caf\xc3", 9, 9) + record(b"b", 3, 4),
        b"3 2\ncaf\xc3 9 9\na 1 2\nb 3 4\n",
        b"a 1 2\n" + b"x" * 2000 + b" 9 9\nb 3 4\n",
    ],
    ids=["binary", "text", "long"],
)
def test_a_broken_word_is_skipped_and_counted(read, content):
    with pytest.warns(UserWarning, match="skipped 1 word"):
        assert read(content) == CLEAN


def test_a_line_feed_inside_a_binary_value_is_no_line_end(read):
    value = float(np.frombuffer(b"\nAAA", "<f4")[0])
    assert read(b"1 2\n" + record(b"a", value, 2)) == {"a": [value, 2]}


@pytest.mark.parametrize("binary", [False, True])
def test_files_written_by_gensim(tmp_path, binary, gensim):
    saved = gensim(50)
    saved.add_vectors(
        [f"é{i}" for i in range(900)], np.random.default_rng(0).normal(size=(900, 50))
    )
    saved.save_word2vec_format(tmp_path / "v", binary=binary)
    words, table = read_vectors(tmp_path / "v")
    assert words == saved.index_to_key
    assert np.array_equal(table, saved.vectors)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<!DOCTYPE html>", "web page"),
        ('\n<html lang="en">\n<head>', "web page"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a 1 2\nb 3\n", "line 2 has 1 numbers where 2"),
        ("a 1 2\nb 3 4 5\n", "line 2 has 3 numbers where 2"),
        ("2 3\na 1 2\nb 1 2 3\n", "line 2 has 2 numbers where 3"),
        ("a 1 2\nb nan 4\n", "line 2 holds nan"),
        ("a 1 2\nb 1e99 4\n", "line 2 holds inf"),
        ("a 1 2\nb 3,5 4\n", "line 2: '3,5' is not a number"),
        ("a 1,5 2\nb 3,5 4\n", "line 1"),
        ("a,1,2\n", "line 1: expected a word and then numbers"),
        ("a 1 2\rb 3 4\r", "line ends"),
        ("3 2\na 1 2\n", "header gives 3 words and it holds 1"),
        ("", "no word vectors"),
        ("a 1 2\n".encode("utf-16"), "UTF-16"),
        ("a 1 2\ncafé 3 4\n".encode("cp1252"), "line 2 is not UTF-8"),
        (b"2 2\n" + record(b"a", 1, 2) + record(b"b", 3), "record 2 is cut off"),
        (b"1 2\n" + record(b"a", 1, np.nan), "record 1 holds nan"),
        (gzip.compress(b"a 1 2\nb 3 4\n", mtime=0)[:-9], "cut off"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", r"\.vec file"),
        ("a" + " 1" * 5000, "Too many dimensions"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_faulty_file_gets_an_error_that_names_the_cause(read, content, message):
    with pytest.raises(WordmoteError, match=message):
        read(content)


def test_a_limit_stops_the_reading(read):
    assert read("9 2\na 1 2\nb 3 4\nnot a row\n", limit=2) == CLEAN


def test_a_zip_of_one_vector_file_needs_no_choice(tmp_path):
    files = {"v/a.vec": "a 1 2\n", "README.txt": "Hello", "__MACOSX/v/._a.vec": "?"}
    assert read_vectors(archive(tmp_path / "v.zip", files))[0] == ["a"]


def test_a_zip_of_several_files_shows_how_to_pick_one(tmp_path):
    path = archive(tmp_path / "v.zip", {"2d.txt": "a 1 2\n", "3d.txt": "b 1 2 3\n"})
    with pytest.raises(InputError, match="2d.txt, 3d.txt") as caught:
        read_vectors(path)
    assert read_vectors(str(caught.value).partition("like this: ")[2])[0] == ["a"]
    assert read_vectors(path / "3d.txt")[0] == ["b"]
    with pytest.raises(InputError, match="has no file 4d.txt"):
        read_vectors(path / "4d.txt")


def test_a_cut_off_zip(tmp_path, read):
    whole = archive(tmp_path / "v.zip", {"v.txt": "a 1 2\n"}).read_bytes()
    with pytest.raises(InputError, match="cut off"):
        read(whole[:-30])


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="no file glove.6b.*glove.6B.50d"):
        read_vectors("glove.6b")
    with pytest.raises(InputError, match="Cannot read"):
        read_vectors(tmp_path)


def test_a_bundle_is_a_source_under_any_name(bundles, small_vectors, read):
    words, table = read_vectors(small_vectors)
    found = read(bundles["integers"].read_bytes(), "vectors.bin")
    assert np.allclose([found[word] for word in words], table, atol=0.0051)
    assert read_vectors(bundles["integers"], 3)[0] == words[:3]
