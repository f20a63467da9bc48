"""Topics and suggested rows, from Python and from the command line."""

import csv
import json
import random
from collections import Counter

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import wordmote
from wordmote.cli import main
from wordmote.encoder import unit
from wordmote.inbox.boilerplate import boilerplate
from wordmote.inbox.clustering import Tree
from wordmote.tables.labelled import read_examples


def read(path, **options):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def write(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return str(path)


@pytest.fixture(scope="module")
def rows(sample):
    found = read(sample)
    return [row["text"] for row in found], [row["label"] for row in found]


@pytest.fixture
def inbox(rows, tmp_path):
    return write(tmp_path / "in.csv", [{"id": i, "message": t} for i, t in enumerate(rows[0])])


@pytest.fixture(scope="module")
def without_accounts(rows):
    kept = [row for row in zip(*rows, strict=True) if row[1] != "account access"]
    return wordmote.learn(*zip(*kept, strict=True))


def test_the_tree_is_wards():
    vectors = unit(np.random.default_rng(0).standard_normal((200, 8), np.float32))
    tree, merges = Tree(vectors), linkage(vectors, "ward")
    for count in 1, 2, 9, 60:
        assert adjusted_rand_score(tree.cut(count), fcluster(merges, count, "maxclust")) == 1


@pytest.mark.parametrize("count", [6, None])
def test_topics_are_the_samples_subjects(rows, count):
    texts, labels = rows
    found = wordmote.topics(texts, count)
    assert normalized_mutual_info_score(labels, found.ids) > 0.72
    assert len(found) == count or 5 <= len(found) <= 12
    sizes = [topic.size for topic in found]
    assert sizes == sorted(sizes, reverse=True) == np.bincount(found.ids).tolist()
    assert len({topic.name for topic in found}) == len(found)
    for i, topic in enumerate(found):
        assert 1 <= len(topic.name.split()) <= 3
        assert {found.ids[texts.index(text)] for text in topic.examples} == {i}
    assert "password" in found[found.ids[labels.index("account access")]].keywords


def test_the_order_of_the_rows_changes_nothing(rows):
    shuffled = random.Random(0).sample(rows[0], len(rows[0]))
    assert list(wordmote.topics(shuffled)) == list(wordmote.topics(rows[0]))


def test_praise_and_complaint_about_one_subject_go_together():
    subjects = ["the breakfast", "the swimming pool", "the wifi", "the parking"]
    praise = ["Absolutely wonderful, {} was superb", "We loved {}, it could not be better"]
    praise += ["So pleased with {}, highly recommended", "{} was a delight"]
    complaint = ["Absolutely dreadful, {} was a disgrace", "We hated {}, it could not be worse"]
    complaint += ["So unhappy with {}, avoid at all costs", "{} was a nightmare"]
    texts = [way.format(subject) for subject in subjects for way in praise + complaint]
    assert adjusted_rand_score(np.arange(4).repeat(8), wordmote.topics(texts, 4).ids) == 1


def test_rows_beyond_the_sample_join_its_topics(rows, monkeypatch):
    monkeypatch.setattr("wordmote.inbox.topics.SIZE", 140)
    done = []
    found = wordmote.topics([*rows[0], "xqzv wkrtp"], 6, progress=done.append)
    assert found.ids[-1] == -1 and min(found.ids[:-1]) == 0
    assert normalized_mutual_info_score(rows[1], found.ids[:-1]) > 0.65
    assert done == sorted(done) and done[-1] == pytest.approx(1)


def test_copies_count_in_the_size_and_unreadable_texts_have_no_topic(rows):
    copies = [f"Automatic backup {n} has finished" for n in range(500)]
    found = wordmote.topics([None, "", "这是什么", *copies, *rows[0]])
    assert found.ids[:3] == [-1] * 3 and set(found.ids[3:503]) == {0}
    assert found.labels[2:4] == [None, found[0].name] and len(found) >= 5


@pytest.mark.parametrize("size", range(6))
def test_a_few_texts(rows, size):
    texts = rows[0][:size]
    assert sum(topic.size for topic in wordmote.topics(texts)) == size
    assert len(wordmote.topics(texts, 10)) == size
    assert sorted(wordmote.suggest(texts, 10)) == list(range(size))


@pytest.mark.parametrize("count", [0, -1, 2.5, "3", True, 10**6])
def test_a_bad_count_is_refused(count):
    for function in wordmote.topics, wordmote.suggest:
        with pytest.raises(wordmote.InputError):
            function(["where is my order"], count)


def test_a_subject_that_a_classifier_lacks_comes_back_as_a_topic(rows, without_accounts):
    texts, labels = rows
    found = wordmote.topics(texts, classifier=without_accounts)
    largest = Counter(label for label, i in zip(labels, found.ids, strict=True) if i == 0)
    assert largest.most_common(1)[0][0] == "account access"
    assert found.ids.count(-1) > 150


def test_suggested_rows_cover_the_subjects(rows):
    texts, labels = rows
    chosen = wordmote.suggest(texts * 2, 10)
    assert len({texts[i] for i in chosen}) == 10
    assert {labels[i] for i in chosen} == set(labels)


def test_with_a_classifier_the_suggestions_are_what_it_lacks(rows, without_accounts):
    chosen = wordmote.suggest(rows[0], 3, without_accounts)
    assert [rows[1][i] for i in chosen].count("account access") >= 2


def test_the_topics_table_is_learned_after_renaming(inbox, tmp_path, capsys):
    out = tmp_path / "topics.csv"
    assert main(["topics", "--file", inbox, "--count", "6", "--json", "-o", str(out)]) == 0
    printed = list(map(json.loads, capsys.readouterr().out.splitlines()))
    table = read(out)
    assert list(table[0]) == ["id", "message", "topic"]
    assert Counter(row["topic"] for row in table) == {t["name"]: t["size"] for t in printed}
    name = next(topic["name"] for topic in printed if "password" in topic["keywords"])
    write(out, [row | {"topic": "logins"} if row["topic"] == name else row for row in table])
    assert main(["learn", str(out), "-o", str(tmp_path / "a.mote")]) == 0
    assert wordmote.load(tmp_path / "a.mote").classify("I forgot my password").label == "logins"


def test_two_rounds_of_suggestions(rows, inbox, tmp_path, capsys):
    first, second, bundle = (str(tmp_path / name) for name in ("1.csv", "2.csv", "a.mote"))
    assert main(["suggest", "--file", inbox, "--count", "30", "-o", first]) == 0
    table = read(first)
    assert len(table) == 30 and {row["label"] for row in table} == {""}
    write(first, [row | {"label": rows[1][int(row["id"])]} for row in table[:20]] + table[20:])
    assert main(["learn", first, "-o", bundle]) == 0
    assert main(["suggest", "--file", inbox, "--bundle", bundle, "-o", first]) == 1
    assert "labels that would be lost" in capsys.readouterr().err and read(first)[0]["label"]
    assert main(["suggest", "-f", inbox, "--bundle", bundle, "--count", "9", "-o", second]) == 0
    again = read(second)
    assert list(again[0]) == ["id", "message", "label", "prediction", "confidence"]
    assert not {row["id"] for row in again} & {row["id"] for row in table[:20]}
    write(second, [row | {"label": rows[1][int(row["id"])]} for row in again])
    assert main(["learn", first, second, "-o", bundle]) == 0


def test_rows_that_have_a_label_are_not_suggested(rows, tmp_path):
    table = [{"text": text, "Label": "done" * (i % 2)} for i, text in enumerate(rows[0])]
    out = str(tmp_path / "out.csv")
    assert main(["suggest", "-f", write(tmp_path / "in.csv", table), "-o", out]) == 0
    assert {tuple(row.items())[1:] for row in read(out)} == {(("Label", ""),)}


@pytest.mark.parametrize("command", ["topics", "suggest"])
def test_the_input_is_never_written_over(inbox, command, capsys):
    assert main([command, "--file", inbox, "-o", inbox]) == 1
    assert "also an input" in capsys.readouterr().err


def test_a_label_column_that_is_still_empty_gives_way_to_the_topics(tmp_path):
    path = tmp_path / "topics.csv"
    path.write_text("text,label,topic\nwhere is my parcel,,delivery\nbilled twice,,payment\n")
    assert read_examples(path).labels == ["delivery", "payment"]


@pytest.mark.parametrize("count", [24, 30])
def test_the_unlabelled_rest_of_a_file_costs_the_suggested_rows_nothing(rows, count):
    texts, labels = rows
    chosen = wordmote.suggest(texts, count)
    alone = wordmote.learn([texts[i] for i in chosen], [labels[i] for i in chosen])
    in_part = wordmote.learn(texts, [x if i in chosen else None for i, x in enumerate(labels)])
    right = [np.mean(np.array(found.answer(texts).labels) == labels) for found in (alone, in_part)]
    assert right[1] >= right[0] > 0.75


def test_what_many_messages_repeat_makes_no_topic(rows):
    chance, (texts, labels) = random.Random(0), rows
    footers = "Written on the train to Hull.", "Acme makes gardens grow.", "Ring me after five."
    found = wordmote.topics([f"{text}\n{chance.choice(footers)}" for text in texts], 6)
    assert found.ids == wordmote.topics(texts, 6).ids
    assert normalized_mutual_info_score(labels, found.ids) > 0.75


def test_a_common_sentence_that_goes_with_its_subject_is_no_boilerplate(rows):
    said = [
        [text, "Where is it?"] if x == "track order" else [text]
        for text, x in zip(*rows, strict=True)
    ]
    assert boilerplate([[*text, "Bye."] for text in said]) == {"Bye."}


def test_a_name_is_a_phrase_as_people_wrote_it():
    ends = "today", "again", "at the shop", "this week", "I think", "so help"
    starts = "My card was declined", "Please reset my password"
    found = wordmote.topics([f"{start}, {end}" for start in starts for end in ends], 2)
    assert {topic.name for topic in found} == {"card was declined", "reset my password"}
