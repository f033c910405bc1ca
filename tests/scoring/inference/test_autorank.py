"""AutoRank gives WMT25's values, with intervals and tests, also where the field is odd."""

import json
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.inference import Entry, Method, rank_statistics
from scoring.inference.autorank import AutoRankPart, rank_by_autorank
from scoring.inference.averaging import average_score
from scoring.metrics import compute_statistics, get_metric
from scoring.metrics.mean import Mean
from tests import texts

PUBLISHED = {
    "Shy": 1.0,
    "Gemini-2.5-Pro": 1.8,
    "GPT-4.1": 1.9,
    "Erlendur": 2.2,
    "TowerPlus-9B": 3.9,
    "ONLINE-B": 4.4,
    "AMI": 7.4,
}


def part(name, scores, higher_is_better=True):
    """`scores` has each system's score for each segment, which is NaN where it has none."""
    entries = []
    for system, own in scores.items():
        own = np.array(own, float)
        entries.append(Entry(system, system, np.column_stack([np.nan_to_num(own), ~np.isnan(own)])))
    return AutoRankPart(Mean(name.lower(), name, higher_is_better), f"{name}|test", entries)


def level(name, **means):
    return part(name, {system: [mean] * 20 for system, mean in means.items()})


def noisy(seed, size=120, **means):
    generator = np.random.default_rng(seed)
    return {system: generator.normal(mean, 5, size) for system, mean in means.items()}


def scores_of(ranking):
    return {system.id: system.score for system in ranking.systems}


def by_the_formula(higher_is_better):
    """Take `metrics x systems` scores, and return each system's AutoRank as WMT25 defines it."""
    scores = np.array(higher_is_better)
    spread = scores.max(axis=1) - np.percentile(scores, 25, axis=1)
    mean = ((scores.T - np.median(scores, axis=1)) / spread).mean(axis=1)
    return np.interp(mean, [mean.min(), mean.max()], [len(mean), 1])


def test_wmt25_gives_the_published_values(data):
    scores = defaultdict(lambda: defaultdict(list))
    for path in (data / "ratings" / "wmt25-en-is").iterdir():
        records = map(json.loads, path.read_text().splitlines())
        for record in sorted(records, key=lambda record: record["document_id"]):
            for metric, values in record["metric_scores"].items():
                scores[metric][path.stem] += values
    ranking = rank_by_autorank([part(name, own) for name, own in scores.items()])
    found = scores_of(ranking)
    assert {name: round(found[name], 1) for name in PUBLISHED} == PUBLISHED
    assert (ranking.systems[0].score, ranking.systems[-1].score) == (1, 33)


def test_computed_and_outside_metrics_combine_in_either_direction():
    names, metrics = list("abcde"), [get_metric("bleu"), get_metric("ter")]
    outputs = [texts.output(0.1 * number, number, 40) for number in range(1, 6)]
    statistics = compute_statistics(metrics, [texts.reference(40)], outputs, jobs=1)
    parts = [
        AutoRankPart(metric, metric.name, list(map(Entry, names, names, tables)))
        for metric, tables in zip(metrics, statistics, strict=True)
    ]
    parts.append(part("MQM", noisy(0, 40, a=3, b=1, c=9, d=4, e=5), higher_is_better=False))
    ranking = rank_by_autorank(parts)
    bleu, ter, mqm = (np.array([one.score(p.metric) for one in p.entries]) for p in parts)
    expected = by_the_formula([bleu, -ter, -mqm])
    assert scores_of(ranking) == pytest.approx(dict(zip(names, expected, strict=True)))
    assert ranking.parts[1].scores == dict(zip(names, ter, strict=True))
    assert (ranking.metric, ranking.higher_is_better) == ("autorank", False)
    assert ranking.signature == "autorank|of:bleu,ter,mqm & bleu & ter & MQM|test"
    assert "depends on who else is in the field" in " ".join(ranking.description)


@pytest.mark.parametrize(
    ("test", "correction"), list(product(["bootstrap", "randomization"], ["none", "max-t"]))
)
def test_over_one_metric_it_has_the_tests_and_the_stretched_intervals_of_that_one(test, correction):
    only = part("COMET", noisy(1, a=60, b=59.5, c=58, d=50))
    method = Method(test=test, correction=correction, resamples=300)
    own = rank_statistics(only.metric, only.entries, signature="", method=method)
    ranking = rank_by_autorank([only], method=method)
    assert [pair.p for pair in ranking.pairs] == [pair.p for pair in own.pairs]
    assert ranking.tied == own.tied != []
    best, worst = own.systems[0].score, own.systems[-1].score
    for system, unscaled in zip(ranking.systems, own.systems, strict=True):
        stretched = [1 + 3 * (best - end) / (best - worst) for end in reversed(unscaled.ci)]
        assert system.ci == pytest.approx(stretched)


def test_the_order_of_the_entries_leaves_no_trace():
    first, second = noisy(1, a=60, b=59, c=50), noisy(2, a=6, b=9, c=5)
    turned = dict(reversed(second.items()))
    assert rank_by_autorank([part("X", first), part("Y", second)]) == rank_by_autorank(
        [part("X", first), part("Y", turned)]
    )


