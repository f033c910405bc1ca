"""Do the tests err as often as they say? python -m tests.benchmarks.calibration [TRIALS] [PART...]

Every trial is made of real WMT24 output or ratings and goes through `rank_statistics`. Systems are
made truly equal by dealing real systems' outputs out at random, so each alarm is a false one.
The exit status is 1 if a figure leaves the band that it must hold. The last parts are those of
`human_rounds`, whose raters are simulated.
"""

import sys
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np

from scoring.inference import TESTS, Method, estimate_power, field, units
from tests.benchmarks import best_variant, by_domain, human_rounds, true_ranks
from tests.benchmarks.rate_tables import print_tables
from tests.benchmarks.trials import draw, entries, equal_systems, rank
from tests.benchmarks.wmt24_boards import load
from tests.benchmarks.wmt24_ratings import LANGUAGES, load_ratings

FALSE_ALARMS, ANY_PAIR, COVERAGE, POWER = (3, 7), (0, 7.5), (93, 97), (75, 90)
SEGMENTS, DOCUMENTS = Method(unit="segment"), Method(unit="document")
MAX_T = replace(DOCUMENTS, correction="max-t")
# A rank range can only miss if some pair is called wrongly, which max-T keeps as rare as alpha.
RANKS_UNDER_MAX_T = (92.5, 100)
RANK_METHODS = (("no correction", DOCUMENTS, None), ("max-T", MAX_T, RANKS_UNDER_MAX_T))
# Half of the false alarms favour the rival, so a single try leads at half the rate alpha.
ONE_TRY = (1, 4)
# Each domain is corrected for its own size, so their mean errs on the safe side.
DOMAIN_COVERAGE = (92.5, 100)


