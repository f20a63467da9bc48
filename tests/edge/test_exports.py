"""Surveys, trackers, chatbots and workbooks as they come, and wordmote's own output read again."""

import csv
import datetime
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wordmote
from wordmote import InputError, LimitError
from wordmote.cli import main
from wordmote.tables import Question, Reading, formats, read_texts
from wordmote.tables.labelled import read_examples
from wordmote.tables.spreadsheet import write_rows, write_table
from wordmote_export.evaluation import evaluate

pytestmark = pytest.mark.filterwarnings("ignore:.*the header is row")

A, B, C, D = "my bill is wrong", "I was charged twice", "I cannot sign in", "the reset link is dead"
TEXTS, LABELS = [A, B, C, D], ["fees", "fees", "login", "login"]
ROWS = list(zip(TEXTS, LABELS, strict=True))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def classify(capsys):
    def run(*arguments):
        assert main(["classify", "--file", *map(str, arguments)]) == 0
        return list(csv.reader(io.StringIO(capsys.readouterr().out)))

    return run


def saved(name, content):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


def each(top, row):
    """A table with a row for each text, in which {fees} and {login} are 0 or 1."""
    marks = ({name: int(name == label) for name in LABELS} for label in LABELS)
    return top + "".join(
        "\n" + row.format(n=n, text=text, label=label, **mark)
        for n, ((text, label), mark) in enumerate(zip(ROWS, marks, strict=True))
    )


def workbook(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save("t.xlsx")
    return "t.xlsx"


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))


