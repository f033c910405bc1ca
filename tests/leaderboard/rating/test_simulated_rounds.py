"""The calibration's rounds skip the site, and must give its numbers. The ratings are made up."""

from dataclasses import asdict

import numpy as np
import pytest

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Assignment, Rater, TestSet
from leaderboard.organizing import testsets
from leaderboard.organizing.rounds import tie_breaks
from scoring import formats
from tests.benchmarks.human_rounds import BY_DOMAIN, PLAIN
from tests.benchmarks.simulated_rounds import DrawnRound, en_hi
from tests.leaderboard import rounds
from tests.leaderboard.campaign import file, work
from tests.shared import lines

SIZE = 30


def enter_on_en_hi(campaign, data, average):
    """Return a test set with WMT24's documents, and three entries that share no output."""
    documents = lines(data / "wmt24" / "en-hi" / "documents.tsv")
    sources, reference, *outputs = (
        [f"{word} {number}" for number in range(len(documents))]
        for word in ("Source", "Reference", "First", "Second", "Third")
    )
    text = formats.read_test_set(file(sources), [file(reference)], file(documents))
    test_set = TestSet(task=campaign.task, slug="en-hi", title="en-hi", target_lang="hi")
    test_set.phase, test_set.method_options = campaign.phase, {"average": average}
    testsets.create(campaign.users["olga"], test_set, text, MetricChoice(["chrf"]))
    for by, output in zip(("ada", "bob", "olga"), outputs, strict=True):
        campaign.send(by, output, name=by, test_set="en-hi")
    work()
    return test_set, list(test_set.submissions.order_by("pk"))


def play_both_ways(campaign, round_, entries, drawn, method):
    """Give the site the simulated scores, and compare its ranking with the simulation's."""
    assert [passage.positions for passage in round_.passages.all()] == drawn.passages
    generator = np.random.default_rng(round_.passages.count())
    tables = drawn.rate(generator, drawn.one_rater_each(generator, len(entries)))
    ids = [entry.pk for entry in entries]

    def judge(item):
        score = tables[ids.index(item.submission_ids[0]), drawn.positions.index(item.position), 0]
        return 0 if item.is_spoiled else int(score)

    rounds.rate_all(round_, judge)
    rounds.close(campaign, round_)
    by_alpha = Assignment.objects.filter(round_rater__rater__team=campaign.alpha)
    for kept in by_alpha.filter(passage__round=round_):
        tables[0, np.isin(drawn.positions, kept.passage.positions)] = 0

    on_site, simulated = campaign.rankings("olga", "en-hi")[-1], drawn.rank(tables, method)
    assert on_site["method"].items() >= asdict(method).items()
    assert [pair["p"] for pair in on_site["pairs"]] == [pair.p for pair in simulated.pairs]
    for shown, system in zip(on_site["systems"], simulated.systems, strict=True):
        assert shown["name"] == entries[int(system.id)].name
        assert [shown["score"], *shown["ci"]] == pytest.approx([system.score, *system.ci])


def test_a_round_and_its_tie_break_give_the_simulations_numbers(campaign, data):
    test_set, entries = enter_on_en_hi(campaign, data, "segments")
    first = DrawnRound.of(en_hi(), SIZE)
    round_ = rounds.open_round(campaign, segments=SIZE, test_set=test_set)
    play_both_ways(campaign, round_, entries, first, PLAIN)

    tie_break = tie_breaks.open_tie_break(campaign.users["olga"], round_)
    second = DrawnRound.of(en_hi(), SIZE, used=first.positions)
    play_both_ways(campaign, tie_break, entries, second, PLAIN)


def test_so_does_a_round_by_domain_with_a_rater_who_is_kept_from_a_team(campaign, data):
    test_set, entries = enter_on_en_hi(campaign, data, "domains")
    round_ = rounds.open_round(campaign, segments=SIZE, test_set=test_set)
    Rater.objects.filter(pk=round_.raters.first().rater_id).update(team=campaign.alpha)
    play_both_ways(campaign, round_, entries, DrawnRound.of(en_hi(), SIZE), BY_DOMAIN)
    systems = campaign.rankings("olga", "en-hi")[-1]["systems"]
    assert min(systems, key=lambda system: system["segments"])["name"] == "ada"
