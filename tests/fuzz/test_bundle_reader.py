"""Bundles whose checksums are right and whose content is not. An input is a script of changes."""

import copy
import random
import struct
from contextlib import suppress

import numpy as np

import wordmote

from .forgery import BACKENDS, KINDS, TEXTS, genuine, opened, sealed

STRANGE = [None, True, "", "\n", "lstm", "sum", "conv", "F32", "I8", [], {}, [[]], [1], [0, 0]]
STRANGE += [0.5, 1.0, float("nan"), 0, 1, -1, 7, 8, 2**31, 2**32, 2**50, 2**64, 10**400]
CHANGE = struct.Struct("<BHB")  # what to do, where, and with which value
SEEDS = [bytes([kind, backend]) + bytes(4) for kind in range(5) for backend in range(3)]


def places(node):
    """Every (container, key) in a JSON value."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def forged(kind, script):
    header, body = opened(genuine(kind))
    spans = [entry["data_offsets"][:] for name, entry in header.items() if name != "manifest"]
    targets = {0: list(places(header)), 1: list(places(header["manifest"]))}
    for action, where, value in CHANGE.iter_unpack(script[: min(len(script) // 4, 6) * 4]):
        choices = targets[action & 1]
        node, key = choices[where % len(choices)]
        with suppress(LookupError, TypeError):
            match action // 2 % 5:
                case 0:
                    node[key] += value - 128 if value % 2 else value % 3 - 1
                case 1:
                    node[key] = copy.deepcopy(STRANGE[value % len(STRANGE)])
                case 2:
                    del node[key]
                case _:
                    start, stop = spans[where % len(spans)]
                    body[start + where // len(spans) % (stop - start)] = value
    return sealed(header, body)


def use_vectors(path, _):
    vectors = wordmote.load_vectors(path)
    with suppress(KeyError):
        x = vectors.compose(TEXTS[1]) * vectors["good"] - vectors["w7"]
        assert np.isfinite(x.decode()).all()
        assert all(abs(cosine) < 1.01 for _, cosine in vectors.nearest("good"))
    words, table = vectors.table()
    assert len(words) == len(table) == len(vectors)


def use_classifier(path, backend):
    classifier = wordmote.load(path, backend)
    for prediction in [classifier.classify(TEXTS[0]), *classifier.classify_many(TEXTS)]:
        assert 0 <= prediction.confidence <= 1
        assert prediction.label in [None, *classifier.labels]
    assert all(np.isfinite(word.effect) for word in classifier.explain(TEXTS[0]))


def use_description(path, _):
    facts = wordmote.describe(path)
    assert sum(facts["parts"].values()) == facts["size"] and min(facts["parts"].values()) >= 0


def check(data, path):
    """Each use gives sound answers or a one-line error. Returns how many gave answers."""
    kind, backend = data.ljust(2)[:2]
    path.unlink(missing_ok=True)
    path.write_bytes(forged(KINDS[kind % len(KINDS)], data[2:]))
    answered = 0
    for use in (use_vectors, use_classifier, use_description):
        try:
            use(path, BACKENDS[backend % len(BACKENDS)])
            answered += 1
        except wordmote.BundleError as error:
            assert "\n" not in str(error)
    return answered


def test_forged_bundles_give_sound_answers_or_an_error(tmp_path):
    rng = random.Random(0)
    results = {check(rng.randbytes(rng.choice([6, 10])), tmp_path / "b.mote") for _ in range(600)}
    assert results == {0, 1, 2, 3}
