"""Slots, built-in values and false actions, beside CRFsuite and hassil.

    python -m benchmarks.commands --data FOLDER [--dev] [PART ...]

With --dev, no test split and no held-out command set is scored.
"""

import argparse
import json
import random
import re
import tempfile
import time
import tomllib
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import wordmote
from benchmarks import parts
from benchmarks.datasets import cells
from wordmote.commands import values
from wordmote.commands.markup import unmarked
from wordmote.learning.teach import learn_examples
from wordmote.prediction import Entity
from wordmote.tables.labelled import read_examples
from wordmote.tables.templates import sample

SETS = Path(__file__).with_name("command_sets")
NOW = datetime(2022, 3, 15, 9)
HERE = "the speaker's room"  # which some templates need, and no sentence says
SLOTS = ["snips/train-10", "snips/train-70", "xsid-en-slots/train", "xsid-de-slots/train"]
Rows = list[list[str]]  # each a label and a marked text
Spans = set[tuple[str, int, int]]


def slots(data: Path, dev: bool) -> None:
    """Exact-span F1, given the intent."""
    for name in SLOTS:
        train, folder = cells(data, name), name.partition("/")[0]
        random.Random(0).shuffle(train)
        if dev and folder != "snips":
            splits = [
                (train[:at] + train[at + 100 :], train[at : at + 100]) for at in (0, 100, 200)
            ]
        else:
            splits = [(train, cells(data, f"{folder}/{'dev' if dev else 'test'}"))]
        peers = {"wordmote": _wordmote_spans} | ({} if dev else {"CRFsuite": _tuned_crfsuite})
        found = (
            f"{who} {fmean(_f1(spans(train, test), test) for train, test in splits):.1f}"
            for who, spans in peers.items()
        )
        print(name, *found, sep=", ", flush=True)


def _wordmote_spans(train: Rows, test: Rows) -> list[Spans]:
    learned = _learn(train, always_answer=True)
    return [
        _spans(learned.classify(unmarked(text)[0], labels=[label]).entities)
        if label in learned.labels
        else set()
        for label, text in test
    ]