@pytest.mark.parametrize(
    ("x", "y", "expected", "warning"),
    [
        ({}, {}, {}, ""),
        ({"a": 3}, {"a": 4}, {"a": 1}, ""),
        ({"a": 3, "b": 2}, {"a": 9, "b": 1}, {"a": 1, "b": 2}, "With two systems"),
        ({"a": 3, "b": 2}, {"a": 1, "b": 9}, {"a": 1, "b": 1}, "With two systems"),
        ({"a": 0.3, "b": 0.1 + 0.2}, {"a": 0, "b": 0}, {"a": 1, "b": 1}, "same score by X and Y"),
        (
            {"a": 1, "b": 1, "c": 1},
            {"a": 3, "b": 2, "c": 1},
            {"a": 1, "b": 2, "c": 3},
            "same score by X,",
        ),
        (
            {"a": 9, "b": 9, "c": 9, "d": 9, "e": 1},
            {"a": 1, "b": 1, "c": 1, "d": 1, "e": 1},
            {"a": 1, "b": 1, "c": 1, "d": 1, "e": 5},
            "share the best score by X",
        ),
    ],
)
def test_small_and_level_fields(x, y, expected, warning):
    ranking = rank_by_autorank([level("X", **x), level("Y", **y)])
    assert scores_of(ranking) == expected
    assert all(pair.significant == (pair.delta > 0) for pair in ranking.pairs)
    assert warning in " ".join(ranking.warnings)
    json.dumps(ranking.as_dict(), allow_nan=False)


def test_a_system_that_lacks_a_metric_is_named_and_moves_no_constant():
    x, y = noisy(1, a=60, b=59, c=50), noisy(2, a=6, b=9, c=5)
    strays = noisy(3, absent=99, unrated=0)
    ranking = rank_by_autorank([part("X", x | strays), part("Y", y | {"unrated": [np.nan] * 120})])
    assert ranking.systems == rank_by_autorank([part("X", x), part("Y", y)]).systems
    assert ranking.warnings == ["AutoRank leaves out absent and unrated, which lack Y."]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([], "at least one metric"),
        ([level("X", a=1), level("X", a=2)], "2 are named 'x'"),
        ([level("X", a=1), part("Y", {"a": [1, 2]})], "X has 20, Y has 2"),
        ([level("X", a=1), level("Y", b=1)], "a lacks Y; b lacks X"),
        ([level("X", a=1), level("Y", a=np.inf)], "a: .* not"),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow")
def test_refusals(parts, message):
    with pytest.raises(InputError, match=message):
        rank_by_autorank(parts)


@pytest.mark.parametrize("average", ["segments", "domains"])
@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_a_resample_without_a_rating_does_not_count_as_zero(average, test):
    """A third of the resamples miss the one segment on which `rare` was rated."""
    ratings = {"a": [90] * 40, "b": [80] * 40, "rare": [np.nan] * 39 + [85]}
    computed = part("X", {"a": [3] * 40, "b": [1] * 40, "rare": [2] * 40})
    ranking = rank_by_autorank(
        [part("ESA", ratings), computed],
        domains=["news"] * 20 + ["speech"] * 20,
        method=Method(test=test, average=average),
    )
    assert [system.id for system in ranking.systems] == ["a", "rare", "b"]
    assert ranking.systems[1].ci == pytest.approx((2, 2))
    assert "by ESA for only 1 segment of 40" in " ".join(ranking.warnings)


def test_segments_that_nobody_has_a_score_for_change_nothing():
    scores = noisy(1, a=60, b=59, c=50)
    padded = {system: [np.nan] * 30 + list(own) for system, own in scores.items()}
    assert rank_by_autorank([part("X", padded)]) == rank_by_autorank([part("X", scores)])


def test_by_domain_it_rests_on_the_averages_that_the_parts_show():
    domains, method = ["canary"] + ["news"] * 99 + ["speech"] * 20, Method(average="domains")
    x, y = noisy(1, a=60, b=59, c=50, d=55), noisy(2, a=6, b=9, c=5, d=7)
    x["c"][100:] += 30
    y["b"][100:], y["d"][1:90] = np.nan, np.nan
    only_the_canary = {"e": [1.0] + [np.nan] * 119}
    parts = [part("X", x), part("Y", y)]
    with_a_stray = [part("X", x | only_the_canary), part("Y", y | only_the_canary)]
    ranking = rank_by_autorank(with_a_stray, domains=domains, method=method)
    averages = [
        [average_score(one.metric, entry.statistics, domains, method) for entry in one.entries]
        for one in parts
    ]
    expected = dict(zip("abcd", by_the_formula(averages), strict=True))
    assert scores_of(ranking) == pytest.approx(expected)
    assert ranking.method.average == "domains"
    assert "no score by Y in some domain" in " ".join(ranking.warnings)


def test_a_system_that_lacks_a_domain_varies_as_much_as_the_others_say():
    domains, method = ["news"] * 200 + ["speech"] * 200, Method(average="domains")
    scores = noisy(1, 400, best=70, whole=60, half=60, worst=50)
    scores["half"][200:] = np.nan
    ranking = rank_by_autorank([part("X", scores)], domains=domains, method=method)
    widths = {system.id: system.ci[1] - system.ci[0] for system in ranking.systems}
    assert widths["half"] / widths["whole"] == pytest.approx(2**0.5, rel=0.15)