def false_alarms(board, trials, method, unit, *, count=2, size=None):
    """How often, in percent, any pair among `count` equal systems is called different."""
    generator = np.random.default_rng(1)
    # Without a correction a pair's p owes nothing to other systems, so trials can share a ranking.
    together = 1 if size or method.correction != "none" else 20 // count
    alarms = []
    while len(alarms) < trials:
        boards = [equal_systems(board, generator, count, unit, size) for _ in range(together)]
        systems = np.concatenate([systems for systems, _ in boards])
        ranking = rank(board, systems, boards[0][1], method, generator)
        differing = {
            (int(pair.a_id) // count, int(pair.b_id) // count)
            for pair in ranking.pairs
            if pair.significant
        }
        alarms += [(trial, trial) in differing for trial in range(together)]
    return 100 * float(np.mean(alarms))


def coverage(board, trials, unit, size):
    """How often the interval from a sample holds the system's score on the full test set."""
    generator = np.random.default_rng(2)
    covered = 0
    for _ in range(trials):
        rows = generator.choice(board.statistics)
        segments, owners = draw(board, generator, unit, size)
        ranking = rank(board, [rows[segments]], owners.tolist(), Method(unit=unit), generator)
        low, high = ranking.systems[0].ci
        covered += bool(low <= board.metric.score(rows.sum(axis=0)) <= high)
    return 100 * covered / trials


def detection(board, trials, unit, pair):
    """How often a real gap is found on as many units as the power estimate says that it needs."""
    generator = np.random.default_rng(3)
    systems = board.statistics[[board.names.index(name) for name in pair]]
    first, second = board.metric.score(systems.sum(axis=1))
    method = Method(unit=unit)
    _, owners = draw(board, generator, unit, None)
    power = estimate_power(board.metric, entries(systems), documents=owners.tolist(), method=method)
    size = round(power.segments_for(first - second) * (owners.max() + 1) / len(owners))
    found = 0
    for _ in range(trials):
        segments, owners = draw(board, generator, unit, size)
        [result] = rank(board, systems[:, segments], owners.tolist(), method, generator).pairs
        found += result.significant and result.a_id == "0"
    return first - second, size, 100 * found / trials


def sacrebleu_false_alarms(board, trials, unit):
    """sacreBLEU's own paired bootstrap on the same statistics, at 200 resamples to save time."""
    from sacrebleu import BLEU, significance

    bleu = BLEU()
    bleu._extract_corpus_statistics = lambda statistics, _: statistics
    run = significance._paired_bs_test
    generator = np.random.default_rng(1)
    alarms = 0
    for _ in range(trials):
        baseline, system = equal_systems(board, generator, 2, unit)[0].tolist()
        score = significance.Result(bleu._aggregate_and_compute(baseline).score)
        seed = generator.integers(1 << 32)
        _, results = run({"": (baseline, score)}, "", system, None, {"": bleu}, 200, seed=seed)
        alarms += results[""].p_value <= 0.05
    return 100 * alarms / trials


def uncorrected():
    return patch.object(units, "_CORRECTED_BELOW", 0)


def each_test(board, trials):
    columns = {
        "Swapped by segment": ("segment", SEGMENTS),
        "By document, segments resampled": ("document", SEGMENTS),
        "By document, documents resampled": ("document", DOCUMENTS),
    }
    for test in TESTS:
        for column, (unit, method) in columns.items():
            held = unit == method.unit and test in ("bootstrap", "randomization")
            rate = false_alarms(board, trials, replace(method, test=test), unit)
            yield test, column, rate, FALSE_ALARMS if held else None


def peer(board, trials):
    for unit in ("segment", "document"):
        rate = sacrebleu_false_alarms(board, trials, unit)
        yield "sacreBLEU --paired-bs", f"Swapped by {unit}", rate, None


def other_metrics(_, trials):
    for name in ("chrf", "rouge1"):
        for unit in ("segment", "document"):
            rate = false_alarms(load(name), trials, Method(unit=unit), unit)
            yield name, f"Swapped by {unit}", rate, FALSE_ALARMS


def ten_systems(board, trials):
    for unit, size in (("segment", None), ("document", None), ("document", 30), ("document", 10)):
        row, max_t = f"{size or 'All'} {unit}s", Method(unit=unit, correction="max-t")
        measure = partial(false_alarms, board, trials, unit=unit, count=10, size=size)
        yield row, "No correction", measure(Method(unit=unit)), None
        yield row, "Max-T", measure(max_t), ANY_PAIR
        with uncorrected():
            yield row, "Max-T, no allowance for size", measure(max_t), None


def ten_systems_randomized(board, trials):
    method = Method(test="randomization", correction="max-t")
    rate = false_alarms(board, trials, method, "document", count=10)
    yield "All documents", "Max-T", rate, ANY_PAIR


def small_samples(board, trials):
    for unit, sizes in (("document", (10, 30, 100)), ("segment", (10, 30, 100, 300))):
        method = Method(unit=unit)
        for size in sizes:
            row, held = f"{size} {unit}s", unit == "document" or size >= 100
            rate = false_alarms(board, trials, method, unit, size=size)
            yield row, "False alarms", rate, FALSE_ALARMS if held else None
            yield row, "Coverage", coverage(board, trials, unit, size), COVERAGE if held else None
            with uncorrected():
                rate = false_alarms(board, trials, method, unit, size=size)
                yield row, "False alarms, uncorrected", rate, None
                yield row, "Coverage, uncorrected", coverage(board, trials, unit, size), None


def power(board, trials):
    for pair in (("ONLINE-B", "GPT-4"), ("GPT-4", "ONLINE-G"), ("Aya23", "IKUN")):
        for unit in ("segment", "document"):
            gap, size, found = detection(board, trials, unit, pair)
            yield f"{' over '.join(pair)}, {gap:.2f} BLEU, {size} {unit}s", "Found", found, POWER


def rank_cells(row, rates, band):
    yield row, "Best is unbeaten", rates.best_unbeaten, band
    yield row, "One range, on average", rates.average_range, band
    yield row, "One range, at worst", rates.worst_range, band
    yield row, "All ranges at once", rates.all_ranges, band


def real_ranks(board, trials):
    for label, method, band in RANK_METHODS:
        rates = true_ranks.of_real_systems(board, trials, method)
        yield from rank_cells(f"Real systems, {label}", rates, band)


def equal_ranks(board, trials):
    for count in (5, 10, 25):
        for label, method, band in RANK_METHODS:
            row = f"{count} equal systems, {label}"
            rates = true_ranks.of_equal_systems(board, trials, method, count)
            yield from rank_cells(row, rates, band)
            yield row, "All are unbeaten", rates.all_unbeaten, band


def trying_often(board, trials):
    for variants in (1, 5, 20):
        row, band = f"Best of {variants}", ONE_TRY if variants == 1 else None
        measure = partial(best_variant.false_leads, board, trials, variants=variants)
        yield row, "No correction", measure(DOCUMENTS), band
        yield row, "Max-T, best variant ranked", measure(MAX_T), band
        yield row, "Max-T, all variants ranked", measure(MAX_T, keep_all=True), ANY_PAIR


def domains(board, trials):
    yield from _domain_cells("BLEU", board, trials)


def rated_domains(_, trials):
    yield from _domain_cells("ESA en-cs", load_ratings("ces"), trials)


def _domain_cells(label, board, trials):
    shapes = {"the real domains": {}}
    shapes |= {f"one domain of {size}": {"one": size} for size in (1, 2, 3, 5, 8)}
    shapes |= {f"each domain of {size}": {"each": size} for size in (2, 5)}
    for name, shape in shapes.items():
        row, sizes = f"{label}, {name}", by_domain.sizes(board, **shape)
        is_small = min(sizes.values()) < field.FEWEST_UNITS_IN_A_DOMAIN
        measure = partial(by_domain.false_alarms, board, trials, sizes=sizes if shape else None)
        rate = measure()
        yield row, "False alarms", rate, ANY_PAIR
        with patch.object(field, "FEWEST_UNITS_IN_A_DOMAIN", 0):
            yield row, "By the bootstrap alone", measure() if is_small else rate, None
        covered = by_domain.coverage(board, trials, sizes)
        yield row, "Coverage", covered, None if is_small else DOMAIN_COVERAGE


def ten_systems_by_domain(board, trials):
    method = replace(by_domain.BY_DOMAIN, correction="max-t")
    for label, one in (("BLEU", board), ("ESA en-cs", load_ratings("ces"))):
        yield label, "Max-T", by_domain.false_alarms(one, trials, method, count=10), ANY_PAIR


def wilcoxon(board, trials):
    boards = {f"ESA, {language}": load_ratings(language) for language in LANGUAGES}
    for label, one in (boards | {"BLEU": board}).items():
        for average in ("domains", "segments"):
            method = Method(test="wilcoxon", average=average, resamples=1)  # p needs no resamples.
            yield label, f"Over {average}", by_domain.false_alarms(one, trials, method), None


PARTS = {
    part.__name__: part
    for part in (
        each_test,
        peer,
        other_metrics,
        ten_systems,
        ten_systems_randomized,
        small_samples,
        power,
        real_ranks,
        equal_ranks,
        trying_often,
        domains,
        rated_domains,
        ten_systems_by_domain,
        wilcoxon,
    )
}


def main(arguments):
    on_the_board = {name: partial(part, load()) for name, part in PARTS.items()}
    return print_tables(on_the_board | human_rounds.PARTS, arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
