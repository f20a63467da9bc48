"""A file's rows and answers. No window is needed."""

import csv
import io

import openpyxl
import pytest

import wordmote
from wordmote.learning.examples import label_set
from wordmote.tables import Question, Reading
from wordmote.tables.labelled import read_examples
from wordmote.tables.spreadsheet import write_rows
from wordmote_app.state import folders, sheet
from wordmote_app.state.predictor import Predictor
from wordmote_app.state.training_set import Example, TrainingSet
from wordmote_app.state.worksheet import RUN, Filter, Worksheet

REVIEWS = """id,text,label
1,a wonderful film,Positive
2,an awful film,positive
3,,
4,the soup was cold and disgusting,negative
5,too,many,cells
"""


@pytest.fixture(scope="module")
def predictor():
    return Predictor(TrainingSet("Sentiment", "sentiment"), start := wordmote.load(), start)


@pytest.fixture
def opened(tmp_path):
    def opened(content):
        (path := tmp_path / "rows.csv").write_text(content)
        *_, (found, _) = sheet.read_sheet(path, Reading())
        return Worksheet(found)

    return opened


@pytest.fixture
def reviews(opened, predictor):
    worksheet = opened(REVIEWS)
    list(worksheet.catch_up(predictor.classifier))
    return worksheet


def selected(worksheet, predictor, **wanted):
    *_, (rows, share) = worksheet.select(Filter(**wanted), predictor)
    assert share == 1
    return list(rows)


def written(worksheet, predictor):
    worksheet.write(file := io.BytesIO(), "csv", predictor)
    return list(csv.reader(io.StringIO(file.getvalue().decode("utf-8-sig"))))


def teaching(predictor, text, *labels):
    return Predictor(
        predictor.training_set.teaching(Example(text, labels)),
        predictor.classifier,
        predictor.start,
    )


def test_rows_are_counted_filtered_and_put_least_sure_first(reviews, predictor):
    assert reviews.summary(predictor).counts == {"positive": 1, "negative": 2, None: 2}
    assert selected(reviews, predictor, label="negative") == [1, 3]
    assert selected(reviews, predictor, unlabelled=True) == [2, 4]
    *readable, _, _ = selected(reviews, predictor, least_sure=True)
    assert readable == sorted([0, 1, 3], key=lambda row: reviews.answer(row, predictor).confidence)


def test_the_score_leaves_out_rows_that_were_taught_or_cannot_be_read(reviews, predictor):
    summary = reviews.summary(predictor)
    assert (summary.scored, summary.mistakes) == (3, 1)
    assert selected(reviews, predictor, mistakes=True) == [1]
    summary = reviews.summary(teaching(predictor, "an awful film", "positive"))
    assert (summary.scored, summary.mistakes, summary.taught) == (2, 0, 1)


def test_a_column_of_other_labels_gives_no_score(opened, predictor):
    worksheet = opened("text,label\na wonderful film,films\ncold soup,food\n")
    list(worksheet.catch_up(predictor.classifier))
    assert worksheet.summary(predictor).scored == 0


def test_a_search_finds_the_meaning_and_puts_the_very_words_first(reviews, predictor):
    assert selected(reviews, predictor, query="tasteless meal at the restaurant")[0] == 3
    assert selected(reviews, predictor, query="AWFUL")[0] == 1
    assert 0 not in selected(reviews, predictor, query="film", label="negative")


def test_every_row_is_written_in_order_with_its_answer_or_the_reason(reviews, predictor):
    header, *rows = written(reviews, teaching(predictor, "an awful film", "neutral"))
    assert header == ["id", "text", "label", "prediction", "confidence", "reason"]
    assert [(row[0], row[3], row[5]) for row in rows] == [
        ("1", "positive", ""),
        ("2", "neutral", "taught"),
        ("3", "", "empty"),
        ("4", "negative", ""),
        ("5", "", "too many cells"),
    ]
    assert reviews.sheet.notes[0].startswith("Row 6 has more cells")


