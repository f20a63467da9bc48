"""The folder for other runtimes: in ONNX Runtime and LiteRT's two interfaces."""

import csv
import json
import subprocess
import sys
from itertools import count
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from ai_edge_litert.compiled_model import CompiledModel
from ai_edge_litert.interpreter import Interpreter

import wordmote
from wordmote.bundle.reader import shipped
from wordmote_export import portable
from wordmote_export.cli import main

from ..fuzz.forgery import KINDS, MODELS, genuine

RELEASED = Path(__file__).parents[1] / "released"
COMMANDS = {
    "lock": ["lock the door", "bolt the [front](door) door", "lock the [back](door) gate"],
    "unlock": ["unlock the door", "open the [front](door) door", "unlock the [back](door) gate"],
}
COMMANDS = {label: texts + [f"please {x}" for x in texts] for label, texts in COMMANDS.items()}
TEXTS = ("lock the side door", "never unlock the door", "is the door unlocked", "who built Rome")


def folder_of(bundle, folder):
    assert main(["unpack", str(bundle), "--folder", str(folder)]) == 0
    onnx.checker.check_model(folder / "model.onnx", full_check=True)
    return json.loads((folder / "model.json").read_text("utf-8"))


def in_every_runtime(folder, ids, output, size):
    ids = np.array([ids], np.int32)
    yield onnxruntime.InferenceSession(folder / "model.onnx").run([output], {"ids": ids})[0][0]
    yield Interpreter(str(folder / "model.tflite")).get_signature_runner()(ids=ids)[output][0]
    model = CompiledModel.from_file(str(folder / "model.tflite"))
    model.resize_input_tensor(0, ids.shape)
    inputs, outputs = model.create_input_buffers(0), model.create_output_buffers(0)
    inputs[0].write(ids)
    model.run_by_index(0, inputs, outputs)
    yield outputs[-1].read(size, np.float32)


@pytest.mark.parametrize("kind", KINDS)
def test_token_ids_give_the_bundles_numbers_in_every_runtime(tmp_path, kind):
    bundle, text = tmp_path / "b.mote", "good w7 w1499 film bad"
    bundle.write_bytes(genuine(kind))
    folder_of(bundle, tmp_path / "out")
    words = (tmp_path / "out" / "vocabulary.txt").read_text("utf-8").split("\n")
    output, expected = "vector", wordmote.load_vectors(bundle).compose(text).decode()
    if kind in MODELS:
        output, expected = "probabilities", wordmote.load(bundle).answer([text]).scores[0]
    ids = list(map(words.index, text.split()))
    for found in in_every_runtime(tmp_path / "out", ids, output, len(expected)):
        assert found == pytest.approx(expected, abs=1e-4)


def test_the_sentence_encoders_folder_gives_its_embeddings(tmp_path):
    sample = folder_of(shipped("english.mote"), tmp_path)["samples"][0]
    expected = wordmote.encode([sample["text"]])[0]
    for found in in_every_runtime(tmp_path, sample["ids"], "embedding", len(expected)):
        assert found @ expected / np.linalg.norm(found) > 0.999


def ported(facts, session, sample):
    """The labels and the confidence, by the rule in the shipping guide."""
    inputs = {"ids": np.array([sample["ids"]], np.int32)}
    for wanted in session.get_inputs():
        if wanted.name != "ids":
            given, row = sample[wanted.name], np.zeros(wanted.shape[1], np.float32)
            for at, value in given.items() if isinstance(given, dict) else [(0, given)]:
                row[int(at)] = value
            inputs[wanted.name] = row[None]
    logits, names = session.run(["logits"], inputs)[0][0].astype(np.float64), facts["labels"]
    if facts["least_logit"] is not None:
        logits = np.append(logits, facts["least_logit"])
    odds = np.exp(logits)
    total = odds.sum() if facts["counts_none"] else odds[: len(names)].sum()
    chances = (odds / (1 + odds if facts["multi_label"] else total))[: len(names)]
    order = np.argsort(-chances)[: None if facts["multi_label"] else 1]
    labels = [names[i] for i in order if chances[i] >= facts["threshold"]]
    return labels * int(logits.argmax() < len(names)), chances.max()


