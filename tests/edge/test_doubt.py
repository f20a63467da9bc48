"""A file is read without a flag if it has one reading, and otherwise gets a question that works."""

import bz2
import gzip
import io
import json
import tarfile
import tracemalloc
import zipfile

import openpyxl
import pytest

from wordmote import InputError, LimitError
from wordmote.tables import Fault, Question, Reading, label_column, open_table, text_column

pytestmark = pytest.mark.filterwarnings("ignore:.*(the header is row|every row is answered)")


@pytest.fixture
def read(tmp_path):
    """Saves a file, and gives each row's text, or its fault."""

    def run(name, content, reading=None, labels=False):
        reading = reading or Reading()
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        wanted = [text_column(reading.column), *[label_column(reading.label_column)] * labels]
        with open_table(tmp_path / name, wanted, reading) as table:
            at, *_ = map(table.position, wanted)
            batches = table.batches()
            return [
                faults.get(i, row[at]) for rows, _, faults in batches for i, row in enumerate(rows)
            ]

    return run


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(data, change):
    """The workbook with a change to the XML of its sheets."""
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, change(part) if "sheets/" in name else part, zipfile.ZIP_DEFLATED)
    return file.getvalue()


A, B = "the soup was cold", "a lovely, quiet room"
ONE_READING = {
    "survey.csv": f'Date,How many nights?,Tell us what you thought\n3/4/25,2,{A}\n3/5/25,1,"{B}"\n',
    "guests.csv": f'Full name,Address,Comment\nAl B Cole,1 High Street,{A}\nDi,2 Low Road,"{B}"\n',
    "text-wins.csv": f'title,text\nwhat a night it was,{A}\nwe will be back,"{B}"\n',
    "numbered.csv": f'1,{A}\n2,"{B}"\n',
    "labelled.csv": f'other,{A}\nother,"{B}"\n',
    "header.txt": f"Feedback\n{A}\n{B}\n",
    "table.txt": f'guest,review\nAl,{A}\nDi,"{B}"\n',
    "quoted.tsv": f'text\n{A}\n"{B}"\n',
    "preamble.csv": f'Hotel,Grand\nMonth,May\nBy,Al\nPage,1\n\nid,text\n1,{A}\n2,"{B}"\n',
    "wrapped.json": json.dumps({"status": "ok", "rows": [{"body": A}, {"body": B}]}),
    "indented.json": json.dumps({"rows": [A, B]}, indent=1),
    "nested.jsonl": "\n".join(json.dumps({"body": t, "seen": [{"by": 1}]}) for t in (A, B)),
    "one-sheet.xlsx": workbook(data=[[None, "n", "Thoughts"], [None, 1, A], [None, 2, B]]),
    "hidden.xlsx": workbook(
        lambda book: setattr(book["old"], "sheet_state", "hidden"), old=[["x"]], new=[[A], [B]]
    ),
    "packed.xlsx.gz": gzip.compress(workbook(data=[["text"], [A], [B]])),
}


@pytest.mark.parametrize("name", ONE_READING)
def test_a_file_with_one_reading_needs_no_flag(read, name):
    assert read(name, ONE_READING[name]) == [A, B]


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Good food, but slow", "Nice staff, poor beds", "Cheap, and it shows"],
        ["why is __label__ in my file", "and what is __label__x for"],
        ['{"a": is odd', "so is this"],
        ["a stray zero byte\0", "is no sign of an archive"],
        ["it was fine", "", "it was late"],
    ],
)
def test_lines_of_prose_are_taken_whole(read, name, lines):
    assert read(name, "\n".join(lines)) == read(name, "\n".join(lines), Reading("1")) == lines


