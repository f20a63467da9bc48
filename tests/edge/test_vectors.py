import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wordmote
from wordmote.bundle import writer

WORDS = ["king", "man", "woman", "queen", "red", "wine", "Paris", "well-made", "2"]
TABLE = np.random.default_rng(0).integers(-300, 301, (len(WORDS), 12))
TABLE[3] = TABLE[0] - TABLE[1] + TABLE[2] + 5
ROW = dict(zip(WORDS, TABLE.astype(object), strict=True))


def written(folder, parts):
    writer.write(folder / "vectors.mote", parts)
    return wordmote.load_vectors(folder / "vectors.mote")


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    return written(tmp_path_factory.mktemp("v"), writer.integer_parts(WORDS, TABLE / 100, 2))


def exact(vector):
    return [value / Fraction(10) ** vector.precision for value in vector.fixed()]


expressions = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: (
        st.tuples(st.sampled_from("+-*"), inner, inner)
        | st.tuples(st.just("scale"), st.sampled_from([0, 3, -7, 10**12, 0.5, -0.125, 1e-3]), inner)
    ),
    max_leaves=12,
)


def worked_out(expression, word, number):
    if isinstance(expression, str):
        return word(expression)
    operator, a, b = expression
    b = worked_out(b, word, number)
    if operator == "scale":
        return number(a) * b
    a = worked_out(a, word, number)
    return a + b if operator == "+" else a - b if operator == "-" else a * b


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(expressions)
def test_any_expression_equals_plain_arithmetic(vectors, expression):
    expected = worked_out(
        expression, lambda w: ROW[w] * Fraction(1, 100), lambda n: Fraction(str(n))
    )
    result = worked_out(expression, vectors.__getitem__, lambda n: n)
    assert exact(result) == list(expected)
    assert result.decode().tolist() == [float(value) for value in expected]


def test_a_hundred_thousand_terms_do_not_wrap(vectors):
    expected = list(ROW["king"] * 70_000 + ROW["red"] * 30_000)
    words = ["king"] * 70_000 + ["red"] * 30_000
    assert sum(vectors[word] for word in words).fixed() == expected
    assert vectors.compose(" ".join(words)).fixed() == expected


def test_the_integer_holds_each_value_as_a_residue(vectors):
    x = vectors["king"] - vectors["man"]
    expected = ROW["king"] - ROW["man"]
    assert [int(x) % m for m in x.moduli] == list(expected % np.array(x.moduli, object))


@pytest.mark.parametrize(("books", "size"), [(1, 2), (3, 8), (5, 32), (2, 256)])
def test_a_coded_word_is_the_sum_of_its_codewords(tmp_path, books, size):
    random = np.random.default_rng(1)
    codes = random.integers(0, size, (len(WORDS), books)).astype(np.uint8)
    codebooks = random.integers(-90, 91, (books, size, 7))
    vectors = written(tmp_path, writer.coded_parts(WORDS, codes, codebooks / 10, 1))
    expected = codebooks[np.arange(books), codes].sum(axis=1)
    assert [vectors.codes(word) for word in WORDS] == codes.tolist()
    assert [vectors[word].fixed() for word in WORDS] == expected.tolist()
    words, table = vectors.table()
    assert table == pytest.approx(expected[[WORDS.index(word) for word in words]] / 10)


@pytest.mark.parametrize("precision", range(-1, 8))
def test_every_precision_rounds_or_truncates(tmp_path, precision):
    table = np.array([[17.123456789, -0.7, -26.98765432]])
    scaled = [Fraction(str(value)) * Fraction(10) ** precision for value in table[0]]
    for truncate, rule in ((False, round), (True, int)):
        vectors = written(tmp_path, writer.integer_parts(["a"], table, precision, truncate))
        assert vectors["a"].fixed() == list(map(rule, scaled))


def test_values_of_different_bundles_do_not_mix(vectors, tmp_path):
    other = written(tmp_path, writer.integer_parts(WORDS, TABLE[::-1] / 100, 2))
    a, b = vectors["king"], other["king"]
    for mix in (lambda: a + b, lambda: a - b, lambda: a * b, lambda: vectors.nearest(b)):
        with pytest.raises(wordmote.WordmoteError, match="different bundles"):
            mix()
    assert a + wordmote.load_vectors(vectors.bundle.path)["king"] == 2 * a


def test_lookup_is_as_typed_then_in_lower_case(vectors):
    assert vectors["KING"] == vectors["king"] and vectors["Paris"].fixed() == list(ROW["Paris"])
    assert "king" in vectors and "kin" not in vectors and "king\nman" not in vectors
    assert len(vectors) == len(WORDS) and sorted(vectors) == sorted(WORDS)
    with pytest.raises(KeyError):
        vectors["zzqx"]


def test_compose_skips_unknown_words_but_needs_one_known(vectors):
    assert vectors.compose("Red, zzqx WINE!") == vectors["red"] + vectors["wine"]
    with pytest.raises(KeyError):
        vectors.compose("zzqx")


def test_related_is_the_cosine_of_the_sums(vectors):
    a, b = TABLE[4] + TABLE[5], TABLE[0]
    assert vectors.related("red wine", "king") == pytest.approx(a @ b / np.sqrt((a @ a) * (b @ b)))


def test_expressions(vectors):
    v = vectors
    assert v.evaluate("king - man + woman") == v.evaluate("king-man+woman")
    assert v.evaluate("- king + 0.5 * red wine") == 0.5 * v.compose("red wine") - v["king"]
    assert (
        v.evaluate("well-made + king * man + 2") == v["well-made"] + v["king"] * v["man"] + v["2"]
    )
    with pytest.raises(KeyError, match="zzqx"):
        v.evaluate("king - zzqx")
    for broken in ("", "king +", "king * * man", "2 * 2"):
        with pytest.raises(wordmote.InputError):
            v.evaluate(broken)


def test_nearest_leaves_out_the_words_of_the_query(vectors):
    x = vectors["king"] - vectors["man"] + vectors["woman"]
    found = vectors.nearest(x, k=50)
    assert found[0][0] == "queen" and found == vectors.nearest("king - man + woman", k=50)
    assert {word for word, _ in found} == set(WORDS) - {"king", "man", "woman"}


def test_vectors_and_their_values_pickle(vectors):
    x = vectors["king"] * vectors["red"]
    assert pickle.loads(pickle.dumps(x)) == x
    assert pickle.loads(pickle.dumps(vectors))["red"] == vectors["red"]


def test_a_lookup_reads_a_small_part_of_a_large_file(tmp_path):
    words = [f"w{i}" for i in range(30_000)]
    table = np.random.default_rng(0).normal(size=(len(words), 40))
    vectors = written(tmp_path, writer.integer_parts(words, table, 2))
    assert vectors["w12345"].decode() == pytest.approx(table[12345], abs=0.005)
    assert vectors.bundle.bytes_read < vectors.bundle.size / 30
