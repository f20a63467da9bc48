"""`topics`, `suggest`, whole emails and exact search, on the public sets' test splits.

    python -m benchmarks.topics --data FOLDER [--no-peers] [PART ...]

Times are processor times on one thread, with each model loaded and warmed up first.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

import wordmote
from benchmarks import parts
from benchmarks.datasets import labelled
from benchmarks.emails import whole_email
from benchmarks.interfaces import cost
from benchmarks.learning import MINILM
from benchmarks.tasks import Rows
from wordmote.search import Queries
from wordmote.tables.spreadsheet import write_rows

Grouper = Callable[[list[str], int | None], Any]
SEEDS = range(3)


def _peers(warm_up: list[str]) -> dict[str, Grouper]:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from sklearn.cluster import KMeans

    minilm = SentenceTransformer(MINILM, device="cpu")

    def bertopic(texts: list[str], count: int | None) -> Any:
        """As its guide advises: k-means for a given count, and otherwise no outliers left over."""
        clusters = {"hdbscan_model": KMeans(count, random_state=0)} if count else {}
        model, embeddings = BERTopic(embedding_model=minilm, **clusters), minilm.encode(texts)
        model.umap_model.random_state = 0
        ids = model.fit_transform(texts, embeddings)[0]
        if -1 not in ids:
            return ids
        return model.reduce_outliers(texts, ids, strategy="embeddings", embeddings=embeddings)

    def kmeans(texts: list[str], count: int | None) -> Any:
        return count and KMeans(count, random_state=0).fit_predict(minilm.encode(texts))

    bertopic(warm_up, 5)  # numba compiles UMAP at its first use
    return {"BERTopic": bertopic, "MiniLM and k-means": kmeans}


def quality(data: Path, peers: bool) -> None:
    warm_up = labelled(data, "clinc150/train")[0][:4200]  # UMAP has other code past 4,096 rows
    groupers: dict[str, Grouper] = {"wordmote": lambda *given: wordmote.topics(*given).ids}
    groupers |= _peers(warm_up) if peers else {}
    for grouper in groupers.values():
        grouper(warm_up[:300], 5)
    for name in "banking77/test", "clinc150/test":
        texts, labels = labelled(data, name, "oos")
        for count in len(set(labels)), None:
            for who, grouper in groupers.items():
                start = time.process_time()
                if (ids := grouper(texts, count)) is not None:
                    seconds = time.process_time() - start
                    score = 100 * normalized_mutual_info_score(labels, ids)
                    found = f"NMI {score:.1f}, {len(set(ids))} topics, {seconds:.2f} s"
                    print(f"{name}, count {count}, {who}: {found}", flush=True)


def dev_quality(data: Path, _: bool) -> None:
    """What settings are chosen on: draws of training rows, as many as a test split has."""
    for name, each in ("banking77/train", 40), ("clinc150/train", 30):
        scores = []
        for seed in SEEDS:
            rows = Rows(*labelled(data, name, "oos")).each_label(each, seed)
            found = wordmote.topics(rows.texts, len(set(rows.labels)))
            scores.append(100 * normalized_mutual_info_score(rows.labels, found.ids))
        print(f"{name}: NMI {mean(scores):.1f}", flush=True)


def withheld(data: Path, _: bool) -> None:
    """A label comes back if it is most of one topic, and has ten of its 40 rows there."""
    texts, truth = labelled(data, "banking77/test")
    for split in "train-10", "train":
        rows, backs = list(zip(*labelled(data, f"banking77/{split}"), strict=True)), []
        for seed in SEEDS:
            lacked = random.Random(seed).sample(sorted(set(truth)), 7)
            known, labels = zip(*(row for row in rows if row[1] not in lacked), strict=True)
            found = wordmote.topics(texts, classifier=wordmote.learn(known, labels))
            backs.append(f"{len(came_back(found, truth) & set(lacked))} in {len(found)} topics")
        print(f"Of 7 labels withheld from {split}: {', '.join(backs)}", flush=True)


def came_back(found: wordmote.Topics, truth: Sequence[str]) -> set[str]:
    counts = Counter(zip(found.ids, truth, strict=True)).items()
    return {label for (i, label), n in counts if i >= 0 and n >= 10 and 2 * n > found[i].size}


def suggestions(data: Path, _: bool) -> None:
    texts, labels = labelled(data, "banking77/train")
    test, truth = labelled(data, "banking77/test")

    def learned(chosen: list[int], **options: Any) -> wordmote.Classifier:
        return wordmote.learn([texts[i] for i in chosen], [labels[i] for i in chosen], **options)

    def score(chosen: list[int]) -> float:
        return _share(learned(chosen).answer(test).labels, truth)

    first = wordmote.suggest(texts, 200)
    always = learned(first, always_answer=True)
    print(f"200 suggested rows, always answering: {_share(always.answer(test).labels, truth):.1f}")
    for count in 100, 200, 400, 500:
        first = wordmote.suggest(texts, count)
        drawn = (random.Random(seed).sample(range(len(texts)), count) for seed in SEEDS)
        line = f"{count} rows: suggested {score(first):.1f}, random {mean(map(score, drawn)):.1f}"
        half = wordmote.suggest(texts, count // 2)
        both = half + wordmote.suggest(texts, count // 2, learned(half))
        print(f"{line}, in two rounds {score(both):.1f}", flush=True)


def emails(data: Path, _: bool) -> None:
    """Each test text is the writer's own words, and a text of another label is quoted."""
    chance = random.Random(0)
    for name, step in ("banking77", 1), ("clinc150", 1), ("banking77", 8):
        rows, test = (labelled(data, f"{name}/{split}", "oos") for split in ("train-10", "test"))
        kept = set(sorted(set(rows[1]))[::step])
        (known, labels), (texts, truth) = (
            zip(*(row for row in zip(*split, strict=True) if row[1] in kept), strict=True)
            for split in (rows, test)
        )
        classifier, name = wordmote.learn(known, labels), f"{name}, {len(kept)} labels"
        whole = [whole_email(text, chance.choice(texts), chance) for text in texts]
        uncut = wordmote.Classifier(classifier.bundle, whole_texts=True)
        answers = classifier.answer(texts), classifier.answer(whole), uncut.answer(whole)
        own, cut, read = (_share(found.labels, truth) for found in answers)
        print(f"{name}: own words {own:.1f}, emails {cut:.1f}, read whole {read:.1f}", flush=True)
    reviews = zip(*labelled(data, "cebab/test"), strict=True)
    complaints = [text for text, label in reviews if label == "negative"]
    polite = [whole_email(text, "", chance) for text in complaints]
    for what, sentiment, given in (
        ("complaints", wordmote.load(), complaints),
        ("as polite emails", wordmote.load(), polite),
        ("read whole", wordmote.load(whole_texts=True), polite),
    ):
        print(f"{what}: {_share(sentiment.answer(given).labels, 'positive'):.1f}% positive")


