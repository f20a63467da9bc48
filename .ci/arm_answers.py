"""`write FOLDER` records this machine's answers; `check FOLDER BACKEND...` demands the same."""

import json
import platform
import sys
from pathlib import Path
from typing import Any

import numpy as np

import wordmote
from wordmote.bundle import shipped

ROOT = Path(__file__).parent.parent
TEXTS = [
    "a warm, funny and moving film",
    "I don’t like it, and never again!!! 😡",
    "slow, but worth it",
    "the parcel arrives on Tuesday",
    "a bad w7 w1499 film",
    "good film " * 40,
    "zzqx vvkp",
    "",
]


def integers(path: Path) -> list[Any]:
    vectors = wordmote.load_vectors(path)
    good, bad = vectors["good"], vectors["bad"]
    many = vectors.compose("good film " * 20_000)  # past the stored moduli, and squared past 2**32
    results = [good, good - bad, good * bad, 0.25 * bad, many, many * many]
    return [[hex(int(x)), x.fixed()] for x in results]


def predictions(path: Path, backend: str) -> list[dict[str, Any]]:
    if "model" not in wordmote.load_vectors(path).bundle.manifest:
        return []
    classifier = wordmote.load(path, backend)
    found = [*classifier.classify_many(TEXTS), *map(classifier.classify, TEXTS)]
    return [prediction.as_dict() for prediction in found]


def write(folder: Path) -> None:
    sys.path.append(str(ROOT))
    from tests.fuzz.forgery import KINDS, genuine

    for kind in KINDS:
        (folder / f"{kind}.mote").write_bytes(genuine(kind))
    paths = [*folder.glob("*.mote"), *Path(shipped("")).glob("*.mote")]
    answers = {str(path): [integers(path), predictions(path, "numpy")] for path in paths}
    (folder / "answers.json").write_text(json.dumps(answers))


def check(folder: Path, backends: list[str]) -> None:
    print(f"{platform.machine()}, numpy {np.__version__}, {' and '.join(backends)}")
    for name, (numbers, expected) in json.loads((folder / "answers.json").read_text()).items():
        path, gap = Path(name), 0.0
        assert integers(path) == numbers, f"{path.name}: other integers"
        for backend in backends:
            for ours, theirs in zip(predictions(path, backend), expected, strict=True):
                assert ours["label"] == theirs["label"], (path.name, backend, ours, theirs)
                gap = max([gap, *(abs(ours["scores"][k] - p) for k, p in theirs["scores"].items())])
        assert gap < 1e-4, f"{path.name}: probabilities differ by {gap}"
        print(f"{path.name}: same integers and labels; probabilities within {gap:.0e}")


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]))
    else:
        check(Path(sys.argv[2]), sys.argv[3:])