IDS = ",".join(f'"{{""id"":""{name}""}}"' for name in "abcd")
SHAPES = {
    "three-headers.csv": each(
        f"EndDate,Progress,Q1,Q1 - Topics\nEnd Date,Progress,What went wrong?,Topics\n{IDS}",
        "2026-03-0{n},100,{text},{label}",
    ),
    "two-headers.csv": each(
        "Person,Start,Tell us more,Category\n,,Open-Ended Response,Response",
        "11{n},03/02/2026 09:10 AM,{text},{label}",
    ),
    "spaced-headers.csv": each(
        "No, Day, Tell us more, Category\n\n, , Open-Ended Response, Response",
        "{n},3/4/26,{text},{label}",
    ),
    "spans.csv": each("No,Day,Visit,\n,,Comment,Topic", "{n},3/4/26,{text},{label}"),
    "repeated.csv": each("Summary,Status,Labels,Labels", "{text},Done,,{label}"),
    "pandas.csv": each("text,label,label.1", "{text},,{label}"),
    "numbered.csv": each("text,Tag 1,Tag 2", "{text},{label},"),
    "ones.csv": each("id,text,fees,login", "7{n},{text},{fees},{login}"),
    "true.csv": each("text,fees,login", "{text},{fees},{login}")
    .replace("1", "TRUE")
    .replace("0", "FALSE"),
    "crosses.csv": each("text,fees,login,other", "{text},{fees},{login},")
    .replace("1", "x")
    .replace("0", ""),
    "cats.jsonl": each("", '{{"text": "{text}", "cats": {{"fees": {fees}.0, "login": {login}}}}}'),
    "annotated.json": [[text, {"cats": {label: True, "other": False}}] for text, label in ROWS],
    "intents.json": {
        "intents": [
            {"tag": "fees", "patterns": [A, B], "responses": ["One moment."]},
            {"tag": "login", "patterns": [C, D], "responses": ["Sorry."]},
        ]
    },
    "named.json": [{"name": "fees", "examples": [A, B]}, {"name": "login", "examples": [C, D]}],
    "pairs.json": {"train": ROWS},
    "by-label.json": {"fees": [A, B], "login": [C, D]},
    "by-column.json": {"text": TEXTS, "label": LABELS},
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_same_rows_with_no_flag(name):
    examples = read_examples(saved(name, SHAPES[name]))
    assert (examples.texts, examples.labels, examples.multi_label) == (TEXTS, LABELS, False)
    assert list(read_texts(name)) == TEXTS


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("output", ["out.csv", "out.xlsx"])
def test_every_shape_survives_being_classified(classify, name, output):
    classify(saved(name, SHAPES[name]), "-o", output)
    examples = read_examples(output)
    assert (examples.texts, examples.labels) == (TEXTS, LABELS)
    assert list(read_texts(output)) == TEXTS


def test_columns_keep_their_names_under_a_header_of_several_rows(classify):
    path = saved("t.csv", SHAPES["three-headers.csv"])
    assert classify(path)[0][:4] == ["EndDate", "Progress", "Q1", "Q1 - Topics"]
    assert list(read_texts(path, Reading("what went wrong"))) == TEXTS
    assert read_examples(path, Reading(header=2)).places[0].row == 4
    assert classify(saved("t.csv", SHAPES["spans.csv"]))[0][2:4] == [
        "Visit: Comment",
        "Visit: Topic",
    ]


@pytest.mark.parametrize("first", [f",,{A}", f"unknown,none,{A}"])
def test_a_first_row_with_gaps_is_no_header(first):
    content = f"age,nights,text\n{first}\n30,2,{B}\n41,1,{C}\n"
    assert list(read_texts(saved("t.csv", content))) == [A, B, C]


def test_a_stray_cell_among_marks_is_named_and_a_fence_is_no_row():
    rows = f"```csv\ntext,fees,login\n{A},1.0,1E+00\n" + f"{C},NaN,1\n" * 9
    assert read_examples(saved("t.csv", rows + "```\n")).labels == ["fees|login", *["login"] * 9]
    with pytest.raises(InputError, match='row 13 has "12" under "login"'):
        read_examples(saved("t.csv", rows + "Total,1,12\n"))


def test_an_object_may_describe_each_label():
    examples = read_examples(saved("t.json", {"fees": A, "login": C}))
    assert (examples.texts, examples.labels) == ([A, C], ["fees", "login"])


def test_a_record_with_a_list_is_still_a_record():
    path = saved("t.json", [{"title": A, "category": "fees", "comments": [B, C]}])
    assert list(read_texts(path, Reading("title"))) == [A]


@pytest.mark.parametrize(
    "files",
    [
        {"fees.intent": f"{A}\n\n{B}\n", "login.intent": f"{C}\n{D}", "README.md": "Hello"},
        {"fees.csv": f"id,text\n1,{A}\n2,{B}", "login.txt": f"{C}\n{D}", ".DS_Store": "\0"},
        {"fees/1.txt": A, "fees/2.txt": B + "\n", "login/a": C, "login/b": D},
        {"fees/all.txt": f"{A}\n{B}", "login/all.txt": f"{C}\n{D}"},
    ],
)
def test_a_folder_has_a_file_or_a_folder_for_each_label(files):
    for name, content in files.items():
        saved(f"data/{name}", content)
    examples = read_examples("data")
    assert (examples.texts, examples.labels) == (TEXTS, LABELS)
    assert "login" in examples.places[-1].file


def test_a_folder_of_labelled_files_is_refused_and_its_files_are_inputs(capsys):
    path = saved("data/train.csv", content := each("text,label", "{text},{label}"))
    with pytest.raises(InputError, match="train.csv has labels of its own"):
        read_examples("data")
    assert main(["classify", "--file", "data", "-o", str(path)]) == 1
    assert "also an input" in capsys.readouterr().err and path.read_text() == content


@pytest.mark.parametrize(
    "content",
    [
        f"text,Labels,Labels\n{A},fees,login\n{B},fees,\n{C},,\n",
        f"text,fees,login\n{A},1,1\n{B},1,0\n{C},0,0\n",
    ],
)
def test_labels_in_several_columns_need_no_flag(content):
    assert read_examples(saved("t.csv", content)).tags == [["fees", "login"], ["fees"], []]


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("text,team,fees,login,spam", "{text},red,{fees},{login},0"),
        ("text,cats,fees,login", "{text},0,{fees},{login}"),
    ],
)
def test_marks_beside_another_likely_column_are_asked_about(top, row):
    with pytest.raises(Question, match=r"--label-column \d\.\.\d") as asked:
        read_examples(path := saved("t.csv", each(top, row)))
    assert (
        read_examples(path, Reading().answered(asked.value, asked.value.choices[-1])).labels
        == LABELS
    )


@pytest.mark.parametrize(
    ("label", "cause"),
    [([1, 0, 0], "vectors of 0 and 1"), ({"name": "fees"}, "for its label"), ([[0, 4]], "for its")],
)
def test_a_label_that_names_nothing_is_refused(label, cause):
    for multi_label in False, True:
        with pytest.raises(InputError, match=cause):
            read_examples(saved("t.json", [{"text": A, "label": label}]), multi_label=multi_label)


