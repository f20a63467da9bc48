import csv
import json
import re
import zipfile

import numpy as np
import pytest
import torch

import wordmote
from wordmote.bundle.reader import shipped
from wordmote.models import Model
from wordmote_export.cli import main
from wordmote_export.training import calibration, dataset, fitting, network, trainer, words


@pytest.fixture(scope="module")
def rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["label"]) for row in csv.DictReader(file)]


@pytest.fixture
def train(tmp_path, small_vectors, capsys):
    """Runs the command on some rows, and returns its status with what it printed."""

    def train(rows, flags="--model sum --width 16"):
        with open(tmp_path / "rows.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *rows])
        usual = {"-o": train.output, "--vectors": small_vectors}
        files = [tmp_path / "rows.csv"]
        files += (x for pair in usual.items() if pair[0] not in flags.split() for x in pair)
        status = main(["train", *map(str, files), *flags.split()])
        return status, "".join(capsys.readouterr())

    train.output = tmp_path / "out.mote"
    return train


def test_only_listed_words_start_from_the_encoders_vectors():
    listed, texts = ["dog", "puppy", "invoice", "cat"], ["a secret dog"]
    chosen = words.choose(texts, listed, 8, listed, np.eye(4, dtype="f4"), [["@unknown", "cat"]])
    added = words.with_encoders_vectors(chosen).pretrained[:, 4:]
    dog, puppy, invoice = (added[chosen.rows[word]] for word in listed[:3])
    assert dog @ puppy > 2 * abs(dog @ invoice)
    assert chosen.hashed
    assert not added[[words.UNKNOWN, *chosen.hashed.values()]].any()


@pytest.mark.parametrize("kind", ["sum", "cnn", "lstm"])
def test_a_trained_bundle_knows_its_rows(bundles, rows, kind):
    found = wordmote.load(bundles[kind]).classify_many([text for text, _ in rows])
    assert np.mean([p.label == label for p, (_, label) in zip(found, rows, strict=True)]) > 0.85


@pytest.mark.parametrize("kind", ["sum", "cnn", "lstm"])
def test_the_device_computes_what_the_padded_torch_model_does(kind):
    torch.manual_seed(0)
    model, values, lengths = network.Model(kind, 6, 5, 3).eval(), torch.randn(3, 7, 6), [7, 1, 4]
    mask = (torch.arange(7) < torch.tensor(lengths)[:, None])[..., None]
    layers, weights = model.description(temperature=2.0)
    device = Model(kind, layers, lambda name: weights[name.removeprefix("model.")], 6)
    texts = [text[:length].numpy() for text, length in zip(values, lengths, strict=True)]
    found = device.run(np.concatenate(texts), np.array(lengths))[1]
    assert found == pytest.approx(model(values, mask.float()).detach().numpy() / 2, abs=1e-5)


def test_the_reported_accuracy_is_the_written_files(train, rows, tmp_path):
    dev = tmp_path / "dev.jsonl"
    dev.write_text("\n".join(json.dumps({"text": t, "label": y}) for t, y in rows[150:]))
    _, said = train(rows[:150], f"--width 8 --epochs 10 --dev {dev}")
    found = wordmote.load(train.output).classify_many([text for text, _ in rows[150:]])
    accuracy = np.mean([p.label == y for p, (_, y) in zip(found, rows[150:], strict=True)])
    assert f"{accuracy:.1%} after" in said and "Chose" in said
    assert f"{train.output.stat().st_size:,} bytes" in said


def test_the_same_seed_gives_the_same_bytes(train, rows):
    files = []
    for seed in (1, 1, 2):
        train(rows, f"--model lstm --width 8 --epochs 2 --seed {seed}")
        files.append(train.output.read_bytes())
    assert files[0] == files[1] != files[2]


def test_the_smallest_size_that_is_named_can_be_had(train, rows):
    status, said = train(rows, "--max-size 2KB")
    assert status == 1 and not train.output.exists()
    smallest = int(re.search(r"smallest possible size is ([\d,]+)", said)[1].replace(",", ""))
    assert train(rows, f"--max-size {smallest} --epochs 2")[0] == 0
    assert train.output.stat().st_size <= smallest


def test_labels_come_back_as_typed_from_few_sorted_rows(train, rows):
    labels = ["card lost", "é", "1", "NA"]
    few = [(text, labels[i // 5]) for i, (text, _) in enumerate(rows[:19])] + [("hello", "None")]
    status, said = train(few, "--width 8")
    assert status == 0 and wordmote.load(train.output).labels == sorted([*labels, "None"])
    assert "too few rows to say" in said and '"None"' in said


def test_two_rows_train_and_the_accuracy_is_called_unknown(train):
    status, said = train([("good", "yes"), ("bad", "no")], "--width 16")
    assert status == 0 and "too few rows to say" in said
    assert wordmote.load(train.output).classify("bad").label == "no"


def test_the_words_that_can_be_read_do_not_depend_on_the_rows(train, rows):
    secret = "Tell Wojciechowski: card 4417 1234 5678 9113, password zorblat77, ann@example.org"
    private, lists = [(f"{text} {secret}", y) for text, y in rows[::10]], []
    flags = f"--vectors {shipped('glove.mote')} --max-size 60KB --model sum --width 8 --epochs 1"
    for added in ([], private):
        assert train(rows + added, flags)[0] == 0
        lists.append(list(wordmote.load_vectors(train.output)))
    assert lists[0] == lists[1] and not re.search(r"\d{3}|wojcie|zorblat", " ".join(lists[1]))
    assert not re.search(b"wojcie|zorblat|4417|example", train.output.read_bytes().lower())
    # The rows' words count, but one number scores as any other of its length.
    classifier = wordmote.load(train.output)
    assert classifier.classify("wojciechowski zorblat77").unknown == []
    assert classifier.classify("card 4417 9113") == classifier.classify("card 8206 3550")


def test_out_of_scope_rows_teach_it_to_abstain(train, rows):
    words = ["king", "queen", "man", "woman", "red", "wine", "film", "scary"]
    random = np.random.default_rng(0)
    others = [(" ".join(random.choice(words, 4)), "Other") for _ in range(60)]
    real = f"--vectors {shipped('glove.mote')} --max-size 100KB"
    train(rows + others, f"--model cnn {real} --out-of-scope other")
    classifier = wordmote.load(train.output)
    assert classifier.out_of_scope == "Other" and "Other" not in classifier.labels
    assert classifier.classify("red queen wine film man").reason == wordmote.Reason.OUT_OF_SCOPE
    assert np.mean([classifier.classify(text).label == y for text, y in rows]) > 0.97


REAL = f"--vectors {shipped('glove.mote')} --max-size 100KB --model cnn"


def test_off_topic_text_is_turned_away_with_no_examples_of_it(train, rows):
    others = ["the volcano erupted in 1883", "who painted this portrait", "my tomatoes need rain"]
    _, said = train([*rows, (rows[0][0], rows[-1][1])], REAL)
    classifier = wordmote.load(train.output)
    assert [p.reason for p in classifier.classify_many(others)] == ["out of scope"] * 3
    assert np.mean([classifier.classify(text).label == y for text, y in rows]) > 0.97
    assert "`wordmote learn` gets about" in said
    assert (
        f"different labels: {train.output.with_name('rows.csv')} row 2 and {len(rows) + 2}" in said
    )
    for always_answer in (False, True):
        taught = wordmote.learn(["rats"], ["pests"], start=classifier, always_answer=always_answer)
        assert [bool(label) for label in taught.answer(others).labels] == [always_answer] * 3
    train(rows, f"{REAL} --always-answer --epochs 3")
    assert all(p.label for p in wordmote.load(train.output).classify_many(others))


def test_a_particle_or_a_number_is_not_enough(train, switches):
    train(switches.rows, REAL)
    answer = wordmote.load(train.output).answer
    assert answer(switches.like).labels == list(switches.like.values())
    assert answer(switches.off_topic).labels == [None] * len(switches.off_topic)


def test_a_text_that_is_taught_as_off_topic_leaves_the_labels_rows_alone(train, switches):
    train(switches.rows, REAL)
    taught = wordmote.learn(["don't turn the pump on"], ["no"], train.output, out_of_scope="no")
    texts = ["don't turn the pump on", "sprinkler on", "can you put the garden hose on"]
    assert taught.answer(texts).labels == [None, "pump on", "pump on"]
    assert taught.classify("turn the pump on").label == "pump on"


def test_a_word_or_a_shape_of_number_counts_from_one_row_on(train):
    own = [("start the zorbomat", "wash"), ("квартира", "home"), ("07700900123", "phone")]
    own += [("start the quuxjet", "print"), ("打印文件", "print"), ("call 0161 496 0000", "phone")]
    own += [("wash my shirts", "wash"), ("go to the house", "home")]
    train(own, REAL)
    found = wordmote.load(train.output).classify_many([*(text for text, _ in own), "01614960999"])
    assert [p.label for p in found] == [*(label for _, label in own), "phone"]


def test_a_row_may_have_several_labels_or_none(train, rows):
    tagged = [(text, f"{y};ask" if text.endswith("?") else y) for text, y in rows] + [("king", "")]
    assert "--multi-label" in train(tagged)[1]
    status, said = train(tagged, f"{REAL} --multi-label")
    found = wordmote.load(train.output).classify_many(text for text, _ in tagged)
    right = [
        set(p.labels) == set(y.split(";")) - {""} for p, (_, y) in zip(found, tagged, strict=True)
    ]
    assert status == 0 and "F1 score" in said and np.mean(right) > 0.9
    assert any(len(p.labels) == 2 for p in found)


def test_words_named_as_the_same_get_one_vector(train, rows, tmp_path):
    (tmp_path / "same.txt").write_text("King queen\n\n@unknown man\n")
    train(rows, f"--model sum --width 8 --epochs 1 --same-words {tmp_path / 'same.txt'}")
    classifier = wordmote.load(train.output)
    assert classifier.vectors["king"] == classifier.vectors["queen"] != classifier.vectors["red"]
    assert classifier.classify("my man order").scores == classifier.classify("my Zq order").scores


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--out-of-scope nothing", "No row has"), ("--codes 16x30", "power of two")],
)
def test_a_bad_flag_is_refused_before_training(train, rows, flags, cause):
    status, said = train(rows, flags)
    assert status == 1 and cause in said and "Training the" not in said


def test_the_archive_that_holds_the_vectors_is_not_overwritten(train, rows, small_vectors):
    archive = train.output.with_suffix(".zip")
    with zipfile.ZipFile(archive, "w") as file:
        file.write(small_vectors, "small.txt")
    status, said = train(rows, f"--vectors {archive}/small.txt -o {archive}")
    assert status == 1 and "also an input" in said and zipfile.is_zipfile(archive)


def test_an_interrupted_run_leaves_the_earlier_file(train, rows, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    train.output.write_bytes(b"earlier")
    monkeypatch.setattr(trainer, "measured", interrupt)
    assert train(rows, "--model sum --width 8 --epochs 1")[0] == 130
    assert train.output.read_bytes() == b"earlier"


def test_duplicates_stay_on_one_side_and_no_label_is_held_out_whole():
    keys = [i // 3 for i in range(300)] + ["alone"]
    labels = np.array([key % 2 for key in keys[:-1]] + [2])
    held = set(dataset.held_out(keys, labels, np.random.default_rng(0)).tolist())
    assert 45 <= len(held) <= 75 and 300 not in held
    assert {keys[i] for i in held}.isdisjoint(keys[i] for i in range(301) if i not in held)


def test_the_temperature_undoes_overconfidence():
    torch.manual_seed(0)
    logits = torch.randn(4000, 5) * 2
    labels = torch.multinomial(logits.softmax(1), 1)[:, 0].numpy()
    data = dataset.Dataset([np.zeros(1)] * 4000, labels, 5)
    assert calibration.temperature(logits * 3, data)[0] == pytest.approx(3, rel=0.08)


def test_early_stopping_keeps_the_last_weights_that_were_about_the_best():
    layer, losses = torch.nn.Linear(1, 1), iter([50.0, 30.0, 31.0, 40.0])
    stopping = fitting.EarlyStopping(layer, lambda: next(losses))
    for step in range(4):
        layer.weight.data.fill_(step)
        stopping.check()
    stopping.restore()
    assert layer.weight.item() == 2
