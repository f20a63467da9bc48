"""Train on each public set with the export command, and score the written file on its test split.

    python -m benchmarks.accuracy --data FOLDER --work FOLDER [--seeds 3] [--dev] [SET ...]

Bundles are kept in the work folder, and one that is already there is scored without training.
With --dev, every tenth training row is held out and scored instead: choose settings with that.
"""

import argparse
import gzip
import json
import subprocess
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import wordmote
from benchmarks.datasets import labelled, split_path
from wordmote.tables.labelled import read_examples
from wordmote_export.evaluation import evaluate


class Task(NamedTuple):
    train: str
    dev: str | None = None
    flags: str = "--max-size 0.75MB"
    without: str | None = None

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
    "goemotions28": Task(
        "goemotions28/train", "goemotions28/dev", "--max-size 0.75MB --multi-label"
    ),
}


def trained(task: Task, data: Path, path: Path, seed: int = 0) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = _rows_file(task, data, task.train, path.with_suffix(".train.jsonl"))
        command = ["wordmote-export", "train", rows, "-o", path, "--seed", seed]
        if task.dev:
            command += "--dev", _rows_file(task, data, task.dev, path.with_suffix(".dev.jsonl"))
        start = time.perf_counter()
        subprocess.run([*map(str, command), *task.flags.split()], check=True, stdout=2)
        print(f"{path.name}: trained in {time.perf_counter() - start:.0f} s", flush=True)
    return path


def _rows_file(task: Task, data: Path, split: str, scratch: Path) -> Path:
    if not task.without:
        return split_path(data, split)
    rows = zip(*labelled(data, split, task.without), strict=True)
    scratch.write_text("\n".join(json.dumps({"text": text, "label": y}) for text, y in rows))
    return scratch


def with_dev_rows(name: str, task: Task, data: Path, work: Path) -> tuple[Task, Path]:
    """The task in a data folder of its own, whose test split is cut from the training rows."""
    folder = work / "dev" / name
    rows = [f"{y}\t{text}" for text, y in zip(*labelled(data, task.train), strict=True)]
    for split, is_scored in (task.train, False), (task.test, True):
        kept = (row for i, row in enumerate(rows) if (i % 10 == 0) == is_scored)
        (path := split_path(folder, split)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress("\n".join(["label\ttext", *kept]).encode()))
    return task._replace(dev=None), folder


def scored(task: Task, data: Path, path: Path) -> dict[str, float]:
    """The test split's `oos` rows are scored too, whether or not training saw any."""
    classifier = wordmote.load(path)
    test = read_examples(split_path(data, task.test), multi_label=classifier.multi_label)
    found = evaluate(classifier, test.texts, test.labels, "oos")
    figures = {"accuracy": found.in_scope_accuracy or found.accuracy}
    if found.micro_f1 is None:
        answers = classifier.answer(test.texts)
        best = zip(answers.scores.argmax(1).tolist(), test.labels, strict=True)
        figures["if it never turned text away"] = fmean(
            answers.names[i] == y for i, y in best if y != "oos"
        )
    else:
        figures = {"micro F1": found.micro_f1, "macro F1": found.macro_f1}
    if found.out_of_scope_recall is not None:
        figures["off-topic rows turned away"] = found.out_of_scope_recall
    return figures | {"calibration error": found.calibration_error}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"of: {', '.join(TASKS)}")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--dev", action="store_true", help="score dev rows, and no test split")
    args = parser.parse_args()
    for name in args.sets or TASKS:
        task, data, work = TASKS[name], args.data, args.work
        if args.dev:
            task, data = with_dev_rows(name, task, data, work)
            work = data
        paths = [trained(task, data, work / f"{name}-{s}.mote", s) for s in range(args.seeds)]
        results = [scored(task, data, path) for path in paths]
        facts = [wordmote.describe(path) for path in paths]
        means = (f"{key} {100 * fmean(r[key] for r in results):.2f}%" for key in results[0])
        size, kinds = max(f["size"] for f in facts), " ".join(f["model"] for f in facts)
        print(f"{name}: {', '.join(means)}, at most {size:,} bytes, {kinds}", flush=True)


if __name__ == "__main__":
    main()
