import tracemalloc

import numpy as np
import pytest

import wordmote
from wordmote.bundle import writer

WORDS = [f"w{i:04}" for i in range(1500)]


def by_brute_force(vectors, query, k):
    words = [word for word in vectors if word not in query.sources]
    table, x = np.array([vectors[word].decode() for word in words]), query.decode()
    cosines = table @ x / np.maximum(np.linalg.norm(table, axis=1) * np.linalg.norm(x), 1e-30)
    return dict(zip(words, cosines, strict=True)), np.sort(cosines)[::-1][:k]


def check(vectors, query, k):
    found = vectors.nearest(query, k)
    cosines, best = by_brute_force(vectors, query, k)
    assert len(dict(found)) == len(found)
    assert [cosine for _, cosine in found] == pytest.approx(best, abs=1e-12)
    assert [cosines[word] for word, _ in found] == pytest.approx(best, abs=1e-12)


def opened(tmp_path, parts):
    writer.write(tmp_path / "v.mote", parts)
    return wordmote.load_vectors(tmp_path / "v.mote")


@pytest.mark.parametrize("shape", [(1, 2), (19, 2), (7, 8), (9, 16), (4, 32), (3, 256)])
def test_codes_give_the_exact_neighbours(tmp_path, shape):
    random = np.random.default_rng(0)
    codes = random.integers(shape[1], size=(len(WORDS), shape[0]), dtype=np.uint8)
    codebooks = random.normal(0.3, 1, (*shape, 6)) * random.lognormal(size=(*shape, 1))
    vectors = opened(tmp_path, writer.coded_parts(WORDS, codes, codebooks, 2))
    a, b = vectors["w0001"], vectors["w0002"]
    for query, k in (a, 1), (-a, 5), (3 * a - b, 40), (a * b, 5), (a, 9999):
        check(vectors, query, k)


def test_integers_give_the_exact_neighbours(tmp_path):
    table = np.random.default_rng(0).normal(size=(len(WORDS), 6))
    table[7] = 0
    vectors = opened(tmp_path, writer.integer_parts(WORDS, table, 1))
    for k in 1, 10, 9999:
        check(vectors, vectors["w0001"] - vectors["w0002"], k)


@pytest.mark.parametrize("kind", ["codes", "sum"])
def test_with_and_without_stored_lengths(bundles, kind):
    vectors = wordmote.load_vectors(bundles[kind])
    assert ("lengths" in vectors.bundle) == (kind == "codes")
    for word in list(vectors)[::25]:
        check(vectors, vectors[word], 3)


def test_a_zero_vector_has_no_neighbours(bundles):
    with pytest.raises(wordmote.InputError, match="zero"):
        wordmote.load_vectors(bundles["codes"]).nearest("king - king")


def test_the_shipped_vectors_are_searched_without_their_table():
    vectors = wordmote.load_vectors()
    assert (len(vectors), vectors.dimensions) == (100_000, 300)
    assert vectors.bundle.size <= 8_000_000
    tracemalloc.start()
    try:
        assert vectors.nearest("king - man + woman")[0][0] == "queen"
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100_000 * 300 * 4 / 5
