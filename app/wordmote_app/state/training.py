"""Makes a classifier from a training set, and says in everyday words how good it is."""

from dataclasses import dataclass, field
from typing import NamedTuple

import wordmote
from wordmote import Classifier
from wordmote_app.state.training_set import Example, Labels, TrainingSet
from wordmote_app.wording import brief, counted, named, percent

OUT_OF_SCOPE = "none of these"
FEW_EXAMPLES = 5
WEAK = 0.7
ROUGH = 100  # With fewer examples, an accuracy can be out by ten points.


class Standing(NamedTuple):
    accuracy: float | None = None
    confused_with: str | None = None


class Doubt(NamedTuple):
    rival: Labels  # What the example might be instead.
    why: str


@dataclass(frozen=True)
class Review:
    """What learning found out, by testing each example as if it had not been taught."""

    accuracy: float | None = None
    standings: dict[str, Standing] = field(default_factory=dict)
    doubts: dict[Example, Doubt] = field(default_factory=dict)


def missing(training_set: TrainingSet) -> str:
    """What has to be added before there can be a classifier, if anything."""
    if training_set.start is not None:
        return ""
    if len(training_set.counts) > max(
        20, 0.8 * len(training_set.examples)
    ):  # `learn` takes these for ids.
        return "With so many labels, each needs at least two examples."
    if len(training_set.counts) >= 2:
        return ""
    if len(training_set.labels) < 2:
        return "Name at least two labels: the answers that it should choose between."
    return "Give at least two labels some examples. Five to ten each is a good start."


def train(training_set: TrainingSet, start: Classifier | None) -> tuple[Classifier | None, Review]:
    examples = training_set.examples
    if missing(training_set) or not examples:
        return start, Review()
    several = any(len(e.labels) > 1 for e in examples) or bool(start and start.multi_label)
    outside = None
    if not several and any(not e.labels for e in examples):
        outside = start and start.out_of_scope or OUT_OF_SCOPE
    classifier = wordmote.learn(
        [e.text for e in examples],
        [list(e.labels) if several else (*e.labels, outside)[0] for e in examples],
        start=start,
        out_of_scope=outside,
    )
    report, doubts = classifier.report, {}
    for rows in report.contradictions:
        for row in rows:
            rivals = {examples[other].labels for other in rows} - {examples[row].labels}
            if rivals:
                doubts[examples[row]] = Doubt(min(rivals), f"Also under {named(min(rivals))}")
    # A correction is meant to differ from what was expected.
    for suspect in () if start else report.suspects:
        rival = () if suspect.likely == outside else (suspect.likely,)
        doubts.setdefault(examples[suspect.row], Doubt(rival, f"Looks more like {named(rival)}"))
    standings = {x.label: Standing(x.accuracy, x.confused_with) for x in report.labels}
    return classifier, Review(report.accuracy, standings, doubts)


def need(label: str, training_set: TrainingSet, review: Review) -> str:
    """Why a label needs more examples, if it does."""
    count, standing = training_set.counts[label], review.standings.get(label, Standing())
    if training_set.start is not None:
        return ""
    if count < FEW_EXAMPLES:
        return "Needs more examples" if count else "Needs examples"
    if standing.accuracy is not None and standing.accuracy < WEAK:
        mixed = standing.confused_with
        return f"Needs more: mixed up with {brief(mixed)}" if mixed else "Needs more examples"
    return ""


def verdict(training_set: TrainingSet, review: Review) -> tuple[str, str]:
    """A headline, and a sentence to go under it."""
    count = len(training_set.examples)
    if training_set.start is not None:
        return (
            counted(count, "correction") if count else "No corrections yet",
            "Where an answer is wrong, tap the right label. Texts like it will follow.",
        )
    if wanted := missing(training_set):
        return "Not ready yet", wanted
    if review.accuracy is None:
        return "Ready to try", f"{counted(count, 'example')} are too few to tell how good it is."
    method = f"From trying each of your {count:,} examples as if it were new."
    if count < ROUGH:
        method += " With so few, that is a rough guide."
    return f"{percent(review.accuracy)} right", method
