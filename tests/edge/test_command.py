import csv
import io
import json
import os
import pty
import select
import signal
import subprocess
import sys
import tracemalloc

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

import wordmote
from wordmote import limits
from wordmote.bundle import writer
from wordmote.cli import main

TEXTS = ["where is my order", "", "I forgot my password", "zzqx vvkp"]


@pytest.fixture(scope="module")
def classifier(bundles):
    return wordmote.load(bundles["sum"], "numpy")


@pytest.fixture
def classify(bundles, capsys, tmp_path, monkeypatch):
    """Runs `wordmote classify` in a scratch folder, and gives its standard output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        bundle = () if "--bundle" in arguments else ("--bundle", str(bundles["sum"]))
        assert main(["classify", *bundle, *arguments]) == 0
        return capsys.readouterr().out

    return run


def start(*arguments, before="", package="wordmote", **streams):
    program = f"import sys\n{before}\nfrom {package}.cli import main\nsys.exit(main())"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", program, *arguments], **pipes | streams)


def table(output, delimiter=","):
    return list(csv.DictReader(io.StringIO(output, newline=""), delimiter=delimiter))


def rounded(record):
    return json.loads(json.dumps(record), parse_float=lambda number: round(float(number), 6))


def test_the_shipped_bundle_answers_with_the_label_first(capsys):
    assert main(["classify", "a warm, funny and moving film"]) == 0
    assert capsys.readouterr().out.startswith("positive\t")


def test_line_n_answers_line_n(classify, classifier, tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(TEXTS) + "\n")
    lines = classify("--file", "in.txt").splitlines()
    assert lines == classify(*TEXTS).splitlines()
    first = classifier.classify(TEXTS[0])
    assert lines[0] == f"{first.label}\t{first.confidence:.2f}"
    assert lines[1::2] == ["(abstains)\t0.00\tempty", "(abstains)\t0.00\tunknown words: zzqx vvkp"]


def test_json_has_the_text_and_the_predictions_fields(classify, classifier):
    records = list(map(json.loads, classify(*TEXTS, "--json").splitlines()))
    predictions = classifier.classify_many(TEXTS)
    assert records == [
        rounded({"text": t, **p.as_dict()}) for t, p in zip(TEXTS, predictions, strict=True)
    ]


def test_top_and_explain_show_in_every_form(classify, classifier, tmp_path):
    flags, text = ("--top", "2", "--explain"), "my\norder zzqx"
    best = [label for label, _ in classifier.classify(text).top(2)]
    record = json.loads(classify(text, "--json", *flags))
    assert list(record["scores"]) == best
    assert [effect["word"] for effect in record["explanation"]] == text.split()
    (line,) = classify(text, *flags).splitlines()
    *_, top, explanation = line.split("\t")
    assert best[1] in top and explanation.endswith("zzqx ?")
    (tmp_path / "in.csv").write_text(f'text\n"{text}"\n')
    (row,) = table(classify("--file", "in.csv", *flags))
    assert (row["top"], row["explanation"]) == (top, explanation)


def test_json_says_what_a_misspelt_word_was_read_as(capsys):
    assert main(["classify", "a terible film", "--json", "--explain"]) == 0
    effects = json.loads(capsys.readouterr().out)["explanation"]
    assert [effect["read_as"] for effect in effects] == [None, "terrible", None]


def test_a_csv_result_keeps_the_columns_and_formulas_stay_text(classify, classifier, tmp_path):
    (tmp_path / "in.csv").write_text(
        "=id;prediction;body\n-1.5;@x;my order, é\n007; +A1;=1+1\n8;;\n"
    )
    output = classify("--file", "in.csv")
    assert [list(row.values())[:3] for row in table(output, ";")] == [
        ["-1.5", "'@x", "my order, é"],
        ["007", "' +A1", "'=1+1"],
        ["8", "", ""],
    ]
    assert output.startswith("'=id;prediction;body;prediction_2;confidence_2;reason_2")
    assert table(output, ";")[0]["prediction_2"] == classifier.classify("my order, é").label
    assert classify("--file", "in.csv", "-o", "out.csv") == ""
    assert (tmp_path / "out.csv").read_bytes() == output.encode("utf-8-sig")


def read_back(path):
    """The rows of a result in any form, as dictionaries."""
    if path.suffix == ".xlsx":
        names, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(names, row, strict=True)) for row in rows]
    text = path.read_text("utf-8-sig")
    if path.suffix in (".json", ".jsonl"):
        return (
            json.loads(text) if path.suffix == ".json" else list(map(json.loads, text.splitlines()))
        )
    names = ["prediction", "confidence"] if path.suffix == ".txt" else None
    return list(
        csv.DictReader(io.StringIO(text), names, delimiter="," if path.suffix == ".csv" else "\t")
    )


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".txt"])
def test_the_form_follows_the_extension_and_shows_every_label(
    classify, classifier, tmp_path, suffix
):
    parts = writer.Parts.of(classifier.bundle)
    parts.declare(model=parts.manifest.model._replace(multi_label=True, threshold=0.01))
    writer.write(tmp_path / "tags.mote", parts)
    expected = wordmote.load(tmp_path / "tags.mote").classify_many(TEXTS[::2])
    assert len(expected[0].labels) > 1
    (tmp_path / "in.txt").write_text("\n".join(TEXTS[::2]))
    classify("--bundle", "tags.mote", "--file", "in.txt", "-o", f"out{suffix}")
    for row, p in zip(read_back(tmp_path / f"out{suffix}"), expected, strict=True):
        assert (row.get("labels") or row["prediction"].split("|")) == p.labels
        assert float(row["confidence"]) == pytest.approx(p.confidence, abs=0.005)


def test_text_stays_text_in_a_workbook(classify, tmp_path):
    texts = ["=1+1", "007", " <b>&amp; ", "a\nb", "bell\a _x0041_", "my order 🙂", "x " * 20_000]
    (tmp_path / "in.json").write_text(json.dumps(texts))
    classify("--file", "in.json", "-o", "out.xlsx")
    cells, _, confidences, _ = openpyxl.load_workbook(tmp_path / "out.xlsx").active.columns
    assert [unescape(cell.value) for cell in cells] == ["text", *(text[:32_767] for text in texts)]
    assert {cell.data_type for cell in cells} == {"s"} and 0 < confidences[6].value <= 1


def test_a_row_that_cannot_be_read_says_why(bundles, tmp_path, capsys):
    (path := tmp_path / "in.csv").write_text("id,text\n1,my order\n2,my, order\n3,my order\n")
    assert main(["classify", "--bundle", str(bundles["sum"]), "--file", str(path)]) == 0
    out, err = capsys.readouterr()
    rows = [(row["text"], bool(row["prediction"]), row["reason"]) for row in table(out)]
    assert rows[1:] == [("my, order", False, "too many cells"), ("my order", True, "")]
    assert "row 3 has more cells" in err


def test_a_table_with_no_rows_gives_its_header(classify, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n")
    assert classify("--file", "in.csv") == "id,text,prediction,confidence,reason\r\n"


def test_an_over_long_row_does_not_stop_the_others(classify, tmp_path):
    long = '"' + "a " * limits.TEXT_CHARACTERS + '"'
    (tmp_path / "in.csv").write_text(f"id,text\n1,my order\n2,{long}\n3,my order\n")
    rows = table(classify("--file", "in.csv", "--explain"))
    assert [row["reason"] for row in rows] == ["", "too long", ""]


@pytest.mark.parametrize("output", ["out.json", "out.xlsx"])
def test_memory_does_not_grow_with_the_file(classify, tmp_path, output):
    def peak(lines):
        (tmp_path / "in.txt").write_text(("where is my order " * 30 + "\n") * lines)
        tracemalloc.start()
        classify("--file", "in.txt", "-o", output)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert 1.2 * peak(2_000) > peak(20_000)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["classify", "--file", "none.csv"], "Can't read none.csv"),
        (["classify", "--file", "in.csv/x"], "Can't read in.csv/x"),
        (["classify", "--file", "in.csv", "--column", "x"], "--column 2 (text: hello)"),
        (["classify", "--file", "in.csv", "-o", "./in.csv"], "also an input"),
        (["classify", "--file", "in.csv", "-o", "out.xls"], "as .xls. Name a file in .csv"),
        (["classify", "--file", "in.csv", "-o", "out.csv", "--json"], "named as csv"),
        (["classify", "--file", "in.csv", "hello"], "not both"),
        (["classify", "hello", "--min-confidence", "80"], "from 0 to 1"),
        (["embed", "zzqx"], 'no vector for "zzqx"'),
        (["related", "my", ""], "no vector"),
        (["nearest", "my + zzqx"], 'no vector for "zzqx"'),
    ],
)
def test_a_mistake_gets_one_line(classify, bundles, capsys, tmp_path, arguments, cause):
    (tmp_path / "in.csv").write_text("id,text\n1,hello\n")
    assert main([*arguments, "--bundle", str(bundles["sum"])]) == 1
    out, err = capsys.readouterr()
    assert not out and cause in err and err.count("\n") == 1


@pytest.mark.parametrize("name", ["", "classify", "embed", "related", "nearest", "info"])
def test_help_has_an_example(capsys, name):
    with pytest.raises(SystemExit, match="0"):
        main([*name.split(), "--help"])
    assert f"example:\n  wordmote {name}" in capsys.readouterr().out


@pytest.mark.parametrize(("flags", "header"), [([], b""), (["--column", "text"], b"id,text\n")])
def test_a_pipe_is_answered_line_by_line_and_ctrl_c_is_quiet(bundles, classifier, flags, header):
    with start("classify", "--json", "--bundle", bundles["sum"], *flags) as process:
        process.stdin.write(header)
        for text in ("my order", "my password"):
            process.stdin.write(f"1,{text}\n".encode())
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 60)[0]
            assert json.loads(process.stdout.readline())["text"].endswith(text)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_a_closed_pipe_is_quiet(bundles):
    with start("classify", "--bundle", bundles["sum"]) as process:
        process.stdout.close()
        assert process.communicate(b"my order\n" * 100, 60)[1] == b""
    assert process.returncode == 141


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("classify -f - -o in.csv < in.csv", "also an input"),
        ("classify -o in.csv < in.csv", "also an input"),
        ("classify -f /dev/stdin -o in.csv < in.csv", "also an input"),
        ("classify -f in.csv >> in.csv", "also an input"),
        ("classify hello >&-", "Standard output is closed"),
        ("classify <&-", "Standard input is closed"),
        ("classify hello > /dev/full", "No space left"),
    ],
)
def test_a_slip_in_the_shell_loses_nothing_and_gets_one_line(bundles, tmp_path, line, cause):
    (tmp_path / "in.csv").write_text("id,text\n1,hello\n")
    program = "import sys, wordmote.cli; sys.exit(wordmote.cli.main())"
    command = f"'{sys.executable}' -c '{program}' {line} --bundle '{bundles['sum']}'"
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1
    assert (tmp_path / "in.csv").read_text() == "id,text\n1,hello\n"


@pytest.mark.parametrize("package", ["wordmote", "wordmote_export"])
def test_a_file_that_is_piped_in_is_not_replaced(bundles, tmp_path, package):
    (path := tmp_path / "data").write_bytes(content := b"text,label\nhello,a\n")
    bundle = bundles["sum"]
    start_of = (
        ("classify", "--bundle", bundle, "-f") if package == "wordmote" else ("evaluate", bundle)
    )
    with start(*start_of, "-", "-o", path, package=package) as process:
        said = process.communicate(content, 60)[1]
    assert process.returncode == 1 and path.read_bytes() == content
    assert b"also an input" in said


def test_a_run_that_is_stopped_leaves_no_file(bundles, tmp_path):
    with start("classify", "--bundle", bundles["sum"], "-o", tmp_path / "out.xlsx") as process:
        process.stdin.write(b"my order\n" * 100_000)  # more than a pipe holds, so it has begun
        process.stdin.flush()
        assert [path.suffix for path in tmp_path.iterdir()] == [".part"]
        process.terminate()
        assert (process.wait(60), process.stderr.read()) == (-signal.SIGTERM, b"")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_piped_as_windows_does_comes_out_as_utf_8(bundles, encoding):
    text = "I didn’t get my café order"
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    with start("classify", "--bundle", bundles["sum"], "-f", "-", env=environment) as process:
        output = process.communicate(f"text\r\n{text}\r\n\x1a".encode(encoding), 60)[0]
    assert [row["text"] for row in table(output.decode())] == [text]


def test_typed_input_ends_at_one_end_of_file_and_windows_is_told_its_key(bundles):
    keyboard, terminal = pty.openpty()
    windows = "import wordmote.cli, wordmote.cli.results; sys.platform = 'win32'"
    with start("classify", "--bundle", bundles["sum"], before=windows, stdin=terminal) as process:
        os.write(keyboard, b"my order\n\x04")
        out, err = process.communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert out.count(b"\n") == 1 and b"Ctrl-Z" in err


def test_progress_shows_on_a_terminal(bundles, tmp_path):
    (tmp_path / "in.txt").write_text("my order\n" * 3)
    screen, terminal = pty.openpty()
    flags = ("--bundle", bundles["sum"], "--file", tmp_path / "in.txt")
    with start("classify", *flags, stderr=terminal) as process:
        assert process.communicate(timeout=60)[0].count(b"\n") == 3
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"3 rows (100%)" in shown.read(100)


def test_a_missing_extra_is_named(bundles, tmp_path):
    arguments = ("evaluate", bundles["sum"], "data.csv", "-o", tmp_path / "report.html")
    hide = "sys.modules['matplotlib'] = sys.modules['torch'] = None"
    with start(*arguments, before=hide, package="wordmote_export") as process:
        (line,) = process.communicate(timeout=60)[1].splitlines()
    assert b"wordmote[export]" in line


def test_the_word_commands_print_what_the_api_gives(bundles, capsys):
    vectors = wordmote.load_vectors(bundles["codes"])
    a, b = [word for word in vectors if word.isalpha() and len(word) > 2][:2]

    def lines(*arguments):
        assert main([*arguments, "--bundle", str(bundles["codes"])]) == 0
        return capsys.readouterr().out.splitlines()

    values, codes = lines("embed", a)
    assert list(map(float, values.split())) == pytest.approx(vectors[a].decode())
    assert codes == f"codes of {a}: " + " ".join(map(str, vectors.codes(a)))
    assert lines("embed", f"{a} {b}", "--integer") == [str(int(vectors[a] + vectors[b]))]
    assert lines("related", a, b) == [f"{vectors.related(a, b):.3f}"]
    nearest = vectors.nearest(f"{a} - {b}", 3)
    assert lines("nearest", f"{a} - {b}", "-k", "3") == [f"{w}\t{c:.3f}" for w, c in nearest]


def test_info_shows_the_size_and_the_labels(bundles, classifier, capsys):
    assert main(["info", str(bundles["sum"])]) == 0
    out = capsys.readouterr().out
    assert f"{bundles['sum'].stat().st_size:,} bytes" in out and ", ".join(classifier.labels) in out
