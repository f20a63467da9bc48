"""What a training run tells its user: the report that `learn` gives, measured on a written file."""

from collections import Counter
from dataclasses import replace

import numpy as np

from wordmote import Classifier
from wordmote.learning.examples import Examples, label_key
from wordmote.learning.report import LabelReport, Report, report
from wordmote.learning.training_set import prepare
from wordmote.learning.validation import Validation

FEW_ROWS = 5


def measured(classifier: Classifier, examples: Examples) -> Report:
    """The report on rows that the classifier has not learned."""
    config, outside = classifier.bundle.manifest.model, classifier.out_of_scope
    assert config
    if outside and label_key(outside) not in map(label_key, set(examples.labels)):
        outside = None
    rows = prepare(examples, outside, classifier.labels, classifier.multi_label)
    scores = classifier.answer([examples.texts[same[0]] for same in rows.rows]).scores
    if not rows.multi_label:
        scores = np.column_stack([scores, 1 - scores.sum(1)])
    every = np.ones(len(scores), np.bool_)
    turns_away = rows.multi_label or config.least_logit is not None
    return report(rows, Validation(scores, config.threshold, every, every, every), turns_away, [])


def combined(
    examples: Examples, quick: Report, found: Report | None, turns_away: bool, notes: list[str]
) -> Report:
    """The figures that were `found`, and the rows that `learn` doubts in its `quick` report."""
    counts = Counter(label for row in examples.label_lists for label in row)
    labels = [x for x in (found.labels if found else ()) if x.label in counts]
    validated = {x.label for x in labels}
    labels += (LabelReport(label, 0, None, None) for label in counts if label not in validated)
    accuracy = found.accuracy if found and not quick.is_too_alike else None
    if accuracy is not None and quick.accuracy is not None:
        advice = " Prefer it, unless you need the smallest and fastest file."
        advice *= quick.accuracy > accuracy
        notes.append(f"`wordmote learn` gets about {quick.accuracy:.1%} from these rows.{advice}")
    if few := [label for label, rows in counts.items() if rows < FEW_ROWS]:
        names = ", ".join(f'"{label}"' for label in few[:5]) + ", ..." * (len(few) > 5)
        notes.append(f"Don't trust labels with under {FEW_ROWS} rows ({names}): add more.")
    if not turns_away:
        notes.append("It gives every text a label, and turns none away as off-topic.")
    return replace(
        quick,
        rows=len(examples.texts),
        accuracy=accuracy,
        validated=found.validated if found else 0,
        labels=[x._replace(rows=counts[x.label]) for x in labels],
        turns_away=turns_away,
        notes=notes,
    )
