from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from ai_edge_litert.interpreter import Interpreter

import wordmote
from wordmote.encoder import known_share
from wordmote_export.unpacking import standalone_model

TEXTS = ["open the gate", "shut the door", "play some jazz", "put a song on"]
LABELS = ["door", "door", "music", "music"]
RELEASED = Path(__file__).parents[1] / "released" / "format-2"


@pytest.mark.parametrize("start", [None, "sentiment", "learned.mote", "corrected.mote"])
@pytest.mark.parametrize("labels", [LABELS, [[label] for label in LABELS]])
def test_the_graphs_give_the_taught_logits(start, labels):
    start = start and wordmote.load(RELEASED / start if "." in start else None)
    learned, text = wordmote.learn(TEXTS, labels, start=start), ["play the zorblax song"]
    encoder, head = learned.encoder, learned.head
    tokens, terms = encoder.tokeniser(text), head.featuriser.terms(text).sums(head.config.buckets)
    inputs = {
        "rows": encoder.features(tokens)[0][None],
        "known": known_share(tokens.counts),
    }
    if head.config.spelling is None:
        inputs["terms"] = terms
    else:
        inputs |= {"grams": terms, "sketch": head.featuriser.sketch(text)}
    session = onnxruntime.InferenceSession(standalone_model(learned.bundle, "onnx"))
    runner = Interpreter(model_content=standalone_model(learned.bundle, "tflite"))
    for found in (
        session.run(["logits"], inputs)[0],
        runner.get_signature_runner()(**inputs)["logits"],
    ):
        np.testing.assert_allclose(found, head.run(text)[1], atol=0.01)