def test_unanswered_rows_keep_their_place_and_come_before_old_answers(opened, predictor):
    worksheet = opened("text\n" + "wonderful\n" * (RUN + 1))
    next(worksheet.catch_up(predictor.classifier))
    assert [row[-1] for row in written(worksheet, predictor)][-2:] == ["", "not classified"]
    next(worksheet.catch_up(newer := wordmote.load()))
    assert (worksheet.summary(predictor).answered, worksheet.progress(newer)) == (RUN + 1, 0.5)


def test_a_file_past_the_limit_is_refused(opened, monkeypatch):
    monkeypatch.setattr(sheet, "ROWS", 3)
    with pytest.raises(wordmote.InputError, match="too large for the app"):
        opened(REVIEWS)


@pytest.mark.parametrize("several", [(), ("billing", "late, or lost")])
def test_exported_examples_are_read_back(tmp_path, several):
    examples = [("a, b", ("billing",)), ('"c"\nd', ("login",)), ("é", ()), ("f", several)]
    training_set = TrainingSet("x").adding(examples)
    write_rows(file := io.BytesIO(), sheet.example_rows(training_set))
    (path := tmp_path / "x.csv").write_bytes(file.getvalue())
    assert list(sheet.read_examples(path, Reading(), ())[0].examples) == examples


def test_a_column_of_ids_as_labels_is_asked_about(tmp_path):
    rows = "".join(f"this is text {i},{i},{'ab'[i % 2]}\n" for i in range(30))
    (path := tmp_path / "x.csv").write_text(f"text,label,team\n{rows}")
    with pytest.raises(Question) as asked:
        sheet.read_examples(path, Reading(), ())
    reading = Reading().answered(asked.value, asked.value.choices[2])
    assert sheet.read_examples(path, reading, ("A",))[0].examples[0].labels == ("A",)


def test_a_saved_workbook_keeps_types_and_has_its_confidence_as_a_number(tmp_path, predictor):
    book = openpyxl.Workbook()
    book.active.append(["zip", "text"])
    book.active.append([501, "a wonderful film"])
    book.active["A2"].number_format = "00000"
    book.save(tmp_path / "in.xlsx")
    *_, (found, _) = sheet.read_sheet(tmp_path / "in.xlsx", Reading())
    list((worksheet := Worksheet(found)).catch_up(predictor.classifier))
    worksheet.write(file := io.BytesIO(), "xlsx", predictor)
    code, _, _, confidence, _ = openpyxl.load_workbook(file).active[2]
    assert (code.value, code.number_format) == (501, "00000") and 0.5 < confidence.value <= 1


def test_rows_taught_as_none_of_these_are_out_of_scope_for_the_command(opened, predictor, tmp_path):
    worksheet = opened("text\na wonderful film\nan awful film\nwhat time is it\n")
    list(worksheet.catch_up(predictor.classifier))
    with open(tmp_path / "results.csv", "wb") as file:
        worksheet.write(file, "csv", teaching(predictor, "what time is it"))
    training_set = TrainingSet("x").adding([("a", ("positive",)), ("b", ("negative",)), ("c", ())])
    with open(tmp_path / "examples.csv", "wb") as file:
        write_rows(file, sheet.example_rows(training_set))
    for name in "results.csv", "examples.csv":
        found = label_set(read_examples(tmp_path / name))
        assert found == (["negative", "positive"], "none of these")


@pytest.mark.parametrize(
    "content",
    [
        "text,positive,negative\na wonderful film,1,0\nan awful film,1,0\nmeh,0,0\n",
        "text,Labels,Labels\na wonderful film,,positive\nan awful film,positive,\nmeh,#N/A,\n",
    ],
)
def test_answers_are_scored_against_several_columns(opened, predictor, content):
    list((worksheet := opened(content)).catch_up(predictor.classifier))
    summary = worksheet.summary(predictor)
    assert (summary.scored, summary.mistakes, worksheet.sheet.faults) == (2, 1, {})


def test_sticks_are_told_from_other_mounts(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MOUNTS", tmp_path / "mounts")
    folders.MOUNTS.write_text(
        "/dev/mmcblk0p2 / ext4 rw 0 0\ntmpfs /mnt/ram tmpfs rw 0 0\n"
        "/dev/sda1 /media/pi/CLÉ\\040USB vfat rw 0 0\n",
        "utf-8",
    )
    assert list(map(str, folders.drives())) == ["/media/pi/CLÉ USB"]
