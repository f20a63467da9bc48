"""The training run: choose a model, learn the task, then code the table and write the bundle."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from wordmote import Classifier
from wordmote.bundle.reader import Bundle, StrPath, shipped
from wordmote.learning.examples import Examples, label_set
from wordmote.learning.fit import MOST_ANCHORS
from wordmote.learning.report import Report
from wordmote.learning.teach import Learned, learn_examples
from wordmote.learning.training_set import relabelled, subset, with_own_words
from wordmote.output import replacing
from wordmote.text import language
from wordmote_export.codes import learn_codes
from wordmote_export.sources import read_vectors

from . import words
from .calibration import Calibration, calibrate
from .dataset import Dataset
from .fitting import EarlyStopping, Schedule, fit, logits
from .negatives import Negatives, off_topic
from .network import CodedTable, LearnedTable, Model, Network
from .options import KINDS, Options
from .packing import Declaration, packed
from .plan import Plan, listed_words, plans
from .report import combined, measured
from .splits import check_dev, prepare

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
    notes = len(examples.notes)
    if not options.whole_texts:
        examples, dev = with_own_words(examples), dev and with_own_words(dev)
    examples = relabelled(examples)
    for note in examples.notes[notes:]:
        tell(note)
    learned = _learned(examples, options)
    quick = learned.report
    if dev:
        check_dev(examples, dev)
        quick = replace(quick, accuracy=measured(learned, dev).accuracy, is_too_alike=False)
    is_needed = not (examples.multi_label or options.always_answer) and quick.turns_away
    others = off_topic(examples, learned) if is_needed else []
    # On more rows, `learn` does not number the near copies.
    copies = learned.near_copies if len(examples.texts) <= MOST_ANCHORS else None
    with torch.random.fork_rng():
        torch.manual_seed(options.seed)
        data, report = Run(examples, dev, options, others, copies).run(quick, tell)
    with replacing(Path(output)) as file:
        file.write(data)
    return report


def _learned(examples: Examples, options: Options) -> Learned:
    """What `learn` makes of the rows shows their faults, and what is off-topic for them."""
    label_set(examples, options.out_of_scope)
    step = -(-len(examples.texts) // LEARN_ROWS)
    sample = subset(examples, range(0, len(examples.texts), step))
    outside = options.out_of_scope if step == 1 else None  # a sample may have no such row
    sample = replace(sample, unlabelled=[])  # its emails are cut already, if they are to be
    return learn_examples(sample, None, outside, options.always_answer, whole_texts=True)


class Candidate(NamedTuple):
    network: Network
    calibration: Calibration


class Run:
    def __init__(
        self,
        examples: Examples,
        dev: Examples | None,
        options: Options,
        others: Sequence[str] = (),
        near_copies: Mapping[str, int] | None = None,
    ) -> None:
        """With `others`, which are off-topic texts, the bundle learns to turn such text away."""
        self.options = options
        self.random = np.random.default_rng(options.seed)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.examples, self.dev = examples, dev
        labels, out_of_scope = label_set(examples, options.out_of_scope)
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
        spoken = language.of_rows(examples.texts, examples.labels)
        self.declared = replace(self.declared, language=spoken, whole_texts=options.whole_texts)
        hashed = min(plan.hashed for plan in self.plans.values())
        hashed = hashed if options.most_hashed is None else min(hashed, options.most_hashed)
        self.words = words.choose(
            examples.texts, listed, hashed, source_words, table, options.same_words
        )
        if options.vectors is None:
            self.words = words.with_encoders_vectors(self.words)
        self.splits = prepare(
            examples, dev, labels, self.words, self.random, bool(others), near_copies
        )
        self.training = self.splits.data.take(self.splits.training)
        self.validation = self.splits.data.take(self.splits.validation)
        self.schedule = Schedule.suiting(self.training, options.epochs, bool(others))
        self.negatives = (
            Negatives(self.training, others, self.words, self.random) if others else None
        )

    def run(self, quick: Report, tell: Callable[[str], None]) -> tuple[bytes, Report]:
        trials, notes = self._trials(tell), []
        losses = {kind: trial.calibration.loss for kind, trial in trials.items()}
        kind = min(self.plans, key=lambda kind: losses.get(kind, 0) + HANDICAP[kind])
        if trials:
            tried = ", ".join(
                f"{x} {trial.calibration.accuracy:.1%}" for x, trial in trials.items()
            )
            notes.append(f"Chose the {kind} model after a short trial of each ({tried}).")
        tell(f"Training the {kind} model.")
        trained = self.trained(kind, self.schedule, f"training {kind}")
        if trials and losses[kind] < trained.calibration.loss:  # a long run can overfit
            trained = trials[kind]
        tell("Learning codes for its words.")
        coded = self.compressed(trained.network, self.plans[kind])
        data, found = self.packed(coded), None
        if len(self.validation):
            rows = self.dev or subset(self.examples, self.splits.validation.tolist())
            found = measured(Classifier(Bundle(data)), rows)
        if found and found.accuracy is not None:
            notes.append(
                f"On {len(rows.texts):,} held-out rows: {trained.calibration.accuracy:.1%} before "
                f"compression, {found.accuracy:.1%} after, from the written file."
            )
        if found and not self.dev:
            self._learn_held_out(coded.network)
            data = self.packed(coded)
            notes.append("After that measurement, the bundle learned the held-out rows too.")
        turns_away = self.training.has_none or self.training.multi_label
        return data, combined(self.examples, quick, found, turns_away, notes)

    def trained(self, kind: str, schedule: Schedule, title: str) -> Candidate:
        plan = self.plans[kind]
        pretrained, adapts = map(torch.from_numpy, (self.words.pretrained, self.words.adapts))
        network = Network(
            LearnedTable(pretrained, adapts, plan.dimensions, schedule.dropout),
            Model(kind, plan.dimensions, plan.width, len(self.declared.labels), schedule.dropout),
        ).to(self.device)
        stopping = None
        if len(self.validation):
            stopping = EarlyStopping(network, lambda: self._validated(network).calibration.loss)
        fit(network, self.training, schedule, self.random, title, self.negatives, stopping)
        return self._validated(network)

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
        self._tune(network, self.training, "tuning")
        return self._validated(network)

    def packed(self, coded: Candidate) -> bytes:
        table, model = coded.network.table, coded.network.model
        assert isinstance(table, CodedTable)
        temperature, threshold, least_logit, *_ = coded.calibration
        declared = replace(
            self.declared, temperature=temperature, threshold=threshold, least_logit=least_logit
        )
        return packed(model, self.words, *table.arrays(), declared, self.options.max_size)

    def _trials(self, tell: Callable[[str], None]) -> dict[str, Candidate]:
        """A short run of each kind, if there is a choice and there are rows to make it on."""
        if len(self.plans) == 1 or not len(self.validation):
            return {}
        tell(f"Trying {', '.join(self.plans)}.")
        affordable = max(TRIAL_TOKENS / self.training.lengths.sum(), self.schedule.epochs / 8)
        schedule = replace(self.schedule, epochs=min(affordable, self.schedule.epochs / 2))
        return {kind: self.trained(kind, schedule, f"trying {kind}") for kind in self.plans}

    def _learn_held_out(self, network: Network) -> None:
        """Held-out rows come several times over, to catch up with the others."""
        rows = np.concatenate([self.splits.training, *[self.splits.validation] * 4])
        self._tune(network, self.splits.data.take(rows), "learning the held-out rows")

    def _tune(self, network: Network, data: Dataset, title: str) -> None:
        fit(network, data, self.schedule.for_tuning(data), self.random, title, self.negatives)

    def _validated(self, network: Network) -> Candidate:
        return Candidate(network, calibrate(logits(network, self.validation), self.validation))
