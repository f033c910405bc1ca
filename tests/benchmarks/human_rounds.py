"""Do rounds of rating err as they say? python -m tests.benchmarks.human_rounds [TRIALS] [PART...]

All ratings are made up, by raters who are fitted to WMT24's. `calibration` runs these parts too.
The exit status is 1 if a figure leaves the band that it must hold.
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np

from scoring.inference import Method
from scoring.rating.significance import detectable_gap, round_method
from tests.benchmarks.rate_tables import print_tables
from tests.benchmarks.simulated_raters import fitted
from tests.benchmarks.simulated_rounds import DrawnRound, en_hi, reseeded
from tests.benchmarks.wmt24_ratings import load_ratings

FALSE_ALARMS, FOUND, SAVED = (3, 7), (70, 90), (25, 50)
SIZES, SMALL_SIZE = (100, 200, 400), 50
PLAIN, BY_DOMAIN = round_method(Method()), round_method(Method(average="domains"))
# Without a correction a pair's p owes nothing to other systems, so a round serves several pairs.
PAIRS_IN_A_ROUND = 5
# Four equal systems and a weak one enter the round before a tie-break.
FIRST_ROUND_LEADS = (0, 0, 0, 0, -1)
# This is the distance between the mean scores of WMT24's harshest and mildest annotators for Hindi.
HARSHER_BY = 30


def false_alarms(drawn, pairs, method=PLAIN, looks=1):
    """How often, in percent, two equal systems are called different at any of so many looks."""
    generator = np.random.default_rng(11)
    alarms = []
    while len(alarms) < pairs:
        tables = drawn.rate(generator, drawn.one_rater_each(generator, 2 * PAIRS_IN_A_ROUND))
        turn = generator.permutation(len(drawn.passages))[drawn.passage_numbers]
        seeded, differing = reseeded(method, generator), set()
        for look in range(1, looks + 1):
            is_done = turn < look * len(drawn.passages) / looks
            differing |= _differing(drawn.rank(tables * is_done[:, None], seeded))
        alarms += [(2 * at, 2 * at + 1) in differing for at in range(PAIRS_IN_A_ROUND)]
    return 100 * float(np.mean(alarms))


def with_a_harsh_kept_rater(drawn, trials):
    """Rank three equal systems, where a very harsh rater is kept from the team of the first.

    Return how often it is told apart from the second, and how often its score is the highest.
    """
    generator = np.random.default_rng(12)
    alarms = on_top = 0
    for _ in range(trials):
        raters = drawn.one_rater_each(generator, 3)
        tables, is_theirs = drawn.rate(generator, raters), raters[0] == 0
        tables[:, is_theirs, 0] = np.maximum(tables[:, is_theirs, 0] - HARSHER_BY, 0)
        tables[0, is_theirs] = 0
        ranking = drawn.rank(tables, reseeded(PLAIN, generator))
        alarms += (0, 1) in _differing(ranking)
        on_top += ranking.systems[0].id == "0"
    return 100 * alarms / trials, 100 * on_top / trials


def false_alarms_in_a_tie_break(first, pairs):
    """How often a tie-break tells apart the first round's best two, whom luck has put there."""
    generator = np.random.default_rng(13)
    second = DrawnRound.of(first.whole, len(first.positions), used=first.positions)
    alarms = []
    while len(alarms) < pairs:
        raters = first.one_rater_each(generator, len(FIRST_ROUND_LEADS))
        tables = first.rate(generator, raters, FIRST_ROUND_LEADS)
        systems = first.rank(tables, reseeded(PLAIN, generator)).systems
        leads = [FIRST_ROUND_LEADS[int(system.id)] for system in systems if system.unbeaten]
        if len(leads) > 1 and leads[0] == leads[1]:
            tables = second.rate(generator, second.one_rater_each(generator, len(leads)), leads)
            alarms.append((0, 1) in _differing(second.rank(tables, reseeded(PLAIN, generator))))
    return 100 * float(np.mean(alarms))


