"""`wordmote.learn`: from labelled texts, and perhaps a classifier, to a new bundle."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..bundle.manifest import MOST_ANCHORS
from ..bundle.reader import Bundle, StrPath, shipped
from ..bundle.writer import Parts, serialise
from ..classifier import Classifier, load
from ..encoder import ENGLISH, Encoder
from ..errors import InputError
from ..heads.kernel import Head
from ..heads.slots import Tagger
from ..text import language, masking
from ..text.batches import batches
from ..text.messages import own_words
from ..text.terms import fingerprint
from ..text.tokens import Tokeniser
from .actions import with_forms_of
from .corrections import correct
from .examples import Examples, label_key, make_examples
from .fit import fit
from .report import Report, report
from .slots import SlotRows, declared
from .training_set import TrainingSet, prepare, relabelled, with_own_words

MOST_UNLABELLED = 6000


class Learned(Classifier):
    """A classifier that has just been taught. Its `report` is not saved with it."""

    report: Report
    near_copies: dict[str, int]  # the texts that were validated together have one number


def learn(
    texts: Iterable[Any],
    labels: Iterable[Any],
    start: Classifier | StrPath | None = None,
    out_of_scope: object = None,
    always_answer: bool = False,
    *,
    unlabelled: Iterable[Any] | None = None,
    lists: Mapping[str, Any] | None = None,
    whole_texts: bool = False,
) -> Learned:
    """Teach a classifier from examples. A row's label may be a list of labels.

    With `start`, that classifier is corrected: it is left as it is, and a new one is returned.
    Rows with the label `out_of_scope` are examples of texts that should get no label.
    `unlabelled` texts show what else it will be given, so that it turns more of that away.
    A text may mark its slots, as in "[kitchen](room) light on". `lists` has some slots' values:
    for each, a list of them, or a dictionary from each value to its synonyms.
    Of an email, only the writer's own words are read, now and later, unless `whole_texts`.
    """
    examples = make_examples(texts, labels)
    if lists:
        examples = replace(examples, lists=declared(lists, examples, start is not None))
    return learn_examples(examples, start, out_of_scope, always_answer, unlabelled, whole_texts)


def learn_examples(
    examples: Examples,
    start: Classifier | StrPath | None = None,
    out_of_scope: object = None,
    always_answer: bool = False,
    unlabelled: Iterable[Any] | None = None,
    whole_texts: bool = False,
) -> Learned:
    if start is not None and not isinstance(start, Classifier):
        start = load(start)
    whole_texts = whole_texts or bool(start and start.whole_texts)
    examples = relabelled(examples if whole_texts else with_own_words(examples))
    if start is None:
        inbox = _sample(whole_texts, examples.unlabelled, () if unlabelled is None else unlabelled)
        return _new(examples, out_of_scope, always_answer, inbox, whole_texts)
    if unlabelled is not None:
        raise InputError("Corrections can't use unlabelled texts. Learn again from all the rows.")
    return _corrected(start, examples, out_of_scope, always_answer, whole_texts)


def _new(
    examples: Examples, out_of_scope: object, always_answer: bool, inbox: list[str], whole: bool
) -> Learned:
    # On numpy, the same rows give the same bytes whatever else is installed.
    encoder = Encoder(Bundle(shipped(ENGLISH)), "numpy")
    rows = prepare(examples, out_of_scope, (), examples.multi_label)
    spoken = language.of_rows(rows.texts, [examples.labels[same[0]] for same in rows.rows])
    encoder.tokeniser = Tokeniser(encoder.tokeniser.vocabulary, spoken != "other")
    slots = SlotRows.of(rows)
    head, validation, missed, covers_all, copies = fit(encoder, rows, inbox, always_answer, slots)
    tagger = slots.tagger(encoder) if slots else None
    changes: Any = {"threshold": validation.threshold, "language": spoken, "whole_texts": whole}
    learned = _written(_matching(head, rows, missed), tagger, rows, **changes)
    rejects, notes = not rows.multi_label and head.config.rejection_threshold > 0, []
    if slots:
        notes.append(slots.summary())
    if covers_all:
        notes.append("These labels seem to cover any text, so no text is turned away as off-topic.")
    if len(inbox) > len(examples.unlabelled) and not rejects:
        notes.append("The unlabelled texts were not used: they only help to turn text away.")
    learned.near_copies = {
        rows.examples.texts[row]: number
        for same, number in zip(rows.rows, copies.tolist(), strict=True)
        for row in same
    }
    learned.report = report(rows, validation, rejects or rows.multi_label, notes)
    return learned


def _corrected(
    start: Classifier, examples: Examples, out_of_scope: object, always_answer: bool, whole: bool
) -> Learned:
    bundle, config = start.bundle, start.bundle.manifest.model
    assert config
    if always_answer and config.least_logit is not None:
        parts = Parts.of(bundle)
        parts.declare(model=(config := config._replace(least_logit=None)))
        bundle = Bundle(serialise(parts))
    if out_of_scope is None and config.out_of_scope is not None:
        named = {label_key(label) for row in examples.label_lists for label in row}
        out_of_scope = config.out_of_scope if label_key(config.out_of_scope) in named else None
    rows = prepare(examples, out_of_scope, config.labels, examples.multi_label or start.multi_label)
    threshold = 0.0 if always_answer and not rows.multi_label else config.threshold
    if rows.multi_label and not start.multi_label:
        threshold = 0.45
    slots = SlotRows.of(rows, start.tagger)
    taught = slots.with_frames(rows) if slots else rows
    head = correct(Classifier(bundle, "numpy"), taught, always_answer)
    head = with_forms_of(head, rows, always_answer)
    tagger = slots.tagger(head.featuriser.encoder) if slots else None
    head = _matching(head, rows, np.ones(len(rows.texts), np.bool_))
    learned = _written(
        head, tagger, rows, start.min_confidence, threshold=threshold, whole_texts=whole
    )
    turns_away = threshold > 0 or head.config.rejection_threshold > 0
    notes = [slots.summary()] if slots else []
    if head.config.spelling is not None:
        notes.append(
            "The rows that wordmote 0.2 taught this bundle can be read out of it. Learn it again "
            "from its rows before you share it."
        )
    learned.report = report(rows, None, turns_away or config.least_logit is not None, notes)
    return learned


def _matching(head: Head, rows: TrainingSet, chosen: NDArray[np.bool_]) -> Head:
    """With fingerprints for the `chosen` texts, unless their rows disagree."""
    found: dict[int, set[tuple[int, ...]]] = {}
    examples = rows.examples
    for i in np.flatnonzero(chosen).tolist():
        columns = tuple(np.flatnonzero(rows.targets[i]).tolist())
        agree = len({examples.labels[row] for row in rows.rows[i]}) == 1
        for row in rows.rows[i]:
            found.setdefault(fingerprint(examples.texts[row]), set()).update([columns] * agree)
    matches = {key: columns for key, columns in head.matches.items() if key not in found}
    matches |= {key: list(given.pop()) for key, given in found.items() if len(given) == 1}
    limits.check("rows that one bundle is corrected with", len(matches), MOST_ANCHORS)
    return head.matching(matches)


def _written(
    head: Head, tagger: Tagger | None, rows: TrainingSet, min_confidence: float = 0, **changes: Any
) -> Learned:
    """The bundle that the head reads, with the head. `changes` are to its model's config."""
    parts = Parts.of(head.featuriser.encoder.bundle)
    config, provenance = parts.manifest.model, parts.manifest.provenance
    assert config
    parts.tensors |= head.tensors() | (tagger.tensors() if tagger else {})
    parts.tensors.pop("model.onnx", None)  # it would answer without the head
    provenance = provenance if isinstance(provenance, dict) else {}
    earlier = provenance.get("taught rows")
    count = len(rows.examples.texts) + (earlier if type(earlier) is int else 0)
    config = config._replace(
        labels=rows.labels,
        out_of_scope=rows.out_of_scope or config.out_of_scope,
        multi_label=rows.multi_label,
        # A trained model's threshold, or one for several labels, is on the labels' shares alone.
        counts_none=not changes["threshold"] or any(head.config.refusals),
        **changes,
    )
    parts.declare(model=config, taught=head.config, provenance=provenance | {"taught rows": count})
    return Learned(Bundle(serialise(parts)), min_confidence=min_confidence)


def _sample(whole: bool, *sources: Iterable[Any]) -> list[str]:
    """Distinct texts, masked. Their hashes choose them, so their order changes nothing."""
    kept: list[str] = []
    for batch in chain.from_iterable(map(batches, sources)):
        read = batch if whole else own_words(batch)
        usable = (text for text in read if 0 < len(text.strip()) <= limits.TEXT_CHARACTERS)
        new = set(map(masking.fully_masked, usable))
        kept = sorted(new.union(kept), key=lambda x: (crc32(x.encode(errors="replace")), x))
        del kept[MOST_UNLABELLED:]
    return kept
