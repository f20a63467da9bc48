"""Train on each public set with the export command, and score the written file on its test split.

    python -m benchmarks.accuracy --data FOLDER --work FOLDER [--seeds 3] [SET ...]

Bundles are kept in the work folder, and one that is already there is scored without training.
"""

import argparse
import json
import random
import subprocess
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import wordmote
from benchmarks.datasets import labelled, split_path
from wordmote_export.evaluation import evaluate


class Task(NamedTuple):
    train: str
    dev: str | None = None
    flags: str = "--max-size 0.75MB"
    without: str | None = None
    rows_a_label: int | None = None

    @property
    def test(self) -> str:
        return self.train.partition("/")[0] + "/test"


TASKS = {
    "sst2": Task("sst2/phrases-train", "sst2/dev"),
    "imdb": Task("imdb/train", flags="--max-size 0.6MB"),
    "trec": Task("trec/train"),
    "clinc150": Task("clinc150/train", "clinc150/dev", without="oos"),
    "clinc150-oos": Task("clinc150/train", "clinc150/dev", "--max-size 0.75MB --out-of-scope oos"),
    "banking77": Task("banking77/train"),
    "clinc150-10": Task("clinc150/train", without="oos", rows_a_label=10),
    "banking77-10": Task("banking77/train", rows_a_label=10),
}


def trained(task: Task, data: Path, path: Path, seed: int = 0) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = _rows_file(task, data, task.train, path.with_suffix(".train.jsonl"), seed)
        command = ["wordmote-export", "train", rows, "-o", path, "--seed", seed]
        if task.dev:
            command += "--dev", _rows_file(task, data, task.dev, path.with_suffix(".dev.jsonl"), 0)
        start = time.perf_counter()
        subprocess.run([*map(str, command), *task.flags.split()], check=True, stdout=2)
        print(f"{path.name}: trained in {time.perf_counter() - start:.0f} s", flush=True)
    return path


def _rows_file(task: Task, data: Path, split: str, scratch: Path, seed: int) -> Path:
    if not task.without and not task.rows_a_label:
        return split_path(data, split)
    rows = list(zip(*labelled(data, split, task.without), strict=True))
    if task.rows_a_label:
        random.Random(seed).shuffle(rows)
        groups = ([row for row in rows if row[1] == y] for y in sorted({y for _, y in rows}))
        rows = [row for group in groups for row in group[: task.rows_a_label]]
    scratch.write_text("\n".join(json.dumps({"text": text, "label": y}) for text, y in rows))
    return scratch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"of: {', '.join(TASKS)}")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    for name in args.sets or TASKS:
        task, seeds = TASKS[name], range(args.seeds)
        paths = [trained(task, args.data, args.work / f"{name}-{s}.mote", s) for s in seeds]
        test = labelled(args.data, task.test, task.without)
        results = [evaluate(wordmote.load(path), *test) for path in paths]
        accuracies = [100 * (r.in_scope_accuracy or r.accuracy) for r in results]
        recall = fmean(r.out_of_scope_recall or 0 for r in results)
        facts = [wordmote.describe(path) for path in paths]
        print(
            f"{name}: accuracy {fmean(accuracies):.2f} "
            f"({', '.join(f'{accuracy:.1f}' for accuracy in accuracies)}), "
            + (f"out-of-scope recall {100 * recall:.1f}, " if recall else "")
            + f"calibration error {fmean(r.calibration_error for r in results):.3f}, "
            f"at most {max(f['size'] for f in facts):,} bytes, "
            f"models {' '.join(f['model'] for f in facts)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
