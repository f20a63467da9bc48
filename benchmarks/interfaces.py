"""Time each command, and `explain`, at a usual size and at ten times that; each form of
`classify --file` against the API; and its memory, under a cap, on files that have no end.

    python -m benchmarks.interfaces --data FOLDER --glove FOLDER [--only SECTION]

Texts are tweets with a long review after every fifty. Times are whole processes, one thread.
"""

import argparse
import csv
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import openpyxl

from benchmarks.datasets import labelled, split_path
from wordmote.bundle.reader import shipped

API = """import sys, wordmote
texts = open(sys.argv[1]).read().split("\\n")
labels = [p.label for p in wordmote.load(*sys.argv[2:]).classify_many(texts)]"""
EXPLAIN = "import sys, wordmote; wordmote.load().explain(open(sys.argv[1]).read())"
CLASSIFY = ["wordmote", "classify"]
FORMS = [("txt", "txt"), ("txt", "csv"), ("csv", "csv"), ("txt", "jsonl"), ("csv", "xlsx")]
CAP = 300_000_000
# name: (the start of a CSV, a piece that is repeated, the usual count of it)
ROW = b"1,the room was clean and quiet but the breakfast came late and the coffee was cold\n"
ENDLESS = {
    "ordinary rows": (b"id,text\n", ROW * 1000, 25),
    "a quote that never closes": (b'id,text\n0,"open\n', ROW * 1000, 40),
    "one endless line": (b"id,text\n1,", b"a" * 1_000_000, 100),
}
# name: (the usual count, command). Each file that it names is made with that many rows.
WORK = {
    "API classify_many, lines": (10_000, "python -c API {lines}"),
    "classify --file, ONNX, lines": (10_000, "wordmote classify --file {lines} --backend onnx"),
    "classify --file, numpy, lines": (10_000, "wordmote classify --file {lines} --backend numpy"),
    "classify --file, TFLite, lines": (10_000, "wordmote classify --file {lines} --backend tflite"),
    "classify --explain, lines": (200, "wordmote classify --file {lines} --explain"),
    "API explain, lines as one text": (100, "python -c EXPLAIN {lines}"),
    "search, lines": (10_000, "wordmote search refund --file {lines}"),
    "learn, rows": (1_000, "wordmote learn {rows} -o {out}"),
    "evaluate, rows": (5_000, "wordmote-export evaluate {sentiment} {rows}"),
    "train, rows": (300, "wordmote-export train {rows} -o {out}"),
    "vectors, words": (20_000, "wordmote-export vectors {glove} --words {n} -o {out}"),
    "vectors --codes 16x32, words": (
        4_000,
        "wordmote-export vectors {glove} --words {n} --codes 16x32 -o {out}",
    ),
    "precision, words": (5_000, "wordmote-export precision {glove} --words {n} -o {out}.html"),
    "embed, words": (20, "wordmote embed {words}"),
    "related, words": (20, "wordmote related {words} king"),
    "nearest, words": (20, "wordmote nearest {words}"),
}


def measure(command: list[str], cap: int | None = None) -> tuple[float, float]:
    """Processor seconds and peak megabytes, as GNU time reports them, within `cap` bytes."""
    # An installed package is compiled, so the checkout's must be too.
    settings = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%U %S %M", *(["prlimit", f"--as={cap}"] if cap else []), *command],
        env=os.environ | settings,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return user + system, kilobytes * 1024 / 1e6


def cost(command: list[str], cap: int | None = None) -> str:
    return "{:.2f} s, {:.0f} MB".format(*measure(command, cap))


def mixed_rows(data: Path) -> list[tuple[str, str]]:
    rows, reviews = (
        list(zip(*labelled(data, name), strict=True)) for name in ("tweeteval/train", "imdb/train")
    )
    for shuffled in (rows, reviews):
        random.Random(0).shuffle(shuffled)
    rows[50::50] = reviews[: len(rows[50::50])]
    return rows