def _tuned_crfsuite(train: Rows, test: Rows) -> list[Spans]:
    """Its two penalties are chosen on a quarter of the training rows."""
    held, rest = train[: len(train) // 4], train[len(train) // 4 :]
    choices = product((0, 0.01, 0.1), (0.001, 0.01, 0.1))
    return _crfsuite(train, test, *max(choices, key=lambda c: _f1(_crfsuite(rest, held, *c), held)))


def _crfsuite(train: Rows, test: Rows, c1: float, c2: float) -> list[Spans]:
    """With the features of Rasa's CRFEntityExtractor, and the intent."""
    import pycrfsuite

    def read(label: str, marked: str) -> tuple[list[re.Match[str]], list[list[str]], list[str]]:
        text, entities = unmarked(marked)
        words, features, tags = list(re.finditer(r"\w+|\S", text)), [], []
        for i, word in enumerate(words):
            low = word[0].lower()
            own = [label, f"digit {low.isdigit()}", f"first {i == 0}", f"last {word is words[-1]}"]
            own += [f"<{low[:n]}" for n in (2, 5)] + [f"{low[-n:]}>" for n in (2, 3, 5)]
            for j in range(max(i - 1, 0), min(i + 2, len(words))):
                near = words[j][0]
                own += [f"{j - i} {near.lower()}", f"{j - i} {near.istitle()} {near.isupper()}"]
            features.append(own)
            inside = (e for e in entities if e.start <= word.start() < e.end)
            tags.append(next(("IB"[e.start == word.start()] + e.name for e in inside), "O"))
        return words, features, tags

    trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    trainer.set_params(
        {"c1": c1, "c2": c2, "max_iterations": 50, "feature.possible_transitions": 1}
    )
    for row in train:
        trainer.append(*read(*row)[1:])
    with tempfile.NamedTemporaryFile() as file:
        trainer.train(file.name)
        tagger.open(file.name)
    found = []
    for words, features, _ in (read(*row) for row in test):
        spans, before = list[tuple[str, int, int]](), "O"
        for word, tag in zip(words, tagger.tag(features), strict=True):
            if tag != "O":
                goes_on = tag[0] == "I" and before[1:] == tag[1:]
                spans.append((tag[1:], spans.pop()[1] if goes_on else word.start(), word.end()))
            before = tag
        found.append(set(spans))
    return found


def _spans(entities: list[Entity]) -> Spans:
    return {(entity.name, entity.start, entity.end) for entity in entities}


def _f1(found: list[Spans], rows: Rows) -> float:
    truth = [_spans(unmarked(text)[1]) for _, text in rows]
    return 200 * sum(map(len, map(set.intersection, found, truth))) / sum(map(len, found + truth))


def built_in(data: Path, _: bool) -> None:
    rows = cells(data, "slot-values/dev")
    found = [(values.resolve(kind, text, NOW), value) for kind, text, value in rows]
    right, kept = sum(str(a) == b for a, b in found), sum(a is None for a, _ in found)
    print(f"slot-values: of {len(rows)}, {right} right, and {kept} keep their words")


def actions(_: Path, dev: bool) -> None:
    for name in ["home", "farm"] + ["boat"] * (not dev):
        commands = _commands(name)
        rows = _rows(commands["rows"])
        learned = _learn(rows)

        def parse(text: str, learned: wordmote.Classifier = learned) -> list[Answer]:
            return [(p.label, p.slots) for p in learned.parse(text, now=NOW) if p.label]

        for who, answer in {"wordmote": parse, "hassil": _hassil(rows)}.items():
            shares = (f"{k} {sum(x)}/{len(x)}" for k, x in score(commands, answer).items())
            print(f"{name}, {who}", *shares, sep=", ", flush=True)
        wrong = untaught_opposites(commands)
        print(f"{name}, taken for its opposite when only that is taught: {sum(wrong)}/{len(wrong)}")


def untaught_opposites(commands: dict[str, Any]) -> list[bool]:
    pairs, found = [pair.split("/") for pair in commands["opposites"].split("|")], []
    for side in 0, 1:
        opposite = {pair[side]: pair[1 - side] for pair in pairs}
        learned = _learn([row for row in _rows(commands["rows"]) if row[0] not in opposite])
        found += [
            learned.classify(unmarked(text)[0]).label == opposite[label]
            for label, text in _rows(commands["plain"]) + _rows(commands["rows"])
            if label in opposite
        ]
    return found


def few_rows(*_: object) -> None:
    """Some labels of each dev set, with four or five rows each. The others are to be ignored."""
    right, ignored = list[bool](), list[bool]()
    for name, seed in product(("home", "farm"), range(10)):
        commands, chance = _commands(name), random.Random(seed)
        pairs = [pair.split("/") for pair in commands["opposites"].split("|")]
        others = [x for x in commands["rows"] if not any(x in pair for pair in pairs)]
        labels = sum(chance.sample(pairs, 1 + seed % 2), []) + chance.sample(others, 2)
        rows = [
            [label, text]
            for label in labels
            for text in chance.sample(commands["rows"][label].split("|"), 4 + seed % 2)
        ]
        learned = _learn(rows)
        for label, text in _rows(commands["plain"]) + _rows(commands["rows"]):
            if [label, text] not in rows:
                found = learned.classify(unmarked(text)[0]).label
                right += [found == label] * (label in labels)
                ignored += [found is None] * (label not in labels)
    print(f"few rows: {fmean(right):.1%} right, and {fmean(ignored):.1%} of the others ignored")


Answer = tuple[str, dict[str, Any]]


def score(commands: dict[str, Any], answer: Callable[[str], list[Answer]]) -> dict[str, list[bool]]:
    found = {
        f"{kind} turned away": [not answer(text) for text in commands[kind].split("|")]
        for kind in ("negated", "questions", "chatter", "others")
    }
    found = defaultdict(list, found)
    pairs = [set(pair.split("/")) for pair in commands["opposites"].split("|")]
    for kind in "plain", "confusing", "swaying", "one":
        for label, marked in _rows(commands[kind]):
            text, entities = unmarked(marked)
            given = [(name, {k: str(v) for k, v in x.items()}) for name, x in answer(text)]
            found[f"{kind} right"].append([name for name, _ in given] == [label])
            found["opposite"].append(any({label, name} in pairs for name, _ in given))
            if kind in ("plain", "swaying"):
                wanted = {entity.name: entity.value or entity.text for entity in entities}
                found[f"{kind} with all values"].append(given == [(label, wanted)])
    for labels, text in _rows(commands["two"]):
        found["two right"].append([label for label, _ in answer(text)] == labels.split("+"))
    return found


def _hassil(rows: Rows) -> Callable[[str], list[Answer]]:
    """Each row is a template, with optional articles, courtesies skipped, and wildcard slots.

    Its values go through wordmote's built-in kinds, as a user's own code would have to.
    """
    import hassil

    sentences, said = defaultdict(list), defaultdict(list)
    for label, marked in rows:
        template = re.sub(r"\[.*?\]\((\w+)\)", r"{\1}", marked)
        sentences[label].append(re.sub(r"\b(the|my|a) ", "[the|my|a] ", template))
        for entity in unmarked(marked)[1]:
            said[entity.name].append(entity.text)
    kinds = {name: values.kind_of(name, texts) for name, texts in said.items()}
    intents = hassil.Intents.from_dict(
        {
            "language": "en",
            "intents": {label: {"data": [{"sentences": x}]} for label, x in sentences.items()},
            "lists": {name: {"wildcard": True} for name in said},
            "skip_words": ["please", "can you", "could you", "would you", "now", "for me"],
        }
    )

    def value(name: str, text: str) -> Any:
        return (kind := kinds[name]) and values.resolve(kind, text, NOW) or text

    def answer(text: str) -> list[Answer]:
        if not (found := hassil.recognize_best(text, intents)):
            return []
        return [
            (found.intent.name, {n: value(n, e.text.strip()) for n, e in found.entities.items()})
        ]

    return answer


def templates(_: Path, dev: bool) -> None:
    """New sentences from the templates that were learned, against hassil's reading of them."""
    import hassil
    import home_assistant_intents
    import yaml

    custom, house = (
        yaml.safe_load((SETS / x).read_bytes()) for x in ("sentences.yaml", "house.yaml")
    )
    built_in: dict[str, Any] = dict(home_assistant_intents.get_intents("en") or {})
    built_in["lists"] |= house["lists"]
    for name, document in ("custom", custom), ("Home Assistant's own", built_in):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "all.yaml")).write_text(json.dumps(document), "utf-8")
            learned = learn_examples(examples := read_examples(path))
        intents, same = hassil.Intents.from_dict(document), []
        drawn = {
            row.text for seed in (1, 2) for row in sample({name: document}, [], seed + 2 * dev)[0]
        }
        for text in random.Random(0).sample(sorted(drawn - set(examples.texts)), 500):
            readings = [
                (x.intent.name, {n: e.value for n, e in x.entities.items() if e.value != HERE})
                for x in hassil.recognize_all(text, intents, intent_context={"area": HERE})
            ]
            if readings:
                found = [(p.label or "", p.slots) for p in learned.parse(text)]
                same.append(found in list(map(_alone, readings)))
        print(f"templates, {name}: {sum(same)} of {len(same)} new sentences read alike", flush=True)