def ratings_saved(drawn, pairs):
    """The percentage of ratings that one rater for all systems saves at the same precision.

    The variance of a gap goes as one over the number of ratings, so this compares two variances.
    """
    generator = np.random.default_rng(14)

    def variance(hand_out):
        means = [
            drawn.rate(generator, hand_out(generator, 2))[..., 0].mean(axis=1) for _ in range(pairs)
        ]
        return np.square(np.diff(means)).mean()

    return 100 * float(1 - variance(drawn.one_rater_each) / variance(drawn.different_raters))


def found_after_a_round(planned, trials, method=PLAIN):
    """How often a gap is found that an earlier round of five systems says can be detected."""
    generator = np.random.default_rng(15)
    earlier = DrawnRound.of(planned.whole, 200)
    found = 0
    for _ in range(trials):
        tables = list(earlier.rate(generator, earlier.one_rater_each(generator, 5)))
        gap = detectable_gap(tables, earlier.segments, planned.segments, systems=2, method=method)
        found += _finds(gap, planned, method, generator)
    return 100 * found / trials


def found_after_an_upload(planned, trials):
    """The same, going by WMT24's real ratings, where a document's systems had different raters."""
    generator = np.random.default_rng(16)
    tables = list(load_ratings("hin").statistics)
    gap = detectable_gap(tables, planned.whole, planned.segments, systems=2, method=PLAIN)
    return 100 * sum(_finds(gap, planned, PLAIN, generator) for _ in range(trials)) / trials


def _finds(gap, drawn, method, generator):
    tables = drawn.rate(generator, drawn.one_rater_each(generator, 2), fitted().leads_for(gap))
    [pair] = drawn.rank(tables, reseeded(method, generator)).pairs
    return pair.significant and pair.a_id == "0"


def _differing(ranking):
    pairs = (pair for pair in ranking.pairs if pair.significant)
    return {tuple(sorted((int(pair.a_id), int(pair.b_id)))) for pair in pairs}


def _margin(percent, count):
    """Return half the width of the 95% interval of a share that was counted in so many trials."""
    return 1.96 * np.sqrt(percent * (100 - percent) / count)


def _rounds(sizes=SIZES):
    for size in sizes:
        drawn = DrawnRound.of(en_hi(), size)
        yield f"{drawn.segments.count} segments, {drawn.segments.units.count} documents", drawn


def rounds(trials):
    pairs = 2 * trials
    for row, drawn in _rounds((SMALL_SIZE, *SIZES)):
        yield row, "A round", false_alarms(drawn, pairs), FALSE_ALARMS
        yield row, "A tie-break", false_alarms_in_a_tie_break(drawn, pairs), FALSE_ALARMS
        yield row, "By domain", false_alarms(drawn, pairs, BY_DOMAIN), FALSE_ALARMS
        yield row, "Margin", _margin(5, pairs), None


def rounds_kept_rater(trials):
    for row, drawn in _rounds():
        alarms, on_top = with_a_harsh_kept_rater(drawn, 2 * trials)
        yield row, "False alarms", alarms, FALSE_ALARMS
        yield row, "Highest score", on_top, None


def rounds_tested_otherwise(trials):
    for row, drawn in _rounds():
        measure = partial(false_alarms, drawn, 2 * trials)
        yield row, "Bootstrap", measure(replace(PLAIN, test="bootstrap")), None
        yield row, "Bootstrap, by domain", measure(replace(BY_DOMAIN, test="bootstrap")), None
        yield row, "By segment", false_alarms(drawn, trials, Method(unit="segment")), None
        yield row, "Five looks", false_alarms(drawn, trials, looks=5), None


def rounds_saving(trials):
    for row, drawn in _rounds():
        yield row, "Ratings saved", ratings_saved(drawn, 20 * trials), SAVED


def rounds_power(trials):
    for row, drawn in _rounds():
        yield row, "After a round", found_after_a_round(drawn, trials), FOUND
        yield row, "By domain", found_after_a_round(drawn, trials // 2, BY_DOMAIN), FOUND
        yield row, "After an upload", found_after_an_upload(drawn, trials), (FOUND[0], 100)


PARTS = {
    part.__name__: part
    for part in (rounds, rounds_kept_rater, rounds_tested_otherwise, rounds_saving, rounds_power)
}

if __name__ == "__main__":
    sys.exit(print_tables(PARTS, sys.argv[1:]))
