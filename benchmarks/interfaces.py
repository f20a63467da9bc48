"""Time each command, and `explain`, at a usual size and at ten times that.

    python -m benchmarks.interfaces --data FOLDER --glove FOLDER

Texts are tweets with a long review after every fifty. Times are whole processes, one thread.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.datasets import labelled
from wordmote.bundle import shipped

API = "import sys, wordmote; wordmote.load().classify_many(open(sys.argv[1]).read().split('\\n'))"
EXPLAIN = "import sys, wordmote; wordmote.load().explain(open(sys.argv[1]).read())"
# name: (the usual count, command). Each file that it names is made with that many rows.
WORK = {
    "API classify_many, lines": (10_000, "python -c API {lines}"),
    "classify --file, ONNX, lines": (10_000, "wordmote classify --file {lines} --backend onnx"),
    "classify --file, numpy, lines": (10_000, "wordmote classify --file {lines} --backend numpy"),
    "classify --file, TFLite, lines": (10_000, "wordmote classify --file {lines} --backend tflite"),
    "classify --explain, lines": (200, "wordmote classify --file {lines} --explain"),
    "API explain, lines as one text": (100, "python -c EXPLAIN {lines}"),
    "evaluate, rows": (5_000, "wordmote-export evaluate {sentiment} {rows}"),
    "train, rows": (300, "wordmote-export train {rows} -o {out}"),
    "vectors, words": (20_000, "wordmote-export vectors {glove} --words {n} -o {out}"),
    "vectors --codes 16x32, words": (
        4_000,
        "wordmote-export vectors {glove} --words {n} --codes 16x32 -o {out}",
    ),
    "precision, words": (5_000, "wordmote-export precision {glove} --words {n} -o {out}"),
    "embed, words": (20, "wordmote embed {words}"),
    "related, words": (20, "wordmote related {words} king"),
    "nearest, words": (20, "wordmote nearest {words}"),
}


def cost(command: list[str]) -> str:
    """Processor seconds and peak megabytes, as GNU time reports them."""
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%U %S %M", *command],
        env=os.environ | threads,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return f"{user + system:.2f} s, {kilobytes * 1024 / 1e6:.0f} MB"


def mixed_rows(data: Path) -> list[tuple[str, str]]:
    rows, reviews = (
        list(zip(*labelled(data, name), strict=True)) for name in ("tweeteval/train", "imdb/train")
    )
    for shuffled in (rows, reviews):
        random.Random(0).shuffle(shuffled)
    rows[50::50] = reviews[: len(rows[50::50])]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--glove", type=Path, required=True)
    args = parser.parse_args()
    rows = mixed_rows(args.data)
    with tempfile.TemporaryDirectory() as scratch:
        lines, table = Path(scratch, "lines.txt"), Path(scratch, "rows.jsonl")
        fields: dict[str, object] = {"lines": lines, "rows": table, "out": Path(scratch, "out")}
        fields |= {"glove": args.glove / "glove.6B.50d.txt", "sentiment": shipped("sentiment.mote")}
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


if __name__ == "__main__":
    main()
