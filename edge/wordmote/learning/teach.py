"""`wordmote.learn`: from labelled texts, and perhaps a classifier, to a new bundle."""

from collections.abc import Iterable
from typing import Any

from ..bundle.reader import Bundle, StrPath, shipped
from ..bundle.writer import Parts, serialise
from ..classifier import Classifier, load
from ..encoder import ENGLISH
from ..pipeline import Pipeline
from ..text import language
from ..text.tokens import Tokeniser
from . import afresh, corrections
from .examples import Examples, label_key, make_examples
from .lesson import prepare
from .report import Report, report

# With several labels a row, F1 is best when the probability to reach is about half of it.
LABEL_APPLIES = 0.45


class Learned(Classifier):
    """A classifier that has just been taught. Its `report` is not saved with it."""

    report: Report


def learn(
    texts: Iterable[Any],
    labels: Iterable[Any],
    start: Classifier | StrPath | None = None,
    out_of_scope: str | None = None,
    always_answer: bool = False,
) -> Learned:
    """Teach a classifier from examples. A row's label may be a list of labels.

    With `start`, that classifier is corrected: it is left as it is, and a new one is returned.
    Rows with the label `out_of_scope` are examples of texts that should get no label.
    """
    return learn_examples(make_examples(texts, labels), start, out_of_scope, always_answer)


def learn_examples(
    examples: Examples,
    start: Classifier | StrPath | None = None,
    out_of_scope: str | None = None,
    always_answer: bool = False,
) -> Learned:
    start = start if start is None or isinstance(start, Classifier) else load(start)
    bundle = start.bundle if start else Bundle(shipped(ENGLISH))
    facts = bundle.manifest.model
    assert facts
    multi_label, parts = examples.multi_label or facts.multi_label, Parts.of(bundle)
    if always_answer and facts.least_logit is not None:
        parts.declare(model=(facts := facts._replace(least_logit=None)))
        bundle = Bundle(serialise(parts))
    if out_of_scope is None and facts.out_of_scope is not None:
        named = {label_key(label) for row in examples.label_lists for label in row}
        out_of_scope = facts.out_of_scope if label_key(facts.out_of_scope) in named else None
    lesson = prepare(examples, out_of_scope, facts.labels, multi_label)
    threshold = 0.0 if always_answer and not multi_label else facts.threshold
    if multi_label and not facts.multi_label:
        threshold = LABEL_APPLIES
    # On numpy, the same rows give the same bytes whatever else is installed.
    if start:
        taught = corrections.correct(Classifier(bundle, "numpy"), lesson, threshold, always_answer)
    else:
        firsts = [examples.labels[rows[0]] for rows in lesson.rows]
        facts = facts._replace(language=language.of_rows(lesson.texts, firsts))
        pipeline = Pipeline(bundle, "numpy")
        pipeline.tokeniser = Tokeniser(pipeline.tokeniser.vocabulary, facts.language != "other")
        taught = afresh.learn(pipeline, lesson, always_answer)

    earlier = bundle.manifest.provenance
    parts.tensors |= taught.head.tensors()
    parts.tensors.pop("model.onnx", None)  # it would answer without the head
    provenance = earlier if isinstance(earlier, dict) else {}
    before = provenance.get("taught rows")
    parts.declare(
        model=facts._replace(
            labels=lesson.labels,
            out_of_scope=lesson.out_of_scope or facts.out_of_scope,
            threshold=threshold,
            multi_label=multi_label,
        ),
        taught=taught.head.facts,
        provenance=provenance
        | {"taught rows": len(examples.texts) + (before if type(before) is int else 0)},
    )
    learned = Learned(Bundle(serialise(parts)), min_confidence=start.min_confidence if start else 0)
    turns_away = multi_label or threshold > 0 or taught.head.facts.floor > 0
    turns_away |= facts.least_logit is not None
    learned.report = report(
        lesson, taught.held_out, threshold, taught.judged, turns_away, taught.notes
    )
    return learned
