import numpy as np
import pytest
import torch

from wordmote import WordmoteError
from wordmote_export.codes import learn_codes

SHAPES = [(4, 16), (36, 16)]  # short codes start from the autoencoder, long ones from k-means


def random_table(rows, dimensions):
    return np.random.default_rng(0).normal(size=(rows, dimensions)).astype(np.float32)


def errors(table, codes, codebooks):
    return np.square(table - codebooks[np.arange(len(codebooks)), codes].sum(1)).mean(1)


@pytest.mark.parametrize("seed", range(4))
def test_a_table_made_from_codes_is_nearly_recovered(seed):
    codebooks = random_table(3 * 4, 20).reshape(3, 4, 20)
    codes = np.random.default_rng(1).integers(4, size=(600, 3))
    table = codebooks[np.arange(3), codes].sum(1)
    assert errors(table, *learn_codes(table, 3, 8, seed=seed)).mean() < 0.01 * table.var()


@pytest.mark.parametrize(("books", "size"), SHAPES)
def test_codes_beat_the_best_scalar_quantiser(books, size):
    table = random_table(2000, 2 * books)
    codes, codebooks = learn_codes(table, books, size, effort=0.3 if books > 4 else 1)
    assert (codes.dtype, codes.shape, codes.max()) == (np.uint8, (2000, books), size - 1)
    assert (codebooks.dtype, codebooks.shape) == (np.float32, (books, size, 2 * books))
    assert errors(table, codes, codebooks).mean() < 0.1175  # Lloyd-Max, two bits a value
    assert np.abs(codebooks).max() < np.abs(table).max()


@pytest.mark.parametrize(("books", "size"), SHAPES)
def test_a_seed_fixes_the_result_and_leaves_torch_alone(books, size):
    table, state = random_table(300, 8), torch.get_rng_state()
    a, b, c = (learn_codes(table, books, size, seed=seed, effort=0.05) for seed in (1, 1, 2))
    assert all(map(np.array_equal, a, b))
    assert not np.array_equal(a[0], c[0])
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(("books", "size"), [*SHAPES, (2, 256)])
@pytest.mark.parametrize("table", [random_table(1, 3), random_table(9, 5), np.zeros((4, 2), "f")])
def test_fewer_rows_than_codewords(table, books, size):
    assert errors(table, *learn_codes(table, books, size, effort=0.2)).max() < 0.01


def test_heavy_rows_are_kept_best():
    table, weights = random_table(1500, 16), np.repeat([1e4, 1, 0], [15, 1385, 100])
    found = errors(table, *learn_codes(table, 4, 16, weights=weights, effort=0.2))
    assert found[:15].mean() < 0.05 * found[15:].mean()


def test_codes_are_picked_for_the_rounded_codewords():
    table = random_table(1500, 8) / 8
    codes, codebooks = learn_codes(table, 6, 8, effort=0.3)
    fitted = learn_codes(table, 6, 8, effort=0.3, precision=1)
    assert np.allclose(fitted[1], fitted[1].round(1))
    assert errors(table, *fitted).mean() < errors(table, codes, codebooks.round(1)).mean()


@pytest.mark.parametrize(
    ("books", "size", "weights"),
    [(0, 4, None), (2, 3, None), (64, 256, None), (2, 4, [1]), (2, 4, [1, np.inf]), (2, 4, [0, 0])],
)
def test_impossible_requests_are_refused(books, size, weights):
    with pytest.raises(WordmoteError):
        learn_codes(random_table(2, 2), books, size, weights=weights)
