"""The strongest searches that we know for a learned bundle's rows, given only the bundle."""

import random
import string
from functools import cache

import numpy as np

from wordmote.encoder import english, unit
from wordmote.text import lexicon

LETTERS = string.ascii_lowercase + string.digits + " "


def column(classifier, label):
    return classifier.labels.index(label)


def from_ngrams(classifier, label, length=70, beam=60):
    """Chains the character n-grams that weigh most for a label, as format 2 hashed them."""
    weights = classifier.head.term_weights[:, column(classifier, label)]

    usual = np.median(np.abs(weights[np.abs(weights) > np.abs(weights).max() / 8]))

    @cache
    def weight(gram):
        h = 0
        for byte in gram.encode():
            h = (h ^ byte) * 0x9E3779B1 % 2**32
            h ^= h >> 15
        h = h * 0x85EBCA6B % 2**32
        return weights[(h >> 8) % len(weights)] * (1 if h >> 31 else -1)

    def gain(text):
        """A gram counts once, and one with a weight like noise costs."""
        new = [text[-n:] for n in (3, 4, 5) if len(text) >= n]
        found = [min(weight(gram), usual) for gram in new if text[-5:] not in text[:-1]]
        return sum(found) / len(new) - 0.6 * usual

    found, best = [(0, f" {a}{b}") for a in LETTERS for b in LETTERS], (0, "")
    for _ in range(length):
        longer = ((score + gain(text + c), text + c) for score, text in found for c in LETTERS)
        found = sorted(longer, reverse=True)[:beam]
        best = max(best, found[0])
    return best[1]


def anchors_of(classifier, label, count):
    """The stored embeddings that weigh most for a label."""
    head = classifier.head
    order = np.argsort(-head.weights[:, column(classifier, label)])[:count]
    return unit(head.anchors[order, : english().model.outputs])


def embed(candidates):
    return english().encode([" ".join(words) for words in candidates])


@cache
def dictionary():
    words = [w for w in english().tokeniser.vocabulary if w.isascii() and w.isalpha()]
    levels = np.array([lexicon.level(lexicon.entry(word.encode())) for word in words])
    return words, levels, english().encode(words)


def moves(words):
    """Every way of moving a run of up to three words."""
    for start in range(len(words)):
        for stop in range(start + 1, min(start + 3, len(words)) + 1):
            rest = words[:start] + words[stop:]
            yield from (rest[:at] + words[start:stop] + rest[at:] for at in range(len(rest) + 1))


def from_embedding(anchor, rounds=18):
    """Adds, swaps, drops and moves words for as long as the text's embedding comes nearer."""
    words, levels, vectors = dictionary()
    common, cost = np.argsort(-levels)[:40].tolist(), dict(zip(words, 18 - levels, strict=True))
    found, point, chance = [], 0 * anchor, random.Random(0)
    for _ in range(rounds):
        lacking = unit((anchor - (anchor @ point) * point)[None])[0]
        tried = [*np.argsort(-vectors @ lacking - 0.01 * levels)[:14], *chance.sample(common, 14)]
        candidates = [
            found[:at] + [words[i]] + found[at + dropped :]
            for i in tried
            for at in range(len(found) + 1)
            for dropped in (0, 1)
        ]
        candidates += [found[:at] + found[at + 1 :] for at in range(len(found))]
        points = embed(candidates := candidates + list(moves(found)))
        costs = np.array([sum(map(cost.get, candidate)) for candidate in candidates])
        best = (points @ anchor - 0.0003 * costs).argmax()
        found, point = candidates[best], points[best]
    return " ".join(found)


def ordered(bags, merit, rounds=4):
    """For an attacker who has the very words of some rows: the orders that get the best `merit`.

    `merit` is given a row's candidates, and the sum of the other rows' embeddings.
    """
    found = [sorted(bag) for bag in bags]
    points = embed(found)
    for turn in range(rounds * len(bags)):
        row = turn % len(bags)
        candidates = list(moves(found[row]))
        found[row] = candidates[merit(candidates, points.sum(0) - points[row]).argmax()]
        points[row] = embed([found[row]])[0]
    return [" ".join(words) for words in found]


def from_crowd(anchors, bags):
    """A label's anchors add up to about what its rows' embeddings do."""
    total = unit(anchors.sum(0)[None])[0]
    return ordered(bags, lambda candidates, others: unit(embed(candidates) + others) @ total)


def from_answers(classifier, label, bag):
    """The order that the classifier itself is surest of, fingerprints and all."""

    def sureness(candidates, _):
        logits = classifier.head.run([" ".join(words) for words in candidates])[1]
        return logits[:, column(classifier, label)]

    return ordered([bag], sureness)[0]


def longest_run(found, row):
    """In words."""
    words = row.split()
    spans = ((a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1))
    return max((b - a for a, b in spans if f" {' '.join(words[a:b])} " in f" {found} "), default=0)
