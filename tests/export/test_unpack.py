import json
from pathlib import Path

import numpy as np
import onnx
import pytest
import safetensors.numpy
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

import wordmote
from wordmote.bundle import writer
from wordmote_export.cli import main

from ..fuzz.forgery import MODELS, genuine, random_model

TEXT = "a good w7 zzqx film"


def unpacked(tmp_path, kind, *forms):
    bundle = tmp_path / "b.mote"
    bundle.write_bytes(genuine(kind))
    assert main(["unpack", str(bundle), *(f"--{form}={tmp_path / form}" for form in forms)]) == 0
    return bundle, *(tmp_path / form for form in forms)


def rows_of(bundle, glove, note):
    """A model's input from the unpacked files and the tokeniser alone."""
    lines = map(str.split, glove.read_text("utf-8").splitlines())
    vectors = {word: list(map(float, values)) for word, *values in lines}
    tokens = wordmote.load_vectors(bundle).words(TEXT)
    return np.array([[vectors.get(token, note["unknown"]) for token in tokens]], "f4")


def session(bundle, model):
    wordmote.load(bundle, "onnx")  # imports the runtime with its telemetry off
    import onnxruntime

    return onnxruntime.InferenceSession(model)


def assert_same_scores(bundle, note, probabilities):
    scores = dict(zip(note["labels"], probabilities[0], strict=True))
    assert scores == pytest.approx(wordmote.load(bundle).classify(TEXT).scores, abs=1e-5)


@pytest.mark.parametrize("kind", MODELS)
def test_a_standalone_onnx_model_gives_the_bundles_scores(tmp_path, kind):
    bundle, model, glove = unpacked(tmp_path, kind, "onnx", "glove")
    onnx.checker.check_model(model, full_check=True)
    runner = session(bundle, model)
    note = json.loads(runner.get_modelmeta().description)
    (found,) = runner.run(["probabilities"], {"rows": rows_of(bundle, glove, note)})
    assert_same_scores(bundle, note, found)


def test_a_standalone_model_has_a_column_a_label_and_says_what_logit_to_reach(tmp_path):
    bundle = Path(__file__).parents[1] / "released" / "format-2" / "off-topic.mote"
    assert main(["unpack", str(bundle), f"--onnx={tmp_path / 'onnx'}"]) == 0
    runner, classifier = session(bundle, tmp_path / "onnx"), wordmote.load(bundle)
    least = json.loads(runner.get_modelmeta().description)["least_logit"]
    texts, encoder, reached = ["where is my order", "the war was long"], classifier.encoder, []
    for text in texts:
        rows = encoder.features(encoder.tokeniser([text]))[0]
        (logits,) = runner.run(["logits"], {"rows": rows[None]})
        assert logits.shape == (1, len(classifier.labels))
        reached.append(logits.max() >= least)
    assert reached == [label is not None for label in classifier.answer(texts).labels]
    assert any(reached) and not all(reached)


@pytest.mark.parametrize("kind", MODELS)
def test_a_standalone_tflite_model_gives_the_bundles_scores(tmp_path, kind):
    bundle, model, glove = unpacked(tmp_path, kind, "tflite", "glove")
    data = model.read_bytes()
    parsed = schema.Model.GetRootAs(data)
    for buffer in map(parsed.Buffers, range(1, parsed.BuffersLength())):
        assert buffer._tab.Vector(buffer._tab.Offset(4)) % 16 == 0
    note = json.loads(parsed.Description())
    rows, interpreter = rows_of(bundle, glove, note), Interpreter(str(model))
    interpreter.resize_tensor_input(0, rows.shape, strict=True)
    interpreter.allocate_tensors()
    interpreter.set_tensor(0, rows)
    interpreter.invoke()
    outputs = {output["name"]: output["index"] for output in interpreter.get_output_details()}
    assert_same_scores(bundle, note, interpreter.get_tensor(outputs["probabilities"]))


@pytest.mark.parametrize("kind", MODELS)
def test_the_graph_in_a_bundle_runs_on_the_bundles_weights(tmp_path, kind):
    bundle, model, glove = unpacked(tmp_path, kind, "onnx", "glove")
    note, tensors = json.loads(onnx.load(model).doc_string), safetensors.numpy.load_file(bundle)
    inputs = {"rows": rows_of(bundle, glove, note)}
    for name, trained in random_model(kind)[1].items():
        scale = tensors.get(f"model.{name}.scale", np.float32(1))
        inputs[f"model.{name}"] = tensors[f"model.{name}"] * scale
        assert abs(inputs[f"model.{name}"] - trained).max() <= abs(trained).max() / 250
    (found,) = session(bundle, tensors["model.onnx"].tobytes()).run(["probabilities"], inputs)
    assert_same_scores(bundle, note, found)


@pytest.mark.parametrize("kind", ["integers", "codes"])
def test_gensim_loads_every_vector_commonest_first(tmp_path, kind, gensim):
    bundle, glove = unpacked(tmp_path, kind, "glove")
    loaded = gensim.load_word2vec_format(glove, no_header=True)
    words, table = wordmote.load_vectors(bundle).table()
    assert loaded.index_to_key == words and words[:3] == ["good", "bad", "film"]
    assert np.array_equal(loaded.vectors, table)


def test_a_word_with_spaces_is_kept_in_a_form_that_gensim_reads(tmp_path, capsys, gensim):
    bundle, glove = tmp_path / "b.mote", tmp_path / "b.txt"
    writer.write(bundle, writer.integer_parts([". . .", "é%s"], np.array([[30, -40], [0, 10]]), -1))
    assert main(["unpack", str(bundle), "--glove", str(glove)]) == 0
    assert "1 word(s) hold a space" in capsys.readouterr().err
    loaded = gensim.load_word2vec_format(glove, no_header=True)
    assert loaded[".\xa0.\xa0."].tolist() == [30, -40] and loaded["é%s"].tolist() == [0, 10]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Name what to write"),
        (["--glove", "b.mote"], "also an input"),
        (["--glove", "x", "--onnx", "./x"], "the same path"),
        (["--glove", "x", "--tflite", "y"], "no classifier"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.mote").write_bytes(genuine("codes"))
    assert main(["unpack", "b.mote", *flags]) == 1
    assert message in capsys.readouterr().err
    assert {f.name: f.read_bytes() for f in tmp_path.iterdir()} == {"b.mote": genuine("codes")}
