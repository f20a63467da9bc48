import re

import numpy as np
import pytest
from scipy import stats

from wordmote.bundle import writer
from wordmote_export import relatedness
from wordmote_export.cli import main
from wordmote_export.precision import study

WORDS = [f"w{i}" for i in range(60)]
TABLE = np.random.default_rng(0).normal(0, 0.4, (60, 10)).astype(np.float32)


def test_errors_match_a_worked_example():
    found = study(["a", "b"], np.array([[0.26], [0.5]], np.float32))
    rounded, truncated = found.rounded[2], found.truncated[2]
    assert rounded.precision == truncated.precision == 1
    assert rounded.absolute == pytest.approx({"values": 0.02, "sums": 0.04, "products": 0.0156})
    assert truncated.absolute["values"] == pytest.approx(0.03)
    assert truncated.relative["values"] == pytest.approx(0.06 / 0.26 / 2)
    assert found.recommended.precision == 2


def test_sizes_are_those_of_written_bundles():
    found = study(WORDS, TABLE)
    for level in found.rounded + found.truncated:
        parts = writer.integer_parts(WORDS, TABLE, level.precision, level.truncate)
        assert level.size == pytest.approx(len(writer.serialise(parts)), abs=40)


def test_correlations_agree_with_scipy():
    xs, ys = np.random.default_rng(0).integers(5, size=(2, 40)).tolist()
    assert relatedness.pearson(xs, ys) == pytest.approx(stats.pearsonr(xs, ys)[0])
    assert relatedness.spearman(xs, ys) == pytest.approx(stats.spearmanr(xs, ys)[0])


def test_pairs_can_ask_for_more_precision():
    table = np.array([[1, 0.001], [1, 0.002], [1, 0.004], [1, 0]], np.float32)
    words, scored = list("abcd"), [("D", "a", 3), ("d", "b", 2), ("d", "c", 1), ("d", "?", 0)]
    pairs = relatedness.known_pairs(scored, set(words))
    assert len(pairs) == 3
    assert study(words, table).recommended.precision == 0
    assert study(words, table, pairs).recommended.precision == 3


def test_the_report_stands_alone_and_escapes_names(tmp_path, small_vectors, capsys):
    source, pairs, report = tmp_path / "a&b.txt", tmp_path / "pairs.csv", tmp_path / "r.html"
    source.write_bytes(small_vectors.read_bytes())
    pairs.write_text("word1,word2,score\nking,queen,9\nred wine,good,4\nman,film,1\nzzqx,man,2\n")
    assert main(["precision", str(source), "-o", str(report), "--pairs", str(pairs)]) == 0
    page = report.read_text("utf-8")
    assert "a&amp;b.txt" in page
    assert "3 pairs count; 1 with an unknown word" in page
    assert page.count('src="data:image') == page.count("src=") == 11
    assert re.search(r"--precision \d", capsys.readouterr().err)[0] in page


def test_pairs_without_known_words_are_refused(tmp_path, small_vectors, capsys):
    pairs, report = tmp_path / "pairs.csv", tmp_path / "r.html"
    pairs.write_text("word1,word2,score\nzzqx,man,2\nvvkp,man,3\n")
    assert main(["precision", str(small_vectors), "-o", str(report), "--pairs", str(pairs)]) == 1
    assert "Only 0 of the 2 pairs" in capsys.readouterr().err
    assert not report.exists()