# name: content, the setting in doubt, then an answer and the texts that it gives
DOUBTS = {
    "rivals.csv": (f"sku,description,buyer_review\n1,a fine big pot,{A}\n", "column", "3", [A]),
    "interview.csv": ("id,question,answer\n1,How was it?,Bad\n", "column", "3", ["Bad"]),
    "twice.csv": ("text,text\ngood,bad\n", "column", "2", ["bad"]),
    "numbers.csv": (f"text,text,1\n{A},b,c\n", "column", "2", ["b"]),
    "bare.csv": (f"{A},food\nlate,service\n", "header", 0, [A, "late"]),
    "label.csv": (f"{A},question\nlate,moan\nslow,moan\n", "header", 0, [A, "late", "slow"]),
    "short.csv": (
        "why,question\nit is late,moan\nslow,moan\n",
        "header",
        0,
        ["why", "it is late", "slow"],
    ),
    "names.csv": (f"Who,Thoughts\nAl,{A}\n", "header", 1, [A]),
    "title.csv": (f"Sent 1 May, 2025\nWho,Thoughts\nAl,{A}\n", "header", 2, [A]),
    "word.csv": (f"{A}\n\nreview\nlate\n", "header", 0, [A, "", "review", "late"]),
    "months.xlsx": (workbook(May=[["text"], [A]], June=[["late"]]), "sheet", "3", ["late"]),
    "lists.json": (json.dumps({"old": [{"text": A}], "new": [{"text": B}]}), "sheet", "2", [B]),
    "split.json": ('{"columns": ["a"], "data": [["b"]]}', "sheet", "1", ["a"]),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_doubt_gets_a_question_whose_answer_works(read, name):
    content, setting, value, texts = DOUBTS[name]
    with pytest.raises(Question, match=f"{name}.*--(no-)?{setting}") as raised:
        read(name, content)
    question = raised.value
    (choice,) = (choice for choice in question.choices if choice.value == value)
    assert question.setting == setting and choice.sample in str(question)
    assert "--" not in question.problem
    assert read(name, content, Reading().answered(question, choice)) == texts


def test_a_column_chosen_by_number_loses_no_row(read):
    content = f"{A},food\nlate,service\n"
    with pytest.warns(UserWarning, match="--header-row"):
        assert read("t.csv", content, Reading("1")) == [A, "late"]
    with pytest.raises(Question, match="--no-header"):
        read("t.csv", content, Reading("1", "2"), labels=True)
    assert read("t.csv", content, Reading("1", "2", header=0), labels=True) == [A, "late"]


def test_flags_overrule_the_file(read):
    assert read("t.txt", "review\ngood\n", Reading(header=0)) == ["review", "good"]
    assert read("t.txt", "Our guests say\ngood\n", Reading(header=1)) == ["good"]
    book = workbook(May=[[A]], June=[[B]])
    assert read("t.xlsx", book, Reading(sheet="june")) == [B]
    with pytest.raises(Question, match='no sheet "July".*May'):
        read("t.xlsx", book, Reading(sheet="July"))
    assert read("t.txt", "всё хорошо".encode("koi8-r"), Reading(encoding="koi8-r")) == [
        "всё хорошо"
    ]


ENCODED = {
    "cp1252": ["We didn’t like the café", "It isn’t worth £20"],
    "mac-roman": ["We didn’t like the café", "It isn’t worth £20"],
    "cp1251": ["Очень хороший отель", "Мне не понравилось"],
    "cp1253": ["Πολύ καλό ξενοδοχείο", "Δεν μου άρεσε το φαγητό"],
    "cp1250": ["Świetna obsługa, dobra jakość", "Nie polecam, źle się spało"],
    "cp932": [
        "とても良いホテルでした。また泊まりたいと思います。",
        "朝食はあまり美味しくなかったです。",
    ],
}


@pytest.mark.parametrize("encoding", ENCODED)
@pytest.mark.parametrize("above", [0, 100_000])
def test_excels_encodings_read_as_utf_8_does_however_late_they_show(read, encoding, above):
    lines = ["all fine"] * above + ENCODED[encoding]
    assert read("t.txt", "\r\n".join(lines).encode(encoding)) == lines


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
@pytest.mark.parametrize(
    "line",
    ["I don’t like it", "I’m not happy with this", "The café was cold", "It was “fine” at best"],
)
def test_one_curly_quote_or_accent_is_read_right_from_windows_and_from_a_mac(read, encoding, line):
    assert read("t.txt", f"all fine\r\n{line}".encode(encoding)) == ["all fine", line]


def test_a_json_document_keeps_a_key_that_only_its_last_row_has(read):
    rows = [{"text": "fine"}] * 3000 + [{"text": "late", "note": "kept"}]
    assert read("t.json", json.dumps(rows), Reading(column="note"))[-2:] == ["", "kept"]


def test_utf_16_needs_no_latin_letters(read):
    lines = ["这家酒店非常好" * 300, "早餐不好吃"]
    assert read("t.txt", "\r\n".join(lines).encode("utf-16")) == lines


def archive():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("a.csv"))
    return file.getvalue()


