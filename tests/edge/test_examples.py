import json
from importlib.resources import files

import numpy as np
import openpyxl
import pytest

from wordmote import InputError
from wordmote.learning.examples import label_set, make_examples, read_examples
from wordmote.tables import Reading

pytestmark = pytest.mark.filterwarnings("ignore:.*the header is row")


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


def test_a_row_is_numbered_as_its_spreadsheet_or_editor_shows_it(tmp_path):
    def numbers(path):
        return [place.row for place in read_examples(path).places]

    assert numbers(saved(tmp_path, 'Title\n\ntext,label\n"a\nb",x\n\nc,y\n')) == [4, 6]
    assert numbers(saved(tmp_path, "__label__x a\n\n__label__y b\n", "t.txt")) == [1, 3]
    assert numbers(workbook(tmp_path, a=[[], ["text", "label"], [], ["a", "x"]])) == [4]


TAGGED = {
    "pipes.csv": "text,label\na,bug|Billing\nb,billing\nc,\nd,billing\n",
    "semicolons.csv": "text,tags\na,billing; bug;\nb,billing\nc,None\nd,billing\n",
    "commas.csv": 'text,labels\na,"bug, billing"\nb,billing\nc,\nd,billing\n',
    "pandas.csv": "text,label\na,\"['bug', 'billing']\"\nb,['billing']\nc,[]\nd,['billing']\n",
    "fasttext.txt": "__label__bug __label__billing a\n__label__billing b\nc\nd __label__billing\n",
    "lists.jsonl": "".join(
        json.dumps({"text": text, "labels": labels}) + "\n"
        for text, labels in zip(
            "abcd", [["bug", "billing"], ["billing"], None, "billing"], strict=True
        )
    ),
}


@pytest.mark.parametrize("name", TAGGED)
def test_several_labels_read_alike_in_every_form(tmp_path, name):
    examples = read_examples(saved(tmp_path, TAGGED[name], name), multi_label=True)
    assert examples.tags == [["billing", "bug"], ["billing"], [], ["billing"]]
    assert label_set(examples) == (["billing", "bug"], None)


@pytest.mark.parametrize("name", sorted(TAGGED.keys() - {"commas.csv"}))
def test_several_labels_without_the_flag_point_to_it(tmp_path, name):
    with pytest.raises(InputError, match="row [12] has several labels.*--multi-label"):
        read_examples(saved(tmp_path, TAGGED[name], name))


def test_a_comma_in_a_label_is_part_of_it_unless_the_parts_mix(tmp_path):
    labels = ["Food, drink", "Food", "Yes, please", "Yes, later"]
    content = "text,label\n" + "".join(f'a,"{label}"\n' for label in labels)
    assert read_examples(saved(tmp_path, content)).labels == labels
    with pytest.raises(InputError, match="row 2 has several labels"):
        read_examples(saved(tmp_path, content + "b,drink\n"))


def test_examples_in_memory_get_the_same_care():
    examples = make_examples(["a", None, "b", "c", "d"], np.array([1, 1, 2, np.nan, 1.0]))
    assert (examples.texts, examples.labels) == (["a", "b", "d"], ["1.0", "2.0", "1.0"])
    assert [place.row for place in examples.places] == [0, 2, 4] and len(examples.notes) == 2
    assert make_examples(list("abc"), [{"x", "y"}, "X", []]).tags == [["x", "y"], ["x"], []]
    assert label_set(make_examples(list("abc"), ["x", "y", "Other"]), "other") == (
        ["x", "y"],
        "Other",
    )


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        (["a", "b"], ["x"], "2 texts, but 1 labels"),
        ("ab", ["x", "y"], "a list of texts"),
        (["a", 5], ["x", "y"], "position 1 is 5"),
        (["a"] * 30, range(30), "30 different labels"),
    ],
)
def test_examples_that_teach_nothing_are_refused(texts, labels, cause):
    with pytest.raises(InputError, match=cause):
        label_set(make_examples(texts, labels))
