"""Classifiers on a real Dask cluster, whose processes talk over this machine's loopback."""

import pytest

import wordmote

distributed = pytest.importorskip("distributed")
dd, pandas = pytest.importorskip("dask.dataframe"), pytest.importorskip("pandas")


def label(part, classifier):
    answers = classifier.answer(part["text"])
    return part.assign(prediction=answers.labels, confidence=answers.confidences)


def test_a_cluster_gives_the_same_answers_to_a_table_in_parts(sample, tmp_path):
    rows = pandas.read_csv(sample)
    learned = wordmote.learn(rows["text"][::4], rows["label"][::4])
    learned.save(tmp_path / "b.mote")
    texts = [*rows["text"], None, "terible", "今日は雨です", "who built the pyramids"]
    table = pandas.DataFrame({"text": texts})
    parts = dd.from_pandas(table, npartitions=4)
    meta = {"text": "string", "prediction": "string", "confidence": "float64"}
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with distributed.Client(n_workers=2, threads_per_worker=2, **options):
        for classifier in wordmote.load(), wordmote.load(tmp_path / "b.mote"), learned:
            found = parts.map_partitions(label, classifier, meta=meta).compute()
            expected = classifier.answer(texts)
            assert found["prediction"].fillna("").tolist() == [x or "" for x in expected.labels]
            assert found["confidence"].tolist() == pytest.approx(expected.confidences, abs=1e-4)