NO_TABLES = {
    "page.xls": ("\n<HTML><table><tr><td>good", "a web page"),
    "wide.xls": ("<table><tr><td>good".encode("utf-16"), "a web page"),
    "notes.txt": (r"{\rtf1\ansi good}", "an RTF document"),
    "all.tgz": (archive(), r"an archive .*\(tar\)"),
    "rows.bz2": (bz2.compress(b"text\ngood\n" * 9), r"an archive .*\(bzip2\)"),
    "rows.zip": (b"PK\3\4" + bytes(40), "a zip archive"),
    "scan.csv": (b"%PDF-1.7\n1 0 obj", "a PDF"),
}


@pytest.mark.parametrize("name", NO_TABLES)
def test_what_is_no_table_is_refused_with_what_it_is(read, name):
    content, kind = NO_TABLES[name]
    for encoding in None, "utf-16" if name == "wide.xls" else "cp1252":
        with pytest.raises(InputError, match=f"{name} is {kind}"):
            read(name, content, Reading(encoding=encoding))


FAULTS = {
    "commas.csv": ("id,text\n1,a\n2,b, c\n3,é\n", Fault.TOO_MANY_CELLS),
    "cut.jsonl": ('{"id": 1, "text": "a"}\n{"id": 2, "te\n{"text": "é"}\n', Fault.BAD_JSON),
    "stray.csv": (b"id,text\n1\xe9,a\n2,b\xff\n\xc3\xa9,\xc3\xa9\n", Fault.BAD_BYTES),
    "long.txt": (f"a\n{'b' * 5_000_000}\né", Fault.TOO_LONG),
    "sums.xlsx": (workbook(a=[["text", "n"], ["a", "=1"], ["=A2"], ["é"]]), Fault.NO_VALUE),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_row_that_cannot_be_read_keeps_its_place(read, name):
    content, fault = FAULTS[name]
    assert read(name, content) == ["a", fault, "é"]


def test_a_formula_is_read_as_its_saved_value(read):
    book = workbook(a=[["text"], ["a"], ["=A2"], [], ["=A2"]])
    saved = rewritten(
        book, lambda xml: xml.replace(b"<v />", b"<v>7</v>").replace(b"<v></v>", b"<v>7</v>")
    )
    assert read("t.xlsx", saved) == ["a", "7", "", "7"]


def test_a_stray_format_adds_no_rows(read):
    def bold(book):
        book["a"]["XFD1048576"].font = openpyxl.styles.Font(bold=True)

    assert read("t.xlsx", workbook(bold, a=[["text"], [A]])) == [A]


def test_a_workbook_that_unpacks_without_end_is_refused(read):
    bomb = rewritten(workbook(a=[["text"]]), lambda xml: xml.replace(b"text", b"a" * 30_000_000))
    with pytest.raises(LimitError, match="unpacks"):
        read("t.xlsx", bomb)


@pytest.mark.parametrize(
    ("start", "piece"), [(b"text\nfirst\n", b"a" * 1000), (b'text\n"open\n', b"a" * 999 + b"\n")]
)
def test_memory_is_flat_on_an_endless_line_and_an_unclosed_quote(tmp_path, start, piece):
    def peak(count):
        path = tmp_path / "t.csv.gz"
        path.write_bytes(gzip.compress(start + piece * count + b"\nlast\n", 1))
        tracemalloc.start()
        with open_table(path, [text_column()]) as table:
            ends = [rows[-1][0][:9] for rows, _, _ in table.batches()]
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert ends[-1] == "last"
        return size

    assert peak(60_000) < 1.2 * peak(6_000)
