"""What a training run tells its user."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt

from wordmote.learning.report import Report as LearnReport
from wordmote_export.evaluation import Evaluation

FEW_ROWS = 5
WEAK = 0.8  # a label's F1


@dataclass(frozen=True)
class Report:
    """Accuracies are on held-out rows. `after` is None if there were too few to hold any out."""

    kind: str
    trials: dict[str, float]  # accuracy of each kind in the short runs that chose `kind`
    before: float  # in float32, before compression
    after: Evaluation | None  # from a written file, through the device's code
    learned_held_out: bool  # whether the final file then learned from the held-out rows too
    label_rows: Counter[str]
    turns_away: bool
    quick: LearnReport  # of `learn`, on the same rows

    def lines(self) -> list[str]:
        lines = []
        if self.trials:
            tried = ", ".join(f"{kind} {accuracy:.1%}" for kind, accuracy in self.trials.items())
            lines.append(f"Chose the {self.kind} model after a short trial of each ({tried}).")
        if self.after is None:
            lines.append("There were too few rows to hold any out, so the accuracy is unknown.")
        else:
            lines += self._accuracy(self.before, self.after)
        few = [label for label, rows in self.label_rows.items() if rows < FEW_ROWS]
        if few:
            names = ", ".join(f'"{label}"' for label in few[:5]) + ", ..." * (len(few) > 5)
            lines.append(f"Don't trust labels with under {FEW_ROWS} rows ({names}): add more.")
        if not self.turns_away and not self.quick.multi_label:
            lines.append("It gives every text a label, and turns none away as off-topic.")
        return lines + self.quick.doubts()

    def _accuracy(self, before: float, after: Evaluation) -> list[str]:
        measure, figure = (
            ("Accuracy", after.accuracy) if after.micro_f1 is None else ("F1 score", after.micro_f1)
        )
        low, high = _wilson_interval(figure, after.rows)
        lines = [
            f"{measure} on {after.rows:,} held-out rows: {before:.1%} before compression, "
            f"{figure:.1%} after, from the written file.",
            f"Expect {low:.0%} to {high:.0%} on new texts like these.",
        ]
        if (quick := self.quick.accuracy) is not None:
            advice = " Prefer it, unless you need the smallest and fastest file." * (quick > figure)
            lines.append(f"`wordmote learn` gets about {quick:.1%} from these rows.{advice}")
        weak = sorted((f.f1, label) for label, f in after.per_label.items() if f.f1 < WEAK)[:3]
        single = (c for c in reversed(after.confusions) if c.prediction in self.label_rows)
        taken = {c.label: c.prediction for c in single}
        if weak:
            names = (
                label + f" (confused with {taken.get(label)})" * (label in taken)
                for _, label in weak
            )
            lines.append(f"Weakest, so add rows here first: {'; '.join(names)}.")
        if after.out_of_scope_recall is not None:
            lines.append(f"It turned away {after.out_of_scope_recall:.0%} of out-of-scope rows.")
        if self.learned_held_out:
            lines.append("After that measurement, the bundle learned the held-out rows too.")
        return lines


def _wilson_interval(share: float, rows: int) -> tuple[float, float]:
    z = 1.96
    centre = share + z * z / (2 * rows)
    reach = z * sqrt(share * (1 - share) / rows + z * z / (4 * rows * rows))
    return max(centre - reach, 0) / (1 + z * z / rows), (centre + reach) / (1 + z * z / rows)
