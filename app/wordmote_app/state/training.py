"""Makes a classifier from a training set, and puts the learner's report into everyday words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wordmote import Classifier
from wordmote.learning import examples as given
from wordmote.learning.report import Report
from wordmote.learning.teach import learn_examples
from wordmote_app.state.training_set import Example, Labels, TrainingSet
from wordmote_app.wording import brief, counted, named, percent


class Doubt(NamedTuple):
    rival: Labels  # What the example might be instead.
    why: str


def missing(training_set: TrainingSet) -> str:
    """What has to be added before there can be a classifier, if anything."""
    if training_set.start is None and len(training_set.labels) < 2:
        return "Name at least two labels: the answers that it should choose between."
    return ""


def train(
    training_set: TrainingSet, start: Classifier | None, unlabelled: Sequence[str] = ()
) -> tuple[Classifier | None, Report | None]:
    examples = list(training_set.examples)
    if start is None:  # A label with no text is learned from its name.
        examples += (Example("", (x,)) for x in training_set.labels if not training_set.counts[x])
    if missing(training_set) or not examples:
        return start, None
    several = any(len(e.labels) > 1 for e in examples) or bool(start and start.multi_label)
    outside = None
    if not several and any(not e.labels for e in examples):
        outside = start and start.out_of_scope or given.NONE_OF_THESE
    others = [text for text in unlabelled if text not in training_set.taught]
    # Not `wordmote.learn`, which would take brackets in a person's text for the marks of slots.
    rows = [
        given.Example(
            text,
            labels or [outside] if outside else labels,
            given.Place(None, i),
            entities=list(training_set.entities.get(text, ())),
        )
        for i, (text, labels) in enumerate(examples)
    ]
    classifier = learn_examples(
        replace(given.gather(rows, several), lists=training_set.lists),
        start,
        outside,
        unlabelled=others if others and start is None else None,
    )
    return classifier, classifier.report


def doubts(examples: Sequence[Example], report: Report | None) -> dict[Example, Doubt]:
    """The report's contradictions and suspects, which it gives as places among `examples`."""
    found = {}
    for rows in report.contradictions if report else ():
        same = [examples[row] for row in rows if row < len(examples)]
        for example in same:
            if rivals := {other.labels for other in same} - {example.labels}:
                found[example] = Doubt(min(rivals), f"Also under {named(min(rivals))}")
    for row, _, likely in report.suspects if report else ():
        if row < len(examples):
            found.setdefault(examples[row], Doubt((likely,), f"Looks more like {brief(likely)}"))
    return found


def needs(training_set: TrainingSet, report: Report | None) -> dict[str, str]:
    """Why each label that needs more examples does."""
    if training_set.start is not None:
        return {}
    found = {}
    for label, _, _, rival in report.weak if report and report.accuracy is not None else ():
        found[label] = (
            f"Needs more: mixed up with {brief(rival)}" if rival else "Needs more examples"
        )
    bare = (label for label in training_set.labels if not training_set.counts[label])
    return found | dict.fromkeys(bare, "Needs examples")


def slots(classifier: Classifier | None) -> str:
    """A sentence on the values that it finds, if any."""
    if not (classifier and classifier.tagger and classifier.tagger.schema.slots):
        return ""
    found = (
        brief(x.name, 30) + f" ({x.description})" * (x.description not in (x.name, "free text"))
        for x in classifier.tagger.schema.slots
    )
    return brief(f"It finds these values: {', '.join(found)}.", 300)


def verdict(training_set: TrainingSet, report: Report | None) -> tuple[str, str]:
    """A headline, and a sentence to go under it."""
    count = len(training_set.examples)
    if training_set.start is not None:
        return (
            counted(count, "correction") if count else "No corrections yet",
            "Where an answer is wrong, tap the right label. Texts like it will follow.",
        )
    if wanted := missing(training_set):
        return "Not ready yet", wanted
    if report is None:
        return "Learning…", counted(count, "example")
    if not count:
        return "Ready to try", "It knows only the labels' names. Give each five to ten examples."
    if report.accuracy is None:
        return "Ready to try", report.no_estimate
    figure = percent(report.accuracy)
    return (
        f"An F1 score of {figure}" if report.multi_label else f"About {figure} right",
        f"Expect {report.interval} on new texts like your {counted(count, 'example')}"
        f"{brief(report.shortfall, 80)}.",
    )
