import json
from importlib.resources import files

import numpy as np
import openpyxl
import pytest

from wordmote import InputError
from wordmote.learning.examples import label_set, make_examples
from wordmote.tables import Question, Reading, read_texts
from wordmote.tables.labelled import read_examples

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


THINGS = "card account transfer refund cash order parcel login invoice phone address".split()  # noqa: SIM905
STATES = "lost pending declined wrong_amount not_working changed late".split()  # noqa: SIM905
NAMES = [f"{thing}_{state}" for thing in THINGS for state in STATES]
WORDS = [name.replace("_", " ") for name in NAMES]


@pytest.mark.parametrize(
    ("name", "top", "row"),
    [
        ("t.txt", "", "{}"),
        ("t.csv", "", "{}"),
        ("t.csv", "Intent\n", "{}"),
        ("t.csv", "text,label\n", ",{}"),
    ],
)
def test_a_label_with_no_text_is_learned_from_its_name(tmp_path, name, top, row):
    examples = read_examples(saved(tmp_path, top + "\n".join(map(row.format, NAMES)), name))
    assert (examples.texts, label_set(examples)[0]) == (WORDS, sorted(NAMES))
    assert "77 of the labels" in examples.notes[-1]


def test_a_name_stands_in_only_for_a_label_that_has_no_text_anywhere(tmp_path):
    paths = [saved(tmp_path, "LightsOn\nstop\n", "t.txt"), saved(tmp_path, "text,label\nhalt,stop")]
    assert read_examples(paths).texts == ["lights on", "halt"]
    assert read_examples(paths, names=False).texts == ["halt"]


@pytest.mark.parametrize("texts", [NAMES, [None] * 77, [f"When my {x} again" for x in WORDS]])
def test_one_row_is_enough_for_each_of_many_labels(texts):
    assert label_set(make_examples(texts, NAMES))[0] == sorted(NAMES)


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (WORDS, [f"HD-{i}" for i in range(77)]),
        (WORDS, [f"Could you tell me why my {x}?" for x in WORDS]),
        (WORDS, [f"{x}@example.com" for x in NAMES]),
        ((["good", "bad"] * 39)[:77], WORDS),
        (["hello"] * 8000, [i // 4 for i in range(8000)]),
    ],
)
def test_ids_and_free_text_are_no_labels(texts, labels):
    with pytest.raises(InputError, match="Is that the right column"):
        label_set(make_examples(texts, labels))


def test_a_list_of_sentences_is_no_list_of_labels(tmp_path):
    with pytest.raises(InputError, match='no column "label"'):
        read_examples(saved(tmp_path, "Where is my parcel?\nI was charged twice.\n", "t.txt"))


def test_ticket_numbers_are_asked_about(tmp_path):
    rows = "".join(f"{1000 + i // 4},this is message {i}\n" for i in range(200))
    with pytest.raises(Question, match='50 values in "ticket".*--label-column 1'):
        read_examples(path := saved(tmp_path, "ticket,message\n" + rows))
    assert len(label_set(read_examples(path, Reading(label_column="ticket")))[0]) == 50


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frames_mean_what_they_show(library):
    frame = pytest.importorskip(library).DataFrame  # not on the emulated ARM systems
    texts = frame({"text": ["a", "b"]})
    found = make_examples(texts, frame({"label": [0, 1]}))
    assert (found.texts, found.labels, label_set(found, 0, least=1)) == (
        ["a", "b"],
        ["0", "1"],
        (["1"], "0"),
    )
    found = make_examples(texts, frame({"x": [1, 0], "y": [0, 1]}))
    assert (found.labels, found.multi_label) == (["x", "y"], False)
    marks = frame({"x": [True, False], "y": [True, False]})
    assert make_examples(texts, marks).tags == [["x", "y"], []]
    assert make_examples(texts, frame({"1": ["x", "y"], "2": ["y", None]})).labels == ["x|y", "y"]
    with pytest.raises(InputError, match="one column of texts"):
        make_examples(marks, ["x", "y"])


def test_bytes_and_dictionaries_mean_what_they_show():
    found = make_examples(np.array([b"a", "é".encode()]), [b"x", b"y"])
    assert (found.texts, found.labels) == (["a", "é"], ["x", "y"])
    assert make_examples(["a", "b"], [{"x": 1.0, "y": 0.0}, {"y": True}]).labels == ["x", "y"]
    with pytest.raises(InputError, match="position 1 are not UTF-8"):
        make_examples([b"a", b"\xe9"], ["x", "y"])


@pytest.mark.parametrize("matrix", [np.eye(2), np.eye(2, dtype=bool), [[1, 0], [1, 1]]])
def test_a_matrix_with_no_names_is_refused(matrix):
    with pytest.raises(InputError, match="vectors of 0 and 1"):
        make_examples(["a", "b"], matrix)


def test_unlabelled_texts_are_streamed_and_kept_from_a_file_labelled_in_part(tmp_path):
    path = saved(tmp_path, "id,body,label\n1,a,x\n2,,\n3,b,\n4,too,many,cells\n")
    assert list(read_texts([path, saved(tmp_path, "c\n", "t.txt")])) == ["a", "b", "c"]
    assert read_examples(saved(tmp_path, "text,label\na,x\nb,\n")).unlabelled == ["b"]
