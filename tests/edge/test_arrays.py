from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from wordmote.arrays import RowCache
from wordmote.models.layers import means

TABLE = np.arange(3000.0).reshape(1000, 3)


@pytest.mark.parametrize("capacity", [0, 5, 300])
def test_threads_get_the_right_rows_from_a_cache_of_any_capacity(capacity):
    cache = RowCache(TABLE.__getitem__, len(TABLE), capacity)

    def check(seed):
        chance = np.random.default_rng(seed)
        for size in chance.integers(1, 100, 200):
            numbers = chance.integers(0, len(TABLE), (2, size), np.int32)
            assert (cache.take(numbers) == TABLE[numbers]).all()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, range(4)))


def test_a_full_cache_keeps_the_rows_that_are_being_asked_for():
    computed = []
    cache = RowCache(lambda rows: computed.extend(rows) or TABLE[rows], len(TABLE), 10)
    for rare in range(1, 100):
        assert len(cache.find(np.array([0, rare], np.intp))[0]) <= 11
    assert sorted(computed) == list(range(100))


@pytest.mark.parametrize("count", [1, 63, 64, 500])
def test_means_of_groups(count):
    lengths = np.random.default_rng(0).integers(1, 9, count).astype(np.intp)
    rows = np.random.default_rng(1).random((lengths.sum(), 7), np.float32)
    wanted = [group.mean(0) for group in np.split(rows, lengths.cumsum(dtype=np.intp)[:-1])]
    assert means(rows, lengths) == pytest.approx(np.array(wanted), abs=1e-6)