@pytest.mark.parametrize(
    "kind", ["sentiment", "trained", "learned", "commands", "several", "corrected", "format 2"]
)
def test_a_port_gives_wordmotes_answers(sample, tmp_path, monkeypatch, request, kind):
    with sample.open(encoding="utf-8", newline="") as file:
        texts, labels = zip(*((r["text"], r["label"]) for r in csv.DictReader(file)), strict=True)
    commands = [(text, label) for label, rows in COMMANDS.items() for text in rows]
    classifier = {
        "sentiment": wordmote.load,
        "trained": lambda: wordmote.load(request.getfixturevalue("bundles")["cnn"]),
        "learned": lambda: wordmote.learn(texts[::4], labels[::4]),
        "commands": lambda: wordmote.learn(*zip(*commands, strict=True)),
        "several": lambda: wordmote.learn(texts[::4], [[x, x[0]] for x in labels[::4]]),
        "corrected": lambda: wordmote.learn(texts[:24:4], ["negative"] * 6, wordmote.load()),
        "format 2": lambda: wordmote.load(RELEASED / "format-2/learned.mote"),
    }[kind]()
    classifier.save(tmp_path / "b.mote")
    monkeypatch.setattr(portable, "SAMPLES", portable.SAMPLES + TEXTS + texts[1::2])
    facts = folder_of(tmp_path / "b.mote", tmp_path / "model")
    size = sum(file.stat().st_size for file in (tmp_path / "model").iterdir())
    assert (
        size <= 3 * classifier.bundle.size or classifier.bundle.size < 1e6
    )  # a toy's graph is more
    session = onnxruntime.InferenceSession(tmp_path / "model/model.onnx")
    read = [sample for sample in facts["samples"] if sample["confidence"]]
    assert len(read) > 50
    for one in read:
        expected = one["labels"], pytest.approx(one["confidence"], abs=1e-3)
        assert ported(facts, session, one) == expected, one["text"]
    assert ("slots and their values" in facts["left_out"]) == (kind == "commands")
    if kind == "commands":  # what is no command is refused by the model itself
        answers = {sample["text"]: sample["labels"] for sample in read}
        assert [answers[text] for text in TEXTS] == [["lock"], [], [], []]


def test_it_says_what_a_port_will_not_have(tmp_path, capsys):
    facts = folder_of(shipped("sentiment.mote"), tmp_path / "new" / "model")
    said = capsys.readouterr().err.splitlines()[-1]
    assert all(part in said for part in [*facts["left_out"], "spelling", "languages", "emails"])


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(params=["new/model", "earlier"])
def unpacking(tmp_path, request):
    """The command's arguments, for a new folder and for one that holds another bundle's files."""
    (tmp_path / "b.mote").write_bytes(genuine("sum"))
    folder_of(tmp_path / "b.mote", tmp_path / "earlier")
    (tmp_path / "earlier/notes.txt").write_text("mine")
    (tmp_path / "b.mote").write_bytes(genuine("lstm"))
    return ["unpack", str(tmp_path / "b.mote"), "--folder", str(tmp_path / request.param)]


def test_a_full_disk_leaves_everything_as_it_was(tmp_path, unpacking):
    before, sizes = contents(tmp_path), portable.folder_files(wordmote.load(unpacking[1]).bundle)
    limit = len(sizes["model.onnx"])  # the first file fits
    program = (
        f"import resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}));"
        "from wordmote_export.cli import main; sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-Bc", program, *unpacking], capture_output=True)
    assert done.returncode == 1 and b"Can't write" in done.stderr
    assert contents(tmp_path) == before


def test_an_interrupt_after_any_move_leaves_everything_as_it_was(tmp_path, unpacking, monkeypatch):
    before, rename = contents(tmp_path), Path.rename

    def interrupted(source, target):
        rename(source, target)
        if next(moves) == stop:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "rename", interrupted)
    for stop in count():
        moves = count()
        if main(unpacking) == 0:
            break
        assert contents(tmp_path) == before, stop
    written = {path.name: data for path, data in contents(Path(unpacking[-1])).items()}
    assert stop and written.pop("notes.txt", b"mine") == b"mine"
    assert written == portable.folder_files(wordmote.load(unpacking[1]).bundle)
