"""The training run: choose a model, learn the task, then code the table and write the bundle."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from wordmote import Classifier
from wordmote.bundle.reader import Bundle, StrPath, shipped
from wordmote.learning.examples import Examples, label_set
from wordmote.learning.report import Report as LearnReport
from wordmote.learning.teach import Learned, learn_examples
from wordmote.output import replacing
from wordmote.text import language
from wordmote_export.codes import learn_codes
from wordmote_export.evaluation import Evaluation, evaluate
from wordmote_export.sources import read_vectors

from . import calibration, words
from .dataset import Dataset
from .fitting import Schedule, fit, logits
from .material import check_dev, prepare
from .network import CodedTable, LearnedTable, Model, Network
from .options import KINDS, Options
from .packing import Declaration, packed
from .plan import Plan, listed_words, plans
from .report import Report
from .strangers import Strangers, off_topic

FEWEST_SOURCE_WORDS = 10_000  # which give the vectors' scale
TRIAL_TOKENS = 800_000
LEARN_ROWS = 20_000
# On few held-out rows, losses differ by chance. These nats, in all, favour the safer kinds.
HANDICAP = {"sum": 3.0, "cnn": 0.0, "lstm": 2.0}


def train(
    examples: Examples,
    output: StrPath,
    options: Options,
    dev: Examples | None = None,
    tell: Callable[[str], None] = lambda stage: None,
) -> Report:
    """Write a classifier to `output`, which is untouched until the whole run has succeeded."""
    learned = _learned(examples, options)
    quick = _report(learned, dev)
    is_needed = not (examples.multi_label or options.always_answer) and quick.turns_away
    others = off_topic(examples, learned) if is_needed else []
    with torch.random.fork_rng():
        torch.manual_seed(options.seed)
        data, report = Run(examples, dev, options, others).run(quick, tell)
    with replacing(Path(output)) as file:
        file.write(data)
    return report


def _learned(examples: Examples, options: Options) -> Learned:
    """What `learn` makes of the rows shows their faults, and what is off-topic for them."""
    label_set(examples, options.out_of_scope)
    step = -(-len(examples.texts) // LEARN_ROWS)
    some = {
        name: getattr(examples, name) for name in ("texts", "labels", "scores", "places", "tags")
    }
    sample = replace(examples, notes=[], **{name: x and x[::step] for name, x in some.items()})
    outside = options.out_of_scope if step == 1 else None  # a sample may have no such row
    return learn_examples(sample, None, outside, options.always_answer)


def _report(learned: Learned, dev: Examples | None) -> LearnReport:
    if not dev:
        return learned.report
    found = evaluate(learned, dev.texts, dev.labels)
    return replace(
        learned.report, accuracy=found.accuracy if found.micro_f1 is None else found.micro_f1
    )


class Candidate(NamedTuple):
    """A network with its calibration, and how it then does on the held-out rows."""

    network: Network
    temperature: float
    threshold: float
    least_logit: float | None
    loss: float  # summed over the rows
    accuracy: float


class Run:
    def __init__(
        self, examples: Examples, dev: Examples | None, options: Options, others: Sequence[str] = ()
    ) -> None:
        """With `others`, which are off-topic texts, the bundle learns to turn such text away."""
        self.options = options
        self.random = np.random.default_rng(options.seed)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.label_rows = Counter(label for row in examples.label_lists for label in row)
        self.has_dev = dev is not None
        labels, out_of_scope = label_set(examples, options.out_of_scope)
        if dev:
            check_dev(examples, dev)
        source = options.vectors or shipped("glove.mote")
        provenance = {"vectors": Path(source).name, "rows": len(examples.texts)}
        self.declared = Declaration(
            labels, options.precision, out_of_scope, provenance, examples.multi_label
        )
        kinds = KINDS if options.model == "auto" else (options.model,)
        self.plans = plans(kinds, self.declared, options.max_size, options.codes, options.width)
        count = max(plan.words for plan in self.plans.values())
        source_words, table = read_vectors(source, 2 * count + FEWEST_SOURCE_WORDS)
        listed = listed_words(
            self.plans, self.declared, options.max_size, words.listable(source_words)
        )
        self.declared = replace(
            self.declared, language=language.of_rows(examples.texts, examples.labels)
        )
        hashed = min(plan.hashed for plan in self.plans.values())
        hashed = hashed if options.most_hashed is None else min(hashed, options.most_hashed)
        self.words = words.choose(
            examples.texts, listed, hashed, source_words, table, options.same_words
        )
        if options.vectors is None:
            self.words = words.with_encoders_vectors(self.words)
        self.material = prepare(examples, dev, labels, self.words, self.random)
        self.learning = self.material.data.take(self.material.learning)
        self.judging = self.material.data.take(self.material.judging)
        self.schedule = Schedule.suiting(self.learning, options.epochs, bool(others))
        self.strangers = (
            Strangers(self.learning, others, self.words, self.random) if others else None
        )

    def run(self, quick: LearnReport, tell: Callable[[str], None]) -> tuple[bytes, Report]:
        trials = self._trials(tell)
        losses = {kind: trial.loss for kind, trial in trials.items()}
        kind = min(self.plans, key=lambda kind: losses.get(kind, 0) + HANDICAP[kind])
        tell(f"Training the {kind} model.")
        trained = self.trained(kind, self.schedule, f"training {kind}")
        if trials and trials[kind].loss < trained.loss:  # on few rows, a long run can overfit
            trained = trials[kind]
        tell("Learning codes for its words.")
        coded = self.compressed(trained.network, self.plans[kind])
        data = self.packed(coded)
        after = self._measure(data)
        learns_more = after is not None and not self.has_dev
        if learns_more:
            self._learn_held_out(coded.network)
            data = self.packed(coded)
        accuracies = {kind: trial.accuracy for kind, trial in trials.items()}
        turns_away = self.strangers is not None or self.declared.out_of_scope is not None
        return data, Report(
            kind,
            accuracies,
            trained.accuracy,
            after,
            learns_more,
            self.label_rows,
            turns_away,
            quick,
        )

    def trained(self, kind: str, schedule: Schedule, title: str) -> Candidate:
        plan = self.plans[kind]
        pretrained, adapts = map(torch.from_numpy, (self.words.pretrained, self.words.adapts))
        network = Network(
            LearnedTable(pretrained, adapts, plan.dimensions, schedule.dropout),
            Model(kind, plan.dimensions, plan.width, len(self.declared.labels), schedule.dropout),
        ).to(self.device)
        fit(network, self.learning, schedule, self.random, title, self.strangers)
        return self._judged(network)

    def compressed(self, network: Network, plan: Plan) -> Candidate:
        codes, codebooks = learn_codes(
            self.table(network).numpy(),
            plan.books,
            plan.size,
            weights=self.words.importance**0.75,
            seed=self.options.seed,
            progress=True,
        )
        return self.tuned(network.model, CodedTable(*map(torch.from_numpy, (codes, codebooks))))

    @torch.no_grad()
    def table(self, network: Network) -> torch.Tensor:
        return network.table(torch.arange(len(self.words.adapts), device=self.device)).cpu()

    def tuned(self, model: Model, table: CodedTable) -> Candidate:
        """Let the codewords, and a copy of the model, make up for what coding lost."""
        network = Network(table, deepcopy(model)).to(self.device)
        self._tune(network, self.learning, "tuning")
        return self._judged(network)

    def packed(self, coded: Candidate) -> bytes:
        table, model = coded.network.table, coded.network.model
        assert isinstance(table, CodedTable)
        declared = replace(
            self.declared,
            temperature=coded.temperature,
            threshold=coded.threshold,
            least_logit=coded.least_logit,
        )
        return packed(model, self.words, *table.arrays(), declared, self.options.max_size)

    def _trials(self, tell: Callable[[str], None]) -> dict[str, Candidate]:
        """A short run of each kind, if there is a choice and there are rows to make it on."""
        if len(self.plans) == 1 or not len(self.judging):
            return {}
        tell(f"Trying {', '.join(self.plans)}.")
        affordable = max(TRIAL_TOKENS / self.learning.lengths.sum(), self.schedule.epochs / 8)
        schedule = replace(self.schedule, epochs=min(affordable, self.schedule.epochs / 2))
        return {kind: self.trained(kind, schedule, f"trying {kind}") for kind in self.plans}

    def _learn_held_out(self, network: Network) -> None:
        """Held-out rows come several times over, to catch up with the others."""
        rows = np.concatenate([self.material.learning, *[self.material.judging] * 4])
        self._tune(network, self.material.data.take(rows), "learning the held-out rows")

    def _tune(self, network: Network, data: Dataset, title: str) -> None:
        fit(network, data, self.schedule.for_tuning(data), self.random, title, self.strangers)

    def _judged(self, network: Network) -> Candidate:
        found, rows = logits(network, self.judging), self.judging
        temperature, loss = calibration.temperature(found, rows)
        scaled, threshold, least = found / temperature, 0.0, None
        if rows.multi_label:
            threshold = calibration.label_threshold(scaled, rows)
        elif self.declared.out_of_scope is not None:
            threshold = calibration.taught_threshold(scaled, rows, temperature)
        elif self.strangers:
            least = round(calibration.least_logit(found, rows) / temperature, 4)
        accuracy = calibration.accuracy(scaled, rows, threshold, least)
        return Candidate(network, temperature, threshold, least, loss * len(rows), accuracy)

    def _measure(self, data: bytes) -> Evaluation | None:
        rows = self.material.judging
        if not len(rows):
            return None
        texts = [self.material.texts[row] for row in rows]
        return evaluate(
            Classifier(Bundle(data)), texts, [self.material.labels[row] for row in rows]
        )
