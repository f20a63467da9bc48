"""Groups of words that share one vector, so that swapping them can't change an answer."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression


def groups(words: list[str], table: NDArray[np.float32], prose: Iterable[str]) -> list[list[str]]:
    """`prose` is text with ordinary capitals, which tells a name from a word that is also one."""
    listed = tomllib.loads(Path(__file__).with_name("identities.toml").read_text("utf-8"))
    alike = [line.split() for line in listed["alike"].strip().splitlines()]
    peoples = [word + ending for word in listed["peoples"].split() for ending in ("", "s")]
    names = _names(set(listed["names"].split()), words, table, prose)
    names -= {word for group in alike for word in group}
    return [*alike, ["@unknown", "@user", *peoples, *sorted(names)]]


def _names(
    examples: set[str], words: list[str], table: NDArray[np.float32], prose: Iterable[str]
) -> set[str]:
    typed = Counter(word for text in prose for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+", text))
    is_example = np.array([word in examples for word in words])
    is_plain = np.array([typed[word] > typed[word.title()] for word in words]) & ~is_example
    is_taught = is_example | is_plain
    model = LogisticRegression(C=0.3, class_weight="balanced", max_iter=300)
    model.fit(table[is_taught], is_example[is_taught])
    is_name = (model.predict_proba(table)[:, 1] > 0.5) & ~is_plain
    return examples | {words[i] for i in np.flatnonzero(is_name) if words[i].isalpha()}
