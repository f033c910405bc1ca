import csv
from collections import Counter, defaultdict
from random import Random

import pytest

from scoring.rating.attention import Attention, AttentionVerdict, attention

NOTICES, MISSES, TOO_FEW = AttentionVerdict


def chance_of_ever(verdict, share_lower, copies=300):
    """The exact chance that someone who looks after every copy sees this verdict at some time."""
    by_lower, seen = {0: 1.0}, 0.0
    for count in range(1, copies + 1):
        after = defaultdict(float)
        for lower, chance in by_lower.items():
            after[lower + 1] += chance * share_lower
            after[lower] += chance * (1 - share_lower)
        by_lower = {}
        for lower, chance in after.items():
            if Attention(lower, 0, count - lower, 0).verdict == verdict:
                seen += chance
            else:
                by_lower[lower] = chance
    return seen


def test_drops_are_counted_and_averaged():
    assert attention([30, 0, -6, 16]) == Attention(lower=2, same=1, higher=1, mean_drop=10)
    assert attention([]) == Attention(0, 0, 0, None)


@pytest.mark.parametrize(
    ("drops", "verdict"),
    [
        ([], TOO_FEW),
        ([90] * 6, TOO_FEW),
        ([1] * 7, NOTICES),
        ([0] * 3, TOO_FEW),
        ([0] * 4, MISSES),
        ([100] * 3 + [-1] * 9, MISSES),
    ],
)
def test_a_verdict_waits_for_enough_copies(drops, verdict):
    assert attention(drops).verdict == verdict


def test_the_error_rates_hold_however_often_one_looks():
    assert 0.03 < chance_of_ever(NOTICES, share_lower=0.5) < 0.05
    assert 0.02 < chance_of_ever(MISSES, share_lower=0.8) < 0.05


def test_raters_who_score_at_random_are_found_out():
    score = Random(1).randrange
    raters = [attention([score(101) - score(101) for _ in range(50)]) for _ in range(400)]
    verdicts = Counter(rater.verdict for rater in raters)
    assert verdicts[MISSES] > 0.9 * len(raters)
    assert verdicts[NOTICES] < 0.01 * len(raters)


def test_most_of_wmt24s_raters_pass_on_their_twelve_copies_and_none_fails(data):
    with (data / "ratings/wmt24-esa.csv").open(newline="") as file:
        rows = sorted(csv.reader(file), key=lambda row: float(row[-1]))
    latest = {tuple(row[:4]): int(row[6]) for row in rows}
    drops = defaultdict(list)
    for (rater, system, line, kind), score in latest.items():
        if kind == "BAD":
            drops[rater].append(latest[rater, system, line, "TGT"] - score)
    assert Counter(attention(own).verdict for own in drops.values()) == {NOTICES: 89, TOO_FEW: 14}
