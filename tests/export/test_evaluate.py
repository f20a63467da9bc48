import json

import numpy as np
import pytest

import wordmote
from wordmote.backends.standalone import store_model
from wordmote.bundle import writer
from wordmote.bundle.manifest import ModelConfig
from wordmote_export.cli import main
from wordmote_export.evaluation import Confusion, evaluate

MARKUP = "<b>$\\no$</b>"


def bundle(folder, out_of_scope=None):
    """By design "good" is 90% Yes, "bad" is 90% no, and "fine" is 75% Yes, below the threshold."""
    logits = np.log([[9, 1], [1, 9], [3, 1]], dtype=np.float32)
    parts = writer.integer_parts(["good", "bad", "fine"], logits, 5)
    weights = {"0.weight": np.eye(2, dtype=np.float32), "0.bias": np.zeros(2, np.float32)}
    parts.tensors["integers"] = np.pad(parts.tensors["integers"], ((0, 1), (0, 0)))  # for unknowns
    threshold = 0.8 if out_of_scope else 0.0
    store_model(
        parts,
        ModelConfig("sum", [{"op": "dense"}], ["Yes", "no"], out_of_scope, threshold),
        weights,
    )
    writer.write(folder / "b.mote", parts)
    return folder / "b.mote"


def scored(path, rows):
    return evaluate(wordmote.load(path, "numpy"), *zip(*rows, strict=True))


def command(folder, rows, *flags):
    data = folder / "data.tsv"
    data.write_text("".join(f"{a}\t{b}\n" for a, b in [("text", "label"), *rows]), "utf-8")
    return main(["evaluate", str(bundle(folder)), str(data), *map(str, flags)])


def test_figures_match_those_worked_out_by_hand(tmp_path):
    rows = [("good", "Yes"), ("good", " yes"), ("good", "no"), ("bad", "NO")]
    result = scored(bundle(tmp_path), [*rows, ("fine", "no"), ("zzqx", "Yes")])
    assert (result.accuracy, result.abstentions, result.missing_labels) == (0.5, 1, {})
    yes, no = result.per_label.values()
    assert (yes.precision, yes.recall, no.precision, no.recall) == (2 / 4, 2 / 3, 1, 1 / 3)
    assert result.macro_f1 == pytest.approx((4 / 7 + 2 / 4) / 2)
    assert result.calibration_error == pytest.approx((4 * (0.9 - 0.75) + 0.75) / 5, abs=1e-4)
    assert result.coverage == 5 / 6
    assert result.confusions == [Confusion("no", "Yes", 2), Confusion("Yes", None, 1)]
    assert [mistake.text for mistake in result.mistakes] == ["good", "fine", "zzqx"]
    assert result.in_scope_accuracy is result.out_of_scope_recall is None


def test_abstaining_is_right_only_on_an_out_of_scope_row(tmp_path):
    rows = [("fine", "oos"), ("zzqx", "OOS"), ("good", "oos"), ("fine", "Yes"), ("bad", "no")]
    result = scored(bundle(tmp_path, "oos"), rows)
    assert result.accuracy == pytest.approx(3 / 5)
    assert (result.in_scope_accuracy, result.out_of_scope_recall) == (1 / 2, 2 / 3)
    assert result.missing_labels == {}


def test_rows_can_be_named_out_of_scope_for_a_bundle_that_has_no_such_label(tmp_path, capsys):
    assert command(tmp_path, [("good", "yes"), ("zzqx", "other")], "--out-of-scope", "Other") == 0
    assert "out-of-scope recall 100.0%" in " ".join(capsys.readouterr().out.split())


def test_several_labels_a_row_are_scored_label_by_label(tmp_path):
    parts = writer.integer_parts(
        ["a", "b", "both", "neither"], 4 * np.array([[1, -1], [-1, 1], [2, 1], [-1, -1]]), 0
    )
    parts.tensors["integers"] = np.pad(parts.tensors["integers"], ((0, 1), (0, 0)))
    facts = ModelConfig("sum", [{"op": "dense"}], ["A", "B"], threshold=0.5, multi_label=True)
    store_model(parts, facts, {"0.weight": np.eye(2), "0.bias": np.zeros(2)})
    writer.write(tmp_path / "b.mote", parts)
    found = wordmote.load(tmp_path / "b.mote").classify_many(["both", "b", "neither"])
    assert [p.labels for p in found] == [["A", "B"], ["B"], []]
    rows = [("both", "b|a"), ("a", "A|B"), ("neither", ""), ("b", "")]
    result = scored(tmp_path / "b.mote", rows)
    assert (result.accuracy, result.micro_f1, result.macro_f1) == (0.5, 0.75, (1 + 0.5) / 2)
    assert result.confusions == [Confusion("A|B", "A", 1), Confusion("none", "B", 1)]


def test_text_that_is_all_unknown_scores_zero(tmp_path):
    result = scored(bundle(tmp_path), [("zzqx", "no")])
    assert (result.accuracy, result.macro_f1, result.coverage) == (0, 0, 0)


def test_the_command_prints_figures_and_reports_a_label_that_the_bundle_lacks(tmp_path, capsys):
    assert command(tmp_path, [("good", "yes"), ("bad", "maybe")]) == 0
    out, err = capsys.readouterr()
    assert "accuracy 50.0%" in " ".join(out.split()) and "maybe -> no" in out
    assert 'lacks the labels "maybe"' in err and "1 of the 2 rows" in err


def test_rows_with_none_of_the_bundles_labels_are_refused(tmp_path, capsys):
    assert command(tmp_path, [("good", "1"), ("bad", "0")]) == 1
    assert '(it has: "Yes", "no")' in capsys.readouterr().err


def test_json_for_a_test_set_of_one_label(tmp_path, capsys):
    assert command(tmp_path, [("good", "yes"), ("bad", "yes")], "--json") == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["accuracy"], figures["per_label"]["Yes"]["rows"]) == (0.5, 2)


def test_the_report_stands_alone_and_markup_stays_text(tmp_path):
    rows = [("good <i>", "no"), ("bad", "no"), ("bad", MARKUP), ("good", "日本語")]
    assert command(tmp_path, rows, "-o", tmp_path / "report.html") == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "good &lt;i&gt;" in page and "<i>" not in page and "<b>" not in page
    assert page.count('src="data:image/svg+xml') == 2 and "http://" not in page


def test_the_report_may_not_replace_the_data(tmp_path, capsys):
    assert command(tmp_path, [("good", "yes")], "-o", tmp_path / "data.tsv") == 1
    assert "also an input" in capsys.readouterr().err
