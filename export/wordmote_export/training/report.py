"""What a training run tells its user."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt

from wordmote_export.evaluation import Evaluation

FEW_ROWS = 5


@dataclass(frozen=True)
class Report:
    """Accuracies are on held-out rows. `after` is None if there were too few to hold any out."""

    kind: str
    trials: dict[str, float]  # accuracy of each kind in the short runs that chose `kind`
    before: float  # in float32, before compression
    after: Evaluation | None  # from a written file, through the device's code
    learned_held_out: bool  # whether the final file then learned from the held-out rows too
    label_rows: Counter[str]

    def lines(self) -> list[str]:
        lines = []
        if self.trials:
            tried = ", ".join(f"{kind} {accuracy:.1%}" for kind, accuracy in self.trials.items())
            lines.append(f"Chose {self.kind}, by held-out loss in short trials ({tried}).")
        if self.after is None:
            lines.append("There were too few rows to hold any out, so the accuracy is unknown.")
        else:
            lines += self._accuracy(self.before, self.after)
        few = [label for label, rows in self.label_rows.items() if rows < FEW_ROWS]
        if few:
            names = ", ".join(f'"{label}"' for label in few[:5]) + ", ..." * (len(few) > 5)
            lines.append(f"Don't trust labels with under {FEW_ROWS} rows ({names}): add more.")
        return lines

    def _accuracy(self, before: float, after: Evaluation) -> list[str]:
        low, high = _wilson_interval(after.accuracy, after.rows)
        lines = [
            f"Accuracy on {after.rows:,} held-out rows: {before:.1%} before compression, "
            f"{after.accuracy:.1%} after, from the written file.",
            f"Trust that within {low:.0%} to {high:.0%}, on texts like these (95% interval).",
        ]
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
