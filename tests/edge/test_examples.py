import json
from importlib.resources import files

import openpyxl
import pytest

from wordmote import InputError
from wordmote.examples import label_set, read_examples
from wordmote.tables import Reading


def saved(folder, content, name="t.csv"):
    (folder / name).write_text(content, encoding="utf-8")
    return folder / name


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def test_the_sample_reads_without_a_note():
    examples = read_examples([files("wordmote_assets") / "queries.csv"])
    assert (len(set(examples.texts)), len(set(examples.labels)), examples.notes) == (210, 6, [])


def test_labels_come_back_as_typed(tmp_path):
    labels = ["card lost", "é", "1", "01", "NA", "None", "null"]
    path = saved(tmp_path, "text,label\n" + "".join(f"hello,{label}\n" for label in labels))
    assert read_examples([path]).labels == labels


def test_spellings_of_a_label_are_merged_and_reported(tmp_path):
    typed = ["Positive", "positive ", "positive", "positive", "é", "e\u0301", "1", "1.0"]
    path = saved(tmp_path, "text,label\n" + "".join(f"hello,{label}\n" for label in typed))
    examples = read_examples([path])
    assert examples.labels == ["positive"] * 4 + ["é"] * 2 + ["1"] * 2
    assert examples.notes[0] == (
        'Merged the labels "positive", "Positive", "positive " into "positive".'
    )


def test_one_label_only_is_an_error(tmp_path):
    with pytest.raises(InputError, match='only one label, "Yes"'):
        label_set(read_examples([saved(tmp_path, "text,label\na,Yes\nb,yes\n")]))


def test_incomplete_rows_are_reported_and_empty_rows_and_repeated_headers_are_not(tmp_path):
    examples = read_examples([saved(tmp_path, "text,label\na,x\n,\nb,\ntext,label\nc,y\n")])
    assert examples.texts == ["a", "c"]
    (note,) = examples.notes
    assert note == f"Skipped 1 of 3 rows with no label: the first is {tmp_path / 't.csv'} row 4."


def test_files_of_different_forms_are_read_together(tmp_path):
    paths = [saved(tmp_path, "query;intent\na;x\n"), saved(tmp_path, "__label__y b\n", "t.txt")]
    examples = read_examples(paths)
    assert (examples.texts, examples.labels) == (["a", "b"], ["x", "y"])
    assert 'column "query", labels from "intent"' in examples.notes[0]


def test_columns_can_be_named(tmp_path):
    examples = read_examples(
        [saved(tmp_path, "stars,text,title\n5,a,b\n1,c,d\n")], Reading("title", "stars")
    )
    assert (examples.texts, examples.labels) == (["b", "d"], ["5", "1"])


def test_scores_are_soft_targets_under_the_merged_labels(tmp_path):
    records = [
        {"text": "a", "label": "x", "scores": {"x": 0.75, "Y": 0.25}},
        {"text": "b", "label": "y"},
        {"text": "", "label": None, "scores": {}},
    ]
    path = saved(tmp_path, "\n".join(map(json.dumps, records)), "t.jsonl")
    assert read_examples([path]).scores == [{"x": 0.75, "y": 0.25}, None]


def test_scores_that_are_not_probabilities_are_refused(tmp_path):
    path = saved(tmp_path, '{"text": "a", "label": "x", "scores": {"x": 7}}', "t.jsonl")
    with pytest.raises(InputError, match="row 1.*probability"):
        read_examples([path])


def test_a_workbook_is_read_from_the_sheet_with_the_columns(tmp_path):
    rows = [["Our queries"], [], [None, "Label", "Text"], [None, 1, "a"], [], [None, "NA", 42]]
    examples = read_examples([workbook(tmp_path, notes=[["Read me first"]], data=rows)])
    assert (examples.texts, examples.labels) == (["a", "42"], ["1", "NA"])


def test_a_workbook_with_two_sheets_of_rows_is_refused(tmp_path):
    rows = [["text", "label"], ["a", "x"], ["b", "y"]]
    with pytest.raises(InputError, match=r"several sheets.*--sheet 2 \(train: text"):
        read_examples([workbook(tmp_path, train=rows, test=rows)])
