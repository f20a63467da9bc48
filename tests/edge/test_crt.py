from math import lcm

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordmote.crt import Basis

quick = settings(derandomize=True, max_examples=80, deadline=None, database=None)
# From a few bits to past what float64 holds, so that every way of decoding is taken.
bounds = st.sampled_from([3, 8, 16, 26, 29, 40, 90]).flatmap(
    lambda bits: st.lists(st.integers(0, 2**bits), min_size=1, max_size=40)
)


def values_in(data, basis):
    edges = (
        st.sampled_from([-(m // 2), m // 2]) | st.integers(-(m // 2), m // 2) for m in basis.moduli
    )
    return [data.draw(edge) for edge in edges]


@quick
@given(bounds)
def test_moduli_are_odd_coprime_and_large_enough(bounds):
    basis = Basis.smallest(bounds)
    assert lcm(*basis.moduli) == basis.product and basis.product % 2
    assert all(m // 2 >= bound for m, bound in zip(basis.moduli, bounds, strict=True))


@quick
@given(bounds, st.data())
def test_an_integer_has_the_values_as_residues_and_decodes_to_them(bounds, data):
    basis = Basis.smallest(bounds)
    values = values_in(data, basis)
    integer = basis.encode(values)
    assert all((integer - v) % m == 0 for v, m in zip(values, basis.moduli, strict=True))
    assert basis.decode(integer) == values


@quick
@given(bounds, st.data())
def test_sums_and_differences_are_exact_up_to_the_edge_of_each_modulus(bounds, data):
    basis = Basis.smallest(bounds)
    result, a = values_in(data, basis), values_in(data, basis)
    rest = [r - x for r, x in zip(result, a, strict=True)]
    assert basis.decode(basis.encode(a) + basis.encode(rest)) == result
    assert basis.decode(basis.encode(a) - basis.encode([-x for x in rest])) == result


@quick
@given(bounds, st.data())
def test_centres_move_each_range_and_leave_the_integer_as_it_is(bounds, data):
    centres = [data.draw(st.integers(-(2**40), 2**40)) for _ in bounds]
    plain, moved = Basis.smallest(bounds), Basis.smallest(bounds, centres)
    values = [v + c for v, c in zip(values_in(data, plain), centres, strict=True)]
    assert moved.decode(plain.encode(values)) == values


@pytest.mark.parametrize("bits", range(2, 34, 2))
def test_the_largest_limbs_decode_exactly(bits):
    basis = Basis.holding(2**bits - 1, 300)
    addends, count = max(basis.addends, 1), basis.limbs(basis.encode_rows(np.ones((1, 300)))).size
    rows = np.random.default_rng(bits).choice([0, 65535 * addends], (8, count), p=[0.2, 0.8])
    for row, found in zip(rows, basis.decode_rows(rows.astype(np.uint32), addends), strict=True):
        integer = sum(limb << 16 * i for i, limb in enumerate(row.tolist()))
        expected = [(integer + m // 2) % m - m // 2 for m in basis.moduli]
        assert found.tolist() == basis.decode(integer) == expected


@pytest.mark.parametrize("bound", [60_000, 2**40])
def test_a_batch_of_unreduced_sums_decodes_in_one_product(bound):
    basis = Basis.holding(bound, 300)
    table = np.random.default_rng(0).integers(-600, 601, (3, 100, 300))
    assert basis.encode_rows(table[0])[7].tobytes() == basis.encode(table[0, 7].tolist()).to_bytes(
        basis.width, "little"
    )
    sums = [basis.limbs(basis.encode_rows(rows)).sum(0, np.uint32) for rows in table]
    assert basis.decode_rows(np.array(sums), 100).tolist() == table.sum(axis=1).tolist()
