import numpy as np
import onnxruntime
import pytest
from ai_edge_litert.interpreter import Interpreter

import wordmote
from wordmote.encoder import known_share
from wordmote.heads.kernel import SKETCH, sketch
from wordmote.text import ngrams
from wordmote_export.unpacking import standalone_model

TEXTS = ["open the gate", "shut the door", "play some jazz", "put a song on"]
LABELS = ["door", "door", "music", "music"]


@pytest.mark.parametrize("corrected", [False, True])
@pytest.mark.parametrize("labels", [LABELS, [[label] for label in LABELS]])
def test_the_graphs_give_the_taught_logits(corrected, labels):
    learned = wordmote.learn(TEXTS, labels, start=wordmote.load() if corrected else None)
    text = ["play the zorblax song"]
    tokens, grams = (
        learned.pipeline.tokeniser(text),
        ngrams.grams(text, learned.head.facts.buckets),
    )
    inputs = {
        "rows": learned.pipeline.features(tokens)[0][None],
        "known": known_share(learned.pipeline.tokeniser, text, tokens.counts),
        "grams": grams,
        "sketch": sketch(grams, ngrams.grams(["zorblax"], SKETCH)),
    }
    session = onnxruntime.InferenceSession(standalone_model(learned.bundle, "onnx"))
    runner = Interpreter(model_content=standalone_model(learned.bundle, "tflite"))
    wanted = learned.head.run(learned.pipeline, text)[1]
    for found in (
        session.run(["logits"], inputs)[0],
        runner.get_signature_runner()(**inputs)["logits"],
    ):
        np.testing.assert_allclose(found, wanted, atol=0.01)
