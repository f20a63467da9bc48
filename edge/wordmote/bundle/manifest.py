"""What a bundle says of itself. Every key, check and version is here, for reading and writing."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .. import limits

FORMAT = 3  # a key that an earlier format lacks has a default, under which that format reads right
TOKENISER = 1
BLOCK = 128  # words that are deflated together
MOST_ANCHORS = 16_384


class VocabularyConfig(NamedTuple):
    words: int
    hashed: int = 0  # words from training rows, which are stored only as short hashes
    tokeniser: int = TOKENISER


class TableConfig(NamedTuple):
    dimensions: int
    precision: int
    bound: int  # of any fixed-point value of any word
    books: int = 0  # none if each word has an integer of its own
    bits: int = 0


class ModelConfig(NamedTuple):
    kind: str
    layers: list[dict[str, Any]]
    labels: Sequence[str] = ()  # none for a sentence encoder
    out_of_scope: str | None = None
    threshold: float = 0.0  # the probability that a label must reach
    multi_label: bool = False
    language: str | None = None  # of its rows: "english", "other", or None if mixed or not known
    least_logit: float | None = None  # if no label reaches it, a text is off-topic
    counts_none: bool = False  # whether "none of these" takes its share of the probability
    cues: Sequence[str] = ()  # the names of a sentence encoder's last outputs
    whole_texts: bool = False  # whether it also reads an email's quotes, signature and courtesies


class HeadConfig(NamedTuple):
    anchors: int
    buckets: int
    kernel: list[list[float]]  # the weight and the steepness of each exponential
    familiar: float  # how like the rows a text must be for its unknown words to be excused
    bias: float = 0.0  # added to the kernel
    term_scales: list[float] = [0.0, 0.0]  # of a word that the bundle knows, and of one it lacks
    steps: list[float] = [1 / 64, 1 / 256, 1 / 64]  # of the anchors, weights and term weights
    matches: int = 0  # texts that are answered by their fingerprints
    inverse_temperature: float = 1.0
    rejection_threshold: float = 0.0
    base: str = ""  # how the model's outputs become probabilities, if it is a classifier
    inherited: int = 0  # how many of the labels are that classifier's
    refusals: Sequence[int] = ()  # for each label, a bit for each form that it does not take
    spelling: float | None = None  # only in a head from format 2: the share of its n-grams


class Manifest(NamedTuple):
    vocabulary: VocabularyConfig
    vectors: TableConfig
    model: ModelConfig | None = None
    provenance: Any = None
    format: int = FORMAT
    id: str = ""
    taught: HeadConfig | None = None

    @property
    def rows(self) -> int:
        """The words' rows; then, with a model, one for unknown tokens and the hashed words'."""
        return self.vocabulary.words + (self.model is not None) + self.vocabulary.hashed

    @property
    def labels(self) -> Sequence[str]:
        """Empty unless the bundle is a classifier."""
        return self.model.labels if self.model else ()

    @property
    def callers_least_logit(self) -> float | None:
        """What the caller of an exported model must check. A taught head has already used it."""
        return self.model.least_logit if self.model and not self.taught else None

    def as_json(self) -> str:
        fields = {key: value for key, value in self._asdict().items() if value is not None}
        fields |= {key: fields[key]._asdict() for key in _SECTIONS if key in fields}
        # The id comes first, where an open bundle looks to see whether it was overwritten.
        return json.dumps({"id": self.id} | fields, separators=(",", ":"))


class Unreadable(Exception):
    """Says which key is wrong."""


class TooNew(Exception):
    """Says which version is."""


def _whole(least: int, most: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is int and least <= value <= most


def _between(least: float, most: float) -> Callable[[Any], bool]:
    return lambda value: type(value) is float and least <= value <= most


def _is_kernel(terms: Any) -> bool:
    are_pairs = type(terms) is list and all(type(t) is list and len(t) == 2 for t in terms)
    return are_pairs and 0 < len(terms) <= 4 and all(map(_between(0, 64), sum(terms, [])))


def _list_of(count: int, check: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda values: type(values) is list and len(values) == count and all(map(check, values))


def _are_labels(labels: Any) -> bool:
    is_text = type(labels) is list and all(type(label) is str for label in labels)
    return is_text and len(set(labels)) == len(labels) <= limits.LABELS


_SECTIONS: dict[str, Any] = {
    "vocabulary": VocabularyConfig,
    "vectors": TableConfig,
    "model": ModelConfig,
    "taught": HeadConfig,
}
_CHECKS: dict[str, Callable[[Any], bool]] = {
    "words": _whole(1, limits.WORDS),
    "hashed": _whole(0, 2**16),
    "tokeniser": _whole(1, 2**31),
    "dimensions": _whole(1, limits.DIMENSIONS),
    "precision": _whole(limits.PRECISIONS[0], limits.PRECISIONS[-1]),
    "bound": _whole(1, 2**50),
    "books": _whole(0, limits.CODEBOOKS),
    "bits": _whole(0, 8),
    "kind": lambda kind: type(kind) is str,
    "layers": lambda layers: type(layers) is list and all(type(x) is dict for x in layers),
    "labels": _are_labels,
    "out_of_scope": lambda label: label is None or type(label) is str,
    "language": lambda value: value in ("english", "other", None),
    "threshold": _between(0, 1),
    "least_logit": lambda value: value is None or _between(-1e6, 1e6)(value),
    "multi_label": lambda value: type(value) is bool,
    "anchors": _whole(1, MOST_ANCHORS),
    "buckets": lambda count: _whole(1, 2**15)(count) and count % 128 == 0,
    "kernel": _is_kernel,
    "counts_none": lambda value: type(value) is bool,
    "cues": _are_labels,
    "whole_texts": lambda value: type(value) is bool,
    "bias": _between(0, 1),
    "term_scales": _list_of(2, _between(0, 16)),
    "steps": _list_of(3, _between(2**-20, 1)),
    "matches": _whole(0, MOST_ANCHORS),
    "refusals": lambda masks: type(masks) is list and all(map(_whole(0, 255), masks)),
    "spelling": lambda value: value is None or _between(0, 1)(value),
    "familiar": _between(-1, 1),
    "inverse_temperature": _between(0, 100),
    "rejection_threshold": _between(-1, 2),
    "base": lambda base: base in ("", "softmax", "sigmoid"),
    "inherited": _whole(0, limits.LABELS),
}


def parse(text: str) -> Manifest:
    fields = json.loads(text)
    version = fields["format"]
    if not _whole(1, 2**31)(version):
        raise Unreadable("its format is not a version")
    if version > FORMAT:
        raise TooNew(f"has format {version}, and this wordmote reads format {FORMAT}")
    if version < 3:
        _upgrade(fields)
    sections = {name: _section(name, fields[name]) for name in _SECTIONS if name in fields}
    found = Manifest(
        **sections, provenance=fields.get("provenance"), format=version, id=str(fields["id"])
    )
    if found.model and found.vocabulary.tokeniser > TOKENISER:
        raise TooNew("needs a newer tokeniser")
    if found.vectors.books and not found.vectors.bits:
        raise Unreadable("its codes have no bits")
    if found.vocabulary.hashed and not found.model:
        raise Unreadable("it has hashed words but no model")
    if found.taught and len(found.taught.refusals) > len(found.labels):
        raise Unreadable("its refusals do not fit its labels")
    if found.taught and not found.labels:
        raise Unreadable("it has a taught head but no labels")
    return found


def _upgrade(fields: dict[str, Any]) -> None:
    """Format 2 had other names for two keys, and did not name its sentence encoder's cues."""
    head, model = fields.get("taught", {}), fields.get("model", {})
    for old, new in ("sharpness", "inverse_temperature"), ("floor", "rejection_threshold"):
        if old in head:
            head[new] = head.pop(old)
    if not model.get("labels") or (head and not head.get("base")):
        model["cues"] = ["negation", "opinion"]


def _section(name: str, fields: dict[str, Any]) -> Any:
    known = {key: fields[key] for key in _SECTIONS[name]._fields if key in fields}
    for key, value in known.items():
        if not _CHECKS[key](value):
            raise Unreadable(f"its {name}.{key} can't be {value!r:.40}")
    return _SECTIONS[name](**known)


def scale_shape(name: str, shape: tuple[int, ...]) -> tuple[int, ...]:
    """One scale for each output: an LSTM's matrices have an axis for direction before that."""
    axes = 2 if name.endswith((".input", ".hidden", ".projection")) else 1
    return shape[:axes] + (1,) * (len(shape) - axes)