def search(data: Path, _: bool) -> None:
    chance = random.Random(0)
    for name in "banking77/test", "imdb/test":
        texts = chance.sample(labelled(data, name)[0], 2000)
        numbers = chance.sample(range(10_000, 100_000), len(texts))
        rows = [f"{text} Order {number}" for text, number in zip(texts, numbers, strict=True)]
        firsts = Queries([f"order {number}" for number in numbers[:500]]).scores(rows).argmax(0)
        print(f"{name}: an order number's row is first for {_share(firsts, range(500)):.1f}%")


def scale(data: Path, _: bool) -> None:
    """In a whole process. Nearly all the texts differ."""
    names = "banking77/train", "clinc150/train", "tweeteval/train", "goemotions/train"
    texts = [text for name in names for text in labelled(data, name)[0]]
    random.Random(0).shuffle(texts)
    program = [sys.executable, "-c", "from wordmote.cli import main; exit(main())"]
    with tempfile.TemporaryDirectory() as folder:
        for count in 10_000, 50_000, 100_000:
            with open(path := f"{folder}/inbox.csv", "wb") as file:
                dated = ([text, f"{1 + i % 28} May 2025"] for i, text in enumerate(texts[:count]))
                write_rows(file, [["text", "date"], *dated])
            for command, end in ("topics", "csv"), ("suggest", "csv"), ("report", "html"):
                taken = cost([*program, command, "-f", path, "-o", f"{folder}/{command}.{end}"])
                print(f"{command}, {count:,} rows: {taken}", flush=True)


def _share(found: Any, truth: Any) -> float:
    return 100 * float(np.mean(np.array(found, object) == np.array(truth, object)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peers", dest="peers", action="store_false")
    every = [quality, dev_quality, withheld, suggestions, emails, search, scale]
    args, chosen = parts.parse(parser, every)
    for part in chosen:
        part(args.data, args.peers)


if __name__ == "__main__":
    main()
