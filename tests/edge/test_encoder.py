from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from wordmote.bundle.reader import shipped
from wordmote.encoder import Encoder, english
from wordmote.models import lstm

TEXTS = ["Don't lock the kitchen door, Zbigniew!", "", "lights off"]


def test_the_states_pool_to_the_features():
    found = english().states(TEXTS)
    _, features, outputs = english().run(TEXTS)
    assert np.allclose(found.features, features, atol=1e-5)
    assert np.allclose(found.outputs, outputs, atol=1e-5)
    each = np.split(found.states, found.tokens.starts[1:])
    pooled = [np.append(states.max(0), states.mean(0)) for states in each]
    assert np.allclose(pooled, features[:, : len(pooled[0])], atol=1e-5)


def test_each_token_has_its_words_place():
    found = english().states(TEXTS)
    each = np.split(found.spans, found.tokens.starts[1:])
    words = [[text[a:b] for a, b in spans] for text, spans in zip(TEXTS, each, strict=True)]
    assert words[0] == ["Don't", "Don't", "lock", "the", "kitchen", "door", ",", "Zbigniew", "!"]
    assert words[1:] == [[""], ["lights", "off"]]
    assert len(found.vectors) == len(found.states) == len(found.spans)


def test_a_cue_is_found_by_its_name():
    plain, negated = english().run(["open the door", "do not open the door"])[2]
    column = english().cues["negation"]
    assert negated[column] > plain[column] + 0.1
    assert column >= english().meaning.stop


def test_a_full_cache_of_words_changes_no_output(monkeypatch):
    texts = Path(shipped("queries.csv")).read_text("utf-8").splitlines()
    texts.append(" ".join(texts))
    tokens = english().tokeniser(texts)
    uncached = english().model.run(*english().features(tokens))[1]
    monkeypatch.setattr(lstm, "CACHED_NUMBERS", 50_000)
    small = Encoder(english().bundle)
    with ThreadPoolExecutor(4) as pool:
        singly = list(pool.map(lambda text: small.run([text])[2][0], texts))
    assert np.allclose(small.run(texts)[2], uncached, atol=1e-4)
    assert np.allclose(singly, uncached, atol=1e-4)
