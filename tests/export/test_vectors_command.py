import subprocess
import sys

import numpy as np
import pytest

import wordmote
from wordmote_export.cli import main

# Linux's own figure: getrusage would report the peak of the process that started this one.
PEAK = """
import re, sys, wordmote_export.cli, wordmote_export.compress, wordmote_export.sources
def peak(): return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
assert wordmote_export.cli.main(sys.argv[1:]) == 0
print(peak() - before)
"""


@pytest.fixture
def compress(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def compress(text, *flags):
        (tmp_path / "v.txt").write_text(text, "utf-8")
        assert main(["vectors", "v.txt", "-o", "v.mote", *flags]) == 0
        return wordmote.load_vectors("v.mote")

    return compress


def glove(table):
    return "".join(f"w{i} {' '.join(map(str, row))}\n" for i, row in enumerate(table))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--precision -1", [0, -2, 0]),
        ("--precision 0", [1, -17, 0]),
        ("--precision 1", [7, -168, 1]),
        ("--precision 1 --truncate", [7, -167, 1]),
        ("--precision 7", [7_000_000, -167_500_000, 1_234_567]),
    ],
)
def test_values_are_rounded_or_truncated(compress, flags, expected):
    assert compress("é 0.7 -16.75 0.1234567\n", *flags.split())["é"].fixed() == expected


@pytest.mark.parametrize(("spread", "precision"), [(0.4, 2), (0.004, 4), (40, 0)])
def test_the_default_precision_suits_the_values(compress, spread, precision):
    table = np.random.default_rng(0).normal(0, spread, (50, 20))
    assert compress(glove(table)).precision == precision


def test_a_coarse_precision_is_pointed_out(compress, capsys):
    compress("a 0.01 0.02\n", "--precision", "0")
    assert "changes their values by 100%" in capsys.readouterr().err


def test_words_keeps_the_first_words(compress):
    assert list(compress("z 1\ny 2\nx 3\n", "--words", "2")) == ["y", "z"]


def test_codes_favour_early_words_and_report_their_true_error(compress, capsys, tmp_path):
    table = np.random.default_rng(0).normal(0, 0.4, (1000, 12))

    def errors(*flags):
        vectors = compress(glove(table), "--codes", "4x16", "--effort", "0.3", *flags)
        assert len(vectors.codes("w0")) == 4
        return np.square([vectors[f"w{i}"].decode() for i in range(1000)] - table)

    weighted, first = errors(), (tmp_path / "v.mote").read_bytes()
    assert f"{np.sqrt(weighted.sum() / np.square(table).sum()):.1%}" in capsys.readouterr().err
    errors()
    assert (tmp_path / "v.mote").read_bytes() == first
    even = errors("--even")
    assert weighted[:20].mean() < 0.6 * even[:20].mean()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--precision 8", "invalid choice"),
        ("--words 0", "above 0"),
        ("--codes 16", "16x32"),
        ("--codes 16x30", "power of two"),
        ("--codes 999x2", "Too many codebooks"),
        ("--codes 2x2 --truncate", "not allowed with"),
        ("--codes 2x2 --effort nan", "above 0"),
        ("--codes 2x2 --seed -1", "whole number"),
        ("--seed 0", "Add --codes"),
        ("-o v.zip", "also an input"),
        ("-o nowhere/v.mote", "no folder"),
        ("-o .", "is a folder"),
    ],
)
def test_bad_flags_are_refused_before_reading(tmp_path, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.zip").write_text("unreadable")
    output = [] if flags.startswith("-o ") else ["-o", "v.mote"]
    with pytest.raises(SystemExit) as stopped:
        sys.exit(main(["vectors", "v.zip/v.txt", *output, *flags.split()]))
    (line,) = capsys.readouterr().err.splitlines()
    assert stopped.value.code and message in line
    assert [path.name for path in tmp_path.iterdir()] == ["v.zip"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_peak_memory_is_under_twice_the_table(tmp_path):
    table = np.random.default_rng(0).normal(0, 0.4, (40_000, 200)).astype("<f4")
    records = (b"w%d %b" % (i, row.tobytes()) for i, row in enumerate(table))
    (tmp_path / "v.bin").write_bytes(b"40000 200\n" + b"".join(records))
    command = [sys.executable, "-c", PEAK, "vectors", "v.bin", "-o", "v.mote"]
    assert int(subprocess.check_output(command, cwd=tmp_path)) < 2 * table.nbytes