@pytest.mark.parametrize("separator", [", ", ",", ";", "|"])
def test_a_comma_in_a_label_separates_nothing(separator):
    fees, torn = "Fees, refunds and invoices", "Broken, torn or faulty"
    tags = [[fees], [torn], ["Delivery"], ["Delivery", fees], [torn, fees]]
    content = "text,label\n" + "".join(
        f'row {i},"{separator.join(x)}"\n' for i, x in enumerate(tags)
    )
    assert read_examples(saved("t.csv", content), multi_label=True).tags == tags


def test_labels_that_are_never_seen_apart_are_asked_about():
    path = saved("t.csv", f'text,label\n{A},"fees, urgent"\n{C},login\n')
    with pytest.raises(Question, match='"fees, urgent" may be one.*--commas keep.*--commas split'):
        read_examples(path, multi_label=True)
    for commas, tags in ("keep", ["fees, urgent"]), ("split", ["fees", "urgent"]):
        assert read_examples(path, Reading(commas=commas), multi_label=True).tags[0] == tags


def test_a_label_with_a_comma_is_evaluated_whole():
    classifier = wordmote.learn(TEXTS, [["Fees, bills"]] * 2 + [["login"]] * 2)
    assert not evaluate(classifier, [A], ["Fees, bills|login"]).missing_labels


def test_a_blank_among_several_labels_is_counted():
    path = saved("t.csv", f"text,label\n{A},fees\n{B},\n{C},none\n")
    assert "1 of 3 rows have a blank label" in read_examples(path, multi_label=True).notes[0]


def test_a_column_flag_given_twice_joins_the_columns(capsys):
    path = str(saved("t.csv", f"subject,body,team,kind\n{A},{B},red,fees\n,{C},blue,login\n"))
    texts = ["--column", "subject", "--column", "body"]
    for command in ["classify"], ["search", "charged"]:
        assert main([*command, "--file", path, "--json", *texts]) == 0
        lines = capsys.readouterr().out.splitlines()
        assert json.loads(lines[0])["text"] == f"{A}\n{B}"
    labels = ["--label-column", "team", "--label-column", "kind"]
    assert main(["learn", path, "-o", "t.mote", *texts, *labels]) == 0
    assert wordmote.load("t.mote").labels == ["blue", "fees", "login", "red"]


@pytest.mark.parametrize("flag", ["--file", "--sheet", "-o"])
def test_any_other_flag_given_twice_is_refused(capsys, flag):
    with pytest.raises(SystemExit, match="2"):
        main(["classify", flag, "a.csv", flag, "b.csv"])
    assert f"{flag} is given twice" in capsys.readouterr().err


def test_a_merged_cell_gives_its_value_to_each_of_its_rows():
    def merge(sheet):
        for span in "A1:B1", "A3:A4", "A5:A9":
            sheet.merge_cells(span)

    rows = [["Our queries"], ["label", "text"], *([label, text] for text, label in ROWS)]
    examples = read_examples(workbook(rows, merge))
    assert (examples.texts, examples.labels, examples.notes) == (TEXTS, LABELS, [])


@pytest.mark.filterwarnings("ignore:.*has an error")
def test_an_error_cell_is_no_text_and_no_label(classify):
    path = workbook([["text", "label"], ["#VALUE!", "fees"], [A, "#N/A"], *ROWS])
    classify(path, "-o", "out.csv")
    classify(path, "-o", "out.xlsx")
    assert openpyxl.load_workbook("out.xlsx").active["B3"].data_type == "e"
    for name in path, "out.csv", "out.xlsx":
        assert [row[-1] for row in classify(name)[1:3]] == ["error cell", ""]
        examples = read_examples(name)
        assert examples.texts == TEXTS and "Skipped 2 row(s) with an error" in examples.notes[-1]


