"""The training run: choose a model, learn the task, then code the table and write the bundle."""

import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

import wordmote
from wordmote.bundle import StrPath, shipped
from wordmote.output import check_output, replacing
from wordmote_export.codes import learn_codes
from wordmote_export.evaluation import Evaluation, evaluate
from wordmote_export.examples import Examples
from wordmote_export.sources import read_vectors

from . import calibration, words
from .dataset import OUT_OF_SCOPE
from .fitting import Schedule, fit, logits
from .material import check_dev, label_set, prepare
from .network import CodedTable, LearnedTable, Model, Network
from .options import KINDS, Options
from .packing import Recipe, packed
from .plan import plans
from .report import Report

SOURCE_WORDS = 150_000
TRIAL_TOKENS = 800_000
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
    check_output(Path(output))
    with torch.random.fork_rng():
        torch.manual_seed(options.seed)
        data, report = _Run(examples, dev, options).run(tell)
    with replacing(Path(output)) as file:
        file.write(data)
    return report


class _Run:
    def __init__(self, examples: Examples, dev: Examples | None, options: Options) -> None:
        self.options = options
        self.random = np.random.default_rng(options.seed)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.label_rows = Counter(examples.labels)
        self.has_dev = dev is not None
        labels, out_of_scope = label_set(examples, options.out_of_scope)
        if dev:
            check_dev(examples, dev)
        source = options.vectors or shipped("glove.mote")
        provenance = {"vectors": Path(source).name, "rows": len(examples.texts)}
        self.recipe = Recipe(labels, options.precision, out_of_scope, provenance)
        kinds = KINDS if options.model == "auto" else (options.model,)
        self.plans = plans(kinds, self.recipe, options.max_size, options.codes, options.width)
        count = max(plan.words for plan in self.plans.values())
        source_words, table = read_vectors(source, max(SOURCE_WORDS, count))
        candidates = words.ranked(examples.texts, source_words)
        self.words = words.choose(candidates, count, source_words, table, options.same_words)
        self.material = prepare(examples, dev, labels, self.words, self.random)
        self.learning = self.material.data.take(self.material.learning)
        self.judging = self.material.data.take(self.material.judging)
        self.schedule = Schedule.suiting(self.learning, options.epochs)

    def run(self, tell: Callable[[str], None]) -> tuple[bytes, Report]:
        kind, trials = self._choose_kind()
        tell(f"Training the {kind} model.")
        network = self._trained(kind, self.schedule, f"training {kind}")
        found = self._calibrate(network)
        before = self._accuracy(found) if len(self.judging) else None
        tell("Learning codes for its words.")
        network = self._compress(network)
        self._calibrate(network)
        data = self._pack(network)
        after = self._measure(data)
        learns_more = after is not None and not self.has_dev
        if learns_more:
            self._learn_held_out(network)
            data = self._pack(network)
        return data, Report(kind, trials, before, after, learns_more, self.label_rows)

    def _choose_kind(self) -> tuple[str, dict[str, float]]:
        if len(self.plans) == 1 or not len(self.judging):
            return min(self.plans, key=HANDICAP.__getitem__), {}
        affordable = max(TRIAL_TOKENS / self.learning.lengths.sum(), self.schedule.epochs / 8)
        schedule = replace(self.schedule, epochs=min(affordable, self.schedule.epochs / 2))
        losses, accuracies = {}, {}
        for kind in self.plans:
            found = self._calibrate(self._trained(kind, schedule, f"trying {kind}"))
            loss = calibration.temperature(found, self.judging)[1]
            losses[kind] = loss * len(self.judging) + HANDICAP[kind]
            accuracies[kind] = self._accuracy(found)
        return min(losses, key=losses.__getitem__), accuracies

    def _trained(self, kind: str, schedule: Schedule, title: str) -> Network:
        plan = self.plans[kind]
        pretrained, adapts = map(torch.from_numpy, (self.words.pretrained, self.words.adapts))
        network = Network(
            LearnedTable(pretrained, adapts, plan.dimensions),
            Model(kind, plan.dimensions, plan.width, len(self.recipe.labels)),
        ).to(self.device)
        fit(network, self.learning, schedule, self.random, title)
        return network

    def _compress(self, network: Network) -> Network:
        """Code the learned table, then let the codewords and the model make up for the loss."""
        plan = self.plans[network.model.kind]
        kept = self.words.words[: plan.words]
        self.words = replace(self.words, words=kept)
        with torch.no_grad():
            rows = torch.arange(len(self.words.adapts), device=self.device)
            table = network.table(rows).cpu().numpy()
        weights = self.words.importance**0.75
        codes, codebooks = learn_codes(
            table, plan.books, plan.size, weights=weights, seed=self.options.seed, progress=True
        )
        coded = CodedTable(torch.from_numpy(codes), torch.from_numpy(codebooks))
        network = Network(coded, network.model).to(self.device)
        fit(network, self.learning, self.schedule.for_tuning(), self.random, "tuning")
        return network

    def _learn_held_out(self, network: Network) -> None:
        """Held-out rows come several times over, to catch up with the others."""
        rows = np.concatenate([self.material.learning, *[self.material.judging] * 4])
        data = self.material.data.take(rows)
        fit(network, data, self.schedule.for_tuning(), self.random, "learning the held-out rows")

    def _calibrate(self, network: Network) -> Tensor:
        """Fit the recipe's temperature and threshold, and return the held-out logits."""
        found = logits(network, self.judging)
        temperature = calibration.temperature(found, self.judging)[0]
        self.recipe = replace(self.recipe, temperature=temperature)
        if self.recipe.out_of_scope is not None:
            threshold = calibration.threshold(found / temperature, self.judging)
            self.recipe = replace(self.recipe, threshold=threshold)
        return found

    def _accuracy(self, found: Tensor) -> float:
        confidence, answers = torch.softmax(found / self.recipe.temperature, 1).max(1)
        answers[confidence < self.recipe.threshold] = OUT_OF_SCOPE
        return float(np.mean(answers.numpy() == self.judging.labels))

    def _pack(self, network: Network) -> bytes:
        assert isinstance(network.table, CodedTable)
        codes, codebooks = network.table.arrays()
        size = self.options.max_size
        return packed(network.model, self.words, codes, codebooks, self.recipe, size)

    def _measure(self, data: bytes) -> Evaluation | None:
        rows = self.material.judging
        if not len(rows):
            return None
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "trained.mote")
            path.write_bytes(data)
            texts = [self.material.texts[row] for row in rows]
            return evaluate(wordmote.load(path), texts, [self.material.labels[row] for row in rows])