def _alone(answer: Answer) -> list[Answer]:
    """hassil keeps the space after a wildcard."""
    return [(answer[0], {k: v.strip() if isinstance(v, str) else v for k, v in answer[1].items()})]


def speed(data: Path, _: bool) -> None:
    """In processor time. The two classifiers have the same rows, with and without their marks."""
    rows = cells(data, "snips/train-70") + cells(data, "snips/train-10")[:10]
    start = time.process_time()
    marked = _learn(rows)
    print(f"learning 500 rows: {time.process_time() - start:.1f} s, {marked.bundle.size:,} bytes")
    plain = _learn([[label, unmarked(text)[0]] for label, text in rows])
    texts = [unmarked(text)[0] for _, text in cells(data, "snips/dev")]
    runs = sorted(
        (_one_call([plain, marked], texts) for _ in range(7)), key=lambda run: run[1] / run[0]
    )
    without, with_slots = runs[len(runs) // 2]
    print(
        f"one call: {without:.0f} µs, and with slots {with_slots:.0f} ({with_slots / without:.2f})"
    )


def _one_call(learned: list[wordmote.Classifier], texts: list[str]) -> list[float]:
    """Microseconds a text in each, in turns, straight after loading."""
    loaded, seconds = [wordmote.Classifier(x.bundle) for x in learned], [0.0] * len(learned)
    for at, i in product(range(0, len(texts), 50), range(len(learned))):
        start = time.process_time()
        for text in texts[at : at + 50]:
            loaded[i].classify(text).slots  # noqa: B018
        seconds[i] += time.process_time() - start
    return [1e6 * x / len(texts) for x in seconds]


def _commands(name: str) -> dict[str, Any]:
    return tomllib.loads((SETS / f"{name}.toml").read_text("utf-8"))


def _rows(texts: dict[str, str]) -> Rows:
    return [[label, text] for label, joined in texts.items() for text in joined.split("|")]


def _learn(rows: Rows, always_answer: bool = False) -> wordmote.Classifier:
    labels, texts = zip(*rows, strict=True)
    return wordmote.learn(texts, labels, always_answer=always_answer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="score only what settings are chosen on")
    args, chosen = parts.parse(parser, [slots, built_in, actions, few_rows, templates, speed])
    for part in chosen:
        part(args.data, args.dev)


if __name__ == "__main__":
    main()