def commands(rows: list[tuple[str, str]], glove: Path, scratch: Path) -> None:
    lines, table = scratch / "lines.txt", scratch / "rows.jsonl"
    fields: dict[str, object] = {"lines": lines, "rows": table, "out": scratch / "out"}
    fields |= {"glove": glove / "glove.6B.50d.txt", "sentiment": shipped("sentiment.mote")}
    scripts = {"python": sys.executable, "API": API, "EXPLAIN": EXPLAIN}
    for name, (usual, command) in WORK.items():
        costs = []
        for n in (usual, 10 * usual):
            some = list(islice(cycle(rows), n))
            lines.write_text("\n".join(text for text, _ in some), "utf-8")
            table.write_text("\n".join(json.dumps({"text": t, "label": y}) for t, y in some))
            fields |= {"n": n, "words": "red wine " * (n // 2)}
            costs.append(cost([scripts.get(p) or p.format(**fields) for p in command.split()]))
        print(f"| {name} | {usual:,} | {' | '.join(costs)} |", flush=True)


def forms(name: str, rows: list[tuple[str, str]], bundle: str, scratch: Path) -> None:
    """Each form's throughput as a share of the API's, from the best of two runs."""
    (scratch / "in.txt").write_text("\n".join(text for text, _ in rows), "utf-8")
    with open(scratch / "in.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(text for text, _ in rows)])
    work = [[sys.executable, "-c", API, str(scratch / "in.txt"), bundle]]
    for source, target in FORMS:
        files = ["--file", str(scratch / f"in.{source}"), "-o", str(scratch / f"out.{target}")]
        work.append([*CLASSIFY, "--bundle", bundle, *files])
    rounds = [[measure(command)[0] for command in work] for _ in range(2)]
    api, *others = map(min, zip(*rounds, strict=True))
    shares = (f"{a} to {b} {api / time:.0%}" for (a, b), time in zip(FORMS, others, strict=True))
    print(f"| {name}, {len(rows):,} rows | API {api:.2f} s | {' | '.join(shares)} |")


def memory(scratch: Path) -> None:
    """Each file at two sizes, with numpy, in an address space of `CAP` bytes."""
    command = [*CLASSIFY, "--backend", "numpy", "-o", str(scratch / "out.csv"), "--file"]
    for name, (start, piece, usual) in ENDLESS.items():
        costs = []
        for count in (usual, 10 * usual):
            with gzip.open(path := scratch / "in.csv.gz", "wb", 1) as file:
                file.writelines([start, *[piece] * count, b"\n2,good\n"])
            costs.append(cost([*command, str(path)], CAP))
        print(f"| {name} | {usual * len(piece) / 1e6:.0f} MB | {' | '.join(costs)} |", flush=True)
    costs = []
    for count in (100_000, 1_000_000):
        book = openpyxl.Workbook()
        book.worksheets[0]["A1"] = "good"
        book.worksheets[0].cell(count, 26).number_format = "0.00"
        book.save(path := scratch / "in.xlsx")
        costs.append(cost([*command, str(path)], CAP))
    print(f"| a workbook with one stray format | row 100,000 | {' | '.join(costs)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--glove", type=Path, required=True)
    parser.add_argument("--only", choices=("commands", "forms", "memory"))
    parser.add_argument("--sum", help="a `sum` bundle for the forms (default: one is trained)")
    args = parser.parse_args()
    rows = mixed_rows(args.data)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if args.only in (None, "commands"):
            commands(rows, args.glove, scratch)
        if args.only in (None, "forms"):
            if not (bundle := args.sum):
                bundle, data = str(scratch / "sum.mote"), split_path(args.data, "sst2/train")
                measure(["wordmote-export", "train", str(data), "--model", "sum", "-o", bundle])
            clean = list(zip(*labelled(args.data, "sst2/train"), strict=True)) * 20
            forms("sentiment, tweets", rows[:20_000], str(shipped("sentiment.mote")), scratch)
            forms("`sum`, tweets", rows, bundle, scratch)
            forms("`sum`, clean sentences that recur", clean, bundle, scratch)
        if args.only in (None, "memory"):
            memory(scratch)


if __name__ == "__main__":
    main()
