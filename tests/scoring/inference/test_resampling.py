import tracemalloc

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.inference import TESTS, Entry, rank_statistics, resampling
from scoring.inference.units import choose_units
from tests.scoring.inference.boards import RESAMPLING_TESTS, Mean, noisy, rank, width


def ids(documents, size):
    return [f"d{number}" for number in range(documents) for _ in range(size)]


@pytest.mark.parametrize(
    ("unit", "documents", "expected"),
    [
        ("auto", None, ("segment", 870)),
        ("auto", ids(29, 30), ("segment", 870)),
        ("auto", ids(30, 29), ("document", 30)),
        ("segment", ids(30, 29), ("segment", 870)),
        ("document", ids(29, 30), ("document", 29)),
        ("document", None, ("segment", 870)),
    ],
)
def test_documents_are_the_unit_from_thirty_on_or_by_choice(unit, documents, expected):
    ranking = rank(noisy(5, segments=870), documents=documents, unit=unit, resamples=10)
    assert (ranking.method.unit, ranking.units) == expected


def test_a_document_id_is_due_for_each_segment():
    with pytest.raises(InputError, match="2 document ids for 300 segments"):
        rank(noisy(5), documents=["a", "b"])


@pytest.mark.parametrize("test", RESAMPLING_TESTS)
@pytest.mark.parametrize("spread", [np.repeat, np.tile])
def test_copies_of_a_segment_in_its_document_add_no_confidence(test, spread):
    systems = noisy(5.1, 5)
    copied = {name: spread(values, 9) for name, values in systems.items()}
    [pair] = rank(copied, documents=spread(np.arange(300), 9).tolist(), test=test).pairs
    assert pair.p == rank(systems, test=test).pairs[0].p > 0.05
    assert rank(copied, test=test).pairs[0].significant


@pytest.mark.parametrize(
    ("count", "drawn"), [(0, 0), (1, 1), (2, 1), (5, 2), (10, 6), (199, 195), (200, 200)]
)
def test_a_small_sample_is_resampled_with_four_units_fewer(count, drawn):
    assert choose_units("auto", count, None).drawn == drawn


def test_one_long_document_leaves_few_degrees_of_freedom():
    assert choose_units("document", 100, ids(10, 10)).freedom == 9
    assert choose_units("document", 20, ["long"] * 10 + ids(10, 1)).freedom == 400 / 110 - 1


def test_the_interval_from_twenty_segments_is_as_wide_as_students():
    [system] = rank(noisy(5, segments=20), resamples=20_000).systems
    assert width(system) == pytest.approx(2 * 2.093 / 19**0.5, rel=0.03)


def test_a_score_that_is_a_sum_keeps_its_scale_on_a_small_sample():
    class Total(Mean):
        def score(self, totals):
            return totals[..., 0]

    assert rank({"A": [2] * 10}, metric=Total()).systems[0].ci == pytest.approx((20, 20))


@pytest.mark.parametrize("test", TESTS)
def test_the_size_of_the_blocks_changes_nothing(test, monkeypatch):
    systems = noisy(5.1, 5, 4.9, 5.05)
    whole = rank(systems, test=test, resamples=200)
    monkeypatch.setattr(resampling, "_TABLE_CELLS", 1300)
    monkeypatch.setattr(resampling, "_BLOCK_CELLS", 7 * 300)
    assert rank(systems, test=test, resamples=200) == whole


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
@pytest.mark.parametrize("outlier", [0, -7, 2**23 - 20_001, 2**30 + 1])
def test_counts_of_any_size_are_summed_exactly(test, outlier):
    counts = np.random.default_rng(0).integers(100, size=(2, 300))
    counts[:, 0] = outlier
    as_counts = rank(dict(zip("AB", counts, strict=True)), test=test)
    assert as_counts == rank(dict(zip("AB", counts.astype(float), strict=True)), test=test)


@pytest.mark.parametrize(("systems", "segments", "resamples"), [(2, 10_000, 5000), (101, 9, 5000)])
def test_neither_all_resamples_nor_all_differences_are_held_at_once(systems, segments, resamples):
    counts = np.random.default_rng(0).integers(1, 9, size=(systems, segments, 2))
    entries = [Entry(str(number), "", rows) for number, rows in enumerate(counts)]
    method = rank({}, resamples=resamples, correction="max-t").method
    tracemalloc.start()
    rank_statistics(Mean(), entries, signature="", method=method)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 80e6  # the one matrix would take 400 MB, the other 200


@pytest.mark.parametrize("resamples", [1, 2, 21, 41, 999, 1000])
def test_quantiles_are_numpys_to_the_last_bit(resamples):
    replicates = np.random.default_rng(resamples).normal(30, 20, (200, resamples))
    shares = [0, 0.025, 0.5, 0.975, 1]
    expected = np.quantile(replicates, shares, axis=1)
    assert resampling.quantiles(replicates, shares).tolist() == expected.tolist()
