import csv
import gzip
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordmote import InputError
from wordmote.tables import label_column, open_table, text_column
from wordmote.tables.lines import BLOCK

pytestmark = pytest.mark.filterwarnings("ignore:.*the header is row")

ROWS = [("a café, “fine”", "good"), ("cold soup", "bad"), ('it\'s "ok"', "good")]
CLEAN = 'text,label\n"a café, “fine”",good\ncold soup,bad\n"it\'s ""ok""",good\n'
BODY = CLEAN.partition("\n")[2]


def written(header=("text", "label"), rows=ROWS, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows([header, *rows])
    return buffer.getvalue()


def read(folder, content, name="t.csv", wanted=None):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    wanted = wanted or [text_column(), label_column()]
    with open_table(path, wanted) as table:
        positions = [table.position(column) for column in wanted]
        return [tuple(row[i] for i in positions) for _, row in table]


def texts(folder, content, name="t.csv", column=None):
    return [text for (text,) in read(folder, content, name, [text_column(column)])]


FORMS = {
    "clean.csv": CLEAN,
    "semicolons.csv": written(delimiter=";"),
    "pipes.csv": written(delimiter="|"),
    "tabs.csv": written(delimiter="\t"),
    "quoted.tsv": written(delimiter="\t", quoting=csv.QUOTE_ALL),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf-16.csv": CLEAN.encode("utf-16"),
    "utf-16-big-endian.csv": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16-unmarked.csv": CLEAN.encode("utf-16-le"),
    "excel-unicode.txt": written(delimiter="\t").encode("utf-16"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "doubled-returns.csv": CLEAN.replace("\n", "\r\r\n"),
    "no-last-end.csv": CLEAN.rstrip(),
    "title.csv": "Reviews\n\n" + CLEAN,
    "title-with-a-comma.csv": "Exported 1 March, 2024\n" + CLEAN,
    "padded-title.csv": "Reviews,\n,\n" + CLEAN,
    "sep-line.csv": "sep=;\n" + written(delimiter=";"),
    "blank-lines.csv": CLEAN.replace("bad\n", "bad\n\n  \n") + ",\n,\n\n",
    "swapped.csv": written(("label", "text"), [row[::-1] for row in ROWS]),
    "extra.csv": written(("id", "text", "note", "label", ""), [(1, a, "", b, "") for a, b in ROWS]),
    "other-names.CSV": written((" Query ", "INTENT")),
    "spaced.csv": 'label, text\ngood, "a café, “fine”"\nbad,cold soup\ngood, "it\'s ""ok"""',
    "no-header.csv": BODY,
    "zipped.csv.gz": gzip.compress(CLEAN.encode()),
    "lines.jsonl": "".join(json.dumps({"text": a, "label": b}) + "\n" for a, b in ROWS),
    "lines.txt": "".join(json.dumps({"label": b, "text": a}) + "\n" for a, b in ROWS),
    "list.json": json.dumps([{"text": a, "label": b} for a, b in ROWS], indent=2),
    "fasttext.train": "".join(f"__label__{b} {a}\n" for a, b in ROWS),
    "label-last.txt": "".join(f"{a} __label__{b}\n" for a, b in ROWS),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_as_the_clean_file(tmp_path, name):
    assert read(tmp_path, FORMS[name], name) == ROWS
    assert texts(tmp_path, FORMS[name], name) == [text for text, _ in ROWS]


def test_windows_1252_reads_as_the_clean_file(tmp_path):
    assert read(tmp_path, CLEAN.encode("cp1252")) == ROWS


@pytest.mark.parametrize("columns", [("text", "label"), ("label", "text")])
def test_an_unclosed_quote_in_a_tsv_merges_no_rows(tmp_path, columns):
    rows = [('"never closed', "a"), ("plain", "b"), ('ends with"', "a"), ('"Up" is good', "b")]
    lines = [columns, *(row if columns[0] == "text" else row[::-1] for row in rows)]
    assert read(tmp_path, "".join("\t".join(line) + "\n" for line in lines), "t.tsv") == rows


def test_an_unclosed_quote_in_a_csv_merges_no_rows(tmp_path):
    content = 'text,label\n"never closed,a\nplain,b\n"yes, closed",a\n'
    assert read(tmp_path, content) == [('"never closed', "a"), ("plain", "b"), ("yes, closed", "a")]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.text('ab "\n,;é', max_size=8).map("x{}".format), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_what_a_csv_writer_wrote_comes_back(tmp_path_factory, cells, delimiter):
    rows = [(cell, "y") for cell in cells]
    assert read(tmp_path_factory.getbasetemp(), written(rows=rows, delimiter=delimiter)) == rows


def test_a_label_that_is_a_column_name_is_not_a_header(tmp_path):
    rows = [("what time is it", "question"), ("shut the door", "order"), ("why", "question")]
    assert read(tmp_path, written(rows[0], rows[1:])) == rows


def test_plain_lines_are_taken_whole(tmp_path):
    lines = ["Review, please", "", '"quoted"', "a\u2028b\x85c\x0cd", "tab\there", "{not json", ""]
    assert texts(tmp_path, "\n".join(lines) + "\n", "t.txt") == lines


def test_a_stray_return_adds_no_row(tmp_path):
    assert texts(tmp_path, "one\ntwo\rstill two\r\n", "t.txt") == ["one", "two still two"]


@pytest.mark.parametrize("above", ["text\n", "Export\n\ntext\n", "sep=,\ntext\n", ""])
def test_one_column_keeps_its_commas_and_blank_rows(tmp_path, above):
    content = above + 'good, really\n\n"two\nlines"\nbad\n'
    assert texts(tmp_path, content) == ["good, really", "", "two\nlines", "bad"]


def test_an_empty_row_among_others_keeps_its_place(tmp_path):
    assert texts(tmp_path, "id,text\n1,a\n,\n3,\n4,b\n") == ["a", "", "", "b"]


@pytest.mark.parametrize("shift", range(4))
def test_a_character_or_line_end_may_straddle_two_blocks(tmp_path, shift):
    lines = ["x" * (BLOCK - shift) + "é", "y" * 3 * BLOCK, "z"]
    assert texts(tmp_path, "\r\n".join(lines), "t.txt") == lines


def test_a_column_is_chosen_by_name_or_without_a_header_by_number(tmp_path):
    assert texts(tmp_path, "text,Größe\na,b\n", column="größe") == ["b"]
    assert texts(tmp_path, "1,good,x\n2,bad,y\n", column="2") == ["good", "bad"]


def test_json_values_become_text(tmp_path):
    content = '{"text": null, "label": 1}\n{"text": NaN, "label": true}\n{"text": "a"}\n'
    assert read(tmp_path, content, "t.jsonl") == [("", "1"), ("", "true"), ("a", "")]


REFUSALS = {
    "columns.csv": ("stars,body\n5,good\n", r'no column "label".*label-column 1 .stars: 5'),
    "rivals.csv": ("review,comment,label\na,b,c\n", r"several columns .* --column 1 .review: a"),
    "commas.csv": ("text,label\nok,a\ngood, really,b\n", "row 3 has more cells"),
    "ids.csv": ("1,good film\n2,bad film\n", 'no column "label"'),
    "broken.jsonl": ('{"text": "a", "label": "b"}\n{"text": \n', "row 2 is not valid JSON"),
    "nested.json": ('{"text": {"0": "a"}, "label": {"0": "b"}}', 'objects under "text"'),
    "cut.csv.gz": (gzip.compress(CLEAN.encode())[:-12], "cut short"),
    "page.csv": ("<!DOCTYPE html>\n<p>Not found", "web page"),
    "old.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Excel file"),
    "bytes.csv": (b"text,label\n\x81\x8d,a\n", "--encoding"),
    "empty.csv": ("", "is empty"),
}


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, name):
    content, cause = REFUSALS[name]
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(tmp_path, content, name)


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*'",;\t\n\r {}[]:1\0', "text", "label", "__label__", "\udcff", "# "]),
        max_size=25,
    ),
    st.sampled_from(["t.csv", "t.tsv", "t.jsonl", "t.txt"]),
)
def test_any_bytes_give_rows_or_a_clear_error(tmp_path_factory, pieces, name):
    content = "".join(pieces).encode(errors="surrogateescape")
    try:
        rows = texts(tmp_path_factory.getbasetemp(), content, name)
    except InputError as error:
        assert name in str(error)
    else:
        assert all(isinstance(text, str) for text in rows)