MARCH = datetime.datetime(2024, 3, 1, 14, 5, 9)
SHOWN = [
    (501, "00000", "00501"),
    (0.15, "0%", "15%"),
    (0.1 + 0.2, "General", "0.3"),
    (2.5, "0", "3"),
    (0.5, "#.0#", ".5"),
    (-1234.5, '"$"#,##0.00', "-$1,234.50"),
    (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
    (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
    (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "nil"??_)', "nil"),
    (1_250_000, '0.0,,"M"', "1.3M"),
    (12345, "0.00E+00", "1.23E+04"),
    (5551234567, "(000) 000-0000", "(555) 123-4567"),
    (0.125, "# ?/?", "0.125"),
    (True, "General", "TRUE"),
    (MARCH, "dd/mm/yyyy hh:mm:ss", "01/03/2024 14:05:09"),
    (MARCH, "[$-409]ddd, mmm d, yy h:mm AM/PM;@", "Fri, Mar 1, 24 2:05 PM"),
    (datetime.datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
    (datetime.time(9, 30), "h:mm", "9:30"),
    (datetime.timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
    ("007", "General", "007"),
]


def test_a_workbooks_cells_keep_type_and_format_and_read_in_csv_as_excel_shows_them(classify):
    def give_formats(sheet):
        for row, (_, code, _) in enumerate(SHOWN, 2):
            sheet.cell(row, 1).number_format = code

    path = workbook([["value", "text"], *([value, A] for value, _, _ in SHOWN)], give_formats)
    assert [row[0] for row in classify(path)[1:]] == [shown for _, _, shown in SHOWN]
    classify(path, "-o", "out.xlsx")
    before, after = (openpyxl.load_workbook(name).active["A"] for name in (path, "out.xlsx"))
    assert [(c.value, c.number_format) for c in after] == [
        (c.value, c.number_format) for c in before
    ]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.floats(), st.lists(st.sampled_from([*'0#?.,;%"\\_[]mhsd ', "E+0", "[h]", "ss.0"])))
def test_any_format_code_gives_some_text(number, pieces):
    code = "".join(pieces)
    assert isinstance(formats.number(number, code) + formats.moment(MARCH, code), str)


def test_an_escaped_emoji_is_kept():
    rewrite(path := workbook([["text"], ["great EMOJI"]]), b"EMOJI", b"_xD83D__xDC4D_")
    assert list(read_texts(path)) == ["great 👍"]


def test_a_strict_workbook_is_refused_with_how_to_save_it():
    old = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    rewrite(path := workbook(ROWS), old, b"http://purl.oclc.org/ooxml/spreadsheetml/main")
    with pytest.raises(InputError, match='Strict.*save it as "Excel Workbook'):
        list(read_texts(path))


def test_added_columns_that_a_workbook_cannot_hold_are_refused():
    with pytest.raises(LimitError, match="16,384 columns"):
        write_table(io.BytesIO(), "xlsx", ["a"] * 16_384, ["prediction"], [])


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.text("'=@+-1a;", min_size=1, max_size=5), min_size=1, max_size=4))
def test_a_protected_cell_reads_as_it_was_written(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "protected.csv"
    with open(path, "wb") as file:
        write_rows(file, [["id", "text"], *(["1", text] for text in texts)])
    assert list(read_texts(path)) == texts


@pytest.mark.parametrize("output", ["out.csv", "out.tsv", "out.xlsx", "out.jsonl"])
@pytest.mark.parametrize("top", ["Thoughts,Mood", "@ann it was fine,+"])
def test_own_output_gives_the_same_answers_again(classify, output, top):
    path = saved("t.csv", f"{top}\n@bob lovely staff here,+\n=so very awful today,-\nzzqx vvkp,+\n")
    flags = ["--header-row", "1"] * (top[0] != "@")
    first = classify(path, *flags)
    classify(path, *flags, "--explain", "--top", "2", "-o", output)
    assert [row[-3:] for row in classify(output)[1:]] == [row[-3:] for row in first[1:]]


def test_a_sorted_sheet_is_learned_from_its_mended_predictions(classify):
    classify(saved("t.csv", each("id,Summary", "{n},{text}")), "-o", "out.xlsx")
    top, *rows = openpyxl.load_workbook("out.xlsx").active.values
    mended = [[*row[:2], label, *row[3:]] for row, label in zip(rows, LABELS, strict=True)]
    examples = read_examples(workbook([top, *mended[::-1]]))
    assert (examples.texts, examples.labels) == (TEXTS[::-1], LABELS[::-1])


def test_own_json_gives_all_of_a_rows_labels():
    record = {"text": A, "label": "x", "labels": ["x", "y"], "scores": {"x": 0.9, "y": 0.8}}
    assert read_examples(saved("t.jsonl", record), multi_label=True).tags == [["x", "y"]]


@pytest.mark.parametrize("text", ["Déjà vu", "It’s fine", "a naïve plan", "£20", "5€", "“great”"])
@pytest.mark.parametrize("table", ["text\r\n{}\r\n", "id,text\r\n1,Lovely staff\r\n2,{}\r\n"])
def test_a_windows_file_with_an_accent_or_a_curly_quote_is_read_right(text, table):
    Path("t.csv").write_bytes(table.format(text).encode("cp1252"))
    assert list(read_texts("t.csv"))[-1] == text
