import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.testsets import METHODS, Plan
from scoring.testsets.positions import BLOCK, choose, quotas, stride, tally


@given(st.integers(1, 3000), st.integers(1, 3000))
def test_a_stride_is_even_and_leaves_no_longer_gap_at_the_end(size, more):
    total = size + more
    gaps = np.diff([*stride(total, size), total])
    assert len(gaps) == size
    assert 1 <= gaps.min() <= gaps.max() <= gaps.min() + 1


@given(st.lists(st.integers(0, 50), min_size=1).filter(any), st.data())
def test_quotas_add_up_and_are_within_one_of_the_exact_share(counts, data):
    size = data.draw(st.integers(1, sum(counts)))
    result = quotas(counts, size)
    assert sum(result) == size
    for quota, count in zip(result, counts, strict=True):
        assert abs(quota - size * count / sum(counts)) < 1


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 3)), min_size=1),
    st.sampled_from(list(METHODS)),
    st.booleans(),
    st.data(),
)
def test_every_plan_takes_its_size_from_what_is_available(rows, method, by_domain, data):
    available = np.array([True, *(row[0] for row in rows)])
    domains = np.array([0, *(row[1] for row in rows)], np.uint16)
    total = int(available.sum())
    size = data.draw(st.integers(1, total))
    largest = {"stride": (total - 1) // size, "consecutive": total - size, "random": 0}[method]
    plan = Plan(size, method, offset=data.draw(st.integers(0, largest)), by_domain=by_domain)
    chosen = choose(available, domains, plan)
    assert len(chosen) == size
    assert available[chosen].all()
    assert (np.diff(chosen) > 0).all()


def test_working_in_blocks_changes_nothing():
    random = np.random.default_rng(0)
    available = random.random(3 * BLOCK + 5) < 0.3
    codes = random.integers(0, 5, len(available), np.uint16)
    expected = np.flatnonzero(available)[stride(available.sum(), 777)]
    assert choose(available, None, Plan(777)).tolist() == expected.tolist()
    assert tally(codes, available).tolist() == np.bincount(codes[available]).tolist()


@pytest.mark.parametrize(("method", "largest"), [("stride", 10), ("consecutive", 95)])
def test_the_largest_offset_reaches_the_last_row_and_one_more_is_refused(method, largest):
    available = np.ones(105, bool)
    assert choose(available, None, Plan(10, method, offset=largest))[-1] == 104
    with pytest.raises(InputError, match=f"10 of 105 segments it can be at most {largest}"):
        choose(available, None, Plan(10, method, offset=largest + 1))
