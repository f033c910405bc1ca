"""How entries are leased to scorers, and what becomes of their reports."""

from statistics import fmean

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.models import LiveScores, Submission
from leaderboard.organizing.live import claims
from tests import texts
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.scorers import (
    PlayedScorer,
    ids,
    let_leases_end,
    scores_by_name,
    shares_right,
)


def test_the_first_scorer_makes_the_metric_without_a_version_and_its_means_are_ranked(entered):
    entries = PlayedScorer(entered).score_all()
    names = dict(Submission.objects.values_list("pk", "name"))
    expected = {names[one["submission"]]: fmean(shares_right(one)) for one in entries}
    assert len(expected) == 3 and scores_by_name(entered) == pytest.approx(expected)
    assert [one["metric"] for one in entered.rankings()] == ["bleu", "chrf", "judge"]
    assert entered.test_set.version.number == 1
    assert (entries[0]["sources"], entries[0]["references"]) == (
        texts.sources(),
        [texts.reference()],
    )
    assert "Aurora" not in str(entries) and "Alpha" not in str(entries)


def test_later_entries_and_test_sets_are_covered_unless_test_sets_are_named(entered):
    narrow, wide = PlayedScorer(entered, test_sets=["EN-DE"]), PlayedScorer(entered, "two")
    narrow.score_all()
    entered.add_test_set("other")
    late = entered.submit("ada", "Late", test_set="other")
    assert narrow.claim() is None
    assert ids(wide.score_all()) == [late.pk]
    assert list(scores_by_name(entered, test_set="other")) == ["Late"]
    assert "no test set “typo”" in narrow.refusal(test_sets=["typo"])
    assert narrow.claim(test_sets=["deleted"], is_starting=False) is None


def test_a_live_metric_has_an_overall_table(entered):
    entered.add_test_set("other")
    for name in ("ada", "bob"):
        entered.submit(name, "Elsewhere", 0.4, len(name), test_set="other")
    PlayedScorer(entered).score_all()
    tables = entered.api(None, "get", "/mt/ranking").json()["rankings"]
    assert [len(one["systems"]) for one in tables if one["metric"] == "judge"] == [2]


def test_scorers_share_the_work_and_a_repeated_request_gets_the_same_entry(entered):
    scorers = [PlayedScorer(entered, name) for name in "abcd"]
    entries = [scorer.claim() for scorer in scorers]
    assert len(set(ids(entries[:3]))) == 3 and entries[3] is None
    assert scorers[3].ask().json()["waiting"] == 3
    assert scorers[1].claim() == entries[1]
    assert set(LiveScores.objects.values_list("attempts", flat=True)) == {1}


def test_an_ended_lease_goes_to_another_scorer_and_late_or_repeated_posts_change_nothing(campaign):
    campaign.submit("ada", "Only")
    slow, fast = PlayedScorer(campaign, "slow"), PlayedScorer(campaign, "fast")
    entry = slow.claim()
    let_leases_end()
    assert slow.renew(entry) and fast.claim() is None
    let_leases_end()
    assert fast.claim() == entry and not slow.renew(entry)
    assert slow.post(entry, [9] * 120) == slow.fail(entry) == {"held": False}
    assert fast.post(entry, [1] * 120) == {"held": True}
    assert fast.post(entry, [2] * 120) == fast.fail(entry) == {"held": False}
    assert scores_by_name(campaign) == {"Only": 1}


def test_an_entry_that_one_scorer_hangs_on_goes_to_another_and_fails_if_that_hangs_too(campaign):
    def state():
        work()
        path = f"/mt/test-sets/en-de/submissions/{submission.pk}"
        return campaign.api("ada", "get", path).json()["results"][-1]["state"]

    submission = campaign.submit("ada", "Only")
    first, second, third = (PlayedScorer(campaign, name) for name in "abc")
    first.fail(first.claim(), timed_out=True)
    assert first.ask().json()["failed"] == 1 and state() == "failed"
    entry = second.claim()
    assert state() == "awaiting"
    second.fail(entry, timed_out=True)
    assert first.claim() is None and third.claim() is None and state() == "failed"
    first.fail(first.claim(retry=True), timed_out=True)
    assert state() == "awaiting" and first.claim() is None
    third.post(third.claim(), [1] * 120)
    assert scores_by_name(campaign) == {"Only": 1}


def test_an_entry_that_kills_every_scorer_fails_but_one_that_is_given_back_does_not(campaign):
    campaign.submit("ada", "Deadly")
    token = PlayedScorer(campaign).token
    for number in range(claims.MOST_ATTEMPTS + 1):
        polite = PlayedScorer(campaign, f"polite{number}", token)
        assert polite.claim() and polite.leave() == {"held": True}
    for number in range(claims.MOST_ATTEMPTS):
        assert PlayedScorer(campaign, f"killed{number}", token).claim()
        let_leases_end()
    reply = PlayedScorer(campaign, "last", token).ask().json()
    assert (reply["entry"], reply["waiting"], reply["failed"]) == (None, 0, 1)
    assert "stopped without a word 5 times" in LiveScores.objects.get().error


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        ([1] * 119, "119 scores for 120 segments"),
        ([1, 1e300] * 60, "as score no. 2"),
        ([float("nan")] * 120, "nan"),
    ],
)
def test_wrong_numbers_fail_that_entry_alone_until_it_is_tried_again(entered, scores, cause):
    scorer = PlayedScorer(entered)
    entry = scorer.claim()
    assert cause in scorer.post(entry, scores)["detail"]
    assert len(scorer.score_all()) == 2 and scorer.ask().json()["failed"] == 1
    assert scorer.claim(retry=True)["submission"] == entry["submission"]


def test_scores_must_be_numbers_and_may_be_larger_than_a_form(campaign):
    campaign.submit("ada", "Only")
    scorer = PlayedScorer(campaign)
    entry = scorer.claim()
    assert "list of numbers" in scorer.post(entry, ["1"] * 120)["detail"]
    padded = upload(str([1] * 120).encode() + b" " * 3_000_000)
    assert scorer.send(f"/claims/{entry['claim']}/scores", file=padded).json() == {"held": True}


def test_primaries_come_first_and_teams_take_turns(campaign):
    ada = [campaign.submit("ada", f"A{n}", seed=n).pk for n in range(4)]
    bob = [campaign.submit("bob", f"B{n}", seed=n).pk for n in range(3)]
    order = ids(PlayedScorer(campaign).score_all())
    assert order == [ada[3], bob[2], ada[0], bob[0], ada[1], bob[1], ada[2]]


@pytest.mark.parametrize(
    "out", [{"withdrawn": True}, {"disqualified_for": "Late"}, {"rated_only": True}]
)
def test_entries_that_are_out_of_the_running_or_only_rated_are_not_handed_out(entered, out):
    Submission.objects.filter(pk=entered.first.pk).update(**out)
    scorer = PlayedScorer(entered)
    assert set(ids(scorer.score_all())) == {entered.second.pk, entered.baseline.pk}
    Submission.objects.update(withdrawn=False, disqualified_for="", rated_only=False)
    assert ids(scorer.score_all()) == [entered.first.pk]


def test_an_idle_poll_writes_nothing_and_its_queries_do_not_grow_with_the_task(entered):
    def queries():
        scorer.score_all()
        with CaptureQueriesContext(connection) as captured:
            assert scorer.claim() is None
        return [query["sql"] for query in captured]

    scorer = PlayedScorer(entered)
    few = queries()
    assert all(sql.startswith("SELECT") for sql in few) and len(few) <= 8
    for slug in ("two", "three"):
        entered.add_test_set(slug)
        entered.submit("ada", "More", test_set=slug)
    assert len(queries()) == len(few)


def test_a_reference_free_metric_ranks_a_test_set_that_has_none(campaign):
    campaign.add_test_set("blind", references=[])
    campaign.submit("ada", "Blind", test_set="blind")
    reply = PlayedScorer(campaign, label="With").ask().json()
    assert (reply["entry"], reply["waiting"]) == (None, 0)
    assert reply["notes"] == ["blind has no reference yet, which With needs."]
    campaign.submit("ada", "Sighted")
    entries = PlayedScorer(campaign, "two", references="none").score_all()
    assert [entry["references"] for entry in entries] == [[], []]
    assert list(scores_by_name(campaign, test_set="blind")) == ["Blind"]


def test_one_reference_is_the_first_that_is_not_blank(campaign):
    first, second = texts.reference(), texts.reference(seed=1)
    campaign.add_test_set("two", references=[["", *first[1:]], second])
    campaign.submit("ada", "Only", test_set="two")
    one = PlayedScorer(campaign, reads_source=False).claim()
    assert (one["sources"], one["references"]) == (None, [[second[0], *first[1:]]])
    assert (
        len(PlayedScorer(campaign, "two", label="All", references="all").claim()["references"]) == 2
    )


def test_scorers_that_disagree_and_names_that_are_taken_are_refused(campaign):
    scorer = PlayedScorer(campaign)
    scorer.claim()
    assert "higher is better, but this scorer says that lower" in scorer.refusal(
        higher_is_better=False
    )
    assert "but this scorer reads the source and no reference" in scorer.refusal(references="none")
    assert "reads no source" in scorer.refusal(label="JUDGE", reads_source=False)
    for label in ("BLEU", "ter", "AutoRank", "???"):
        assert "cannot name a live metric" in scorer.refusal(label=label)
    scorer.claim(label="BERTScore")
    assert [one.name for one in campaign.test_set.version.measures[2:]] == [
        "judge",
        "bertscore-live",
    ]


def test_a_hidden_test_set_is_unknown_to_scorers_and_a_deleted_one_ends_its_claims(entered):
    scorer = PlayedScorer(entered)
    entry = scorer.claim()
    entered.api("olga", "patch", "/mt/test-sets/en-de", {"hidden": True})
    assert scorer.claim() is None and "en-de" not in str(scorer.ask().json())
    assert entered.api("olga", "delete", "/mt/test-sets/en-de?confirm=en-de").status_code < 300
    assert scorer.post(entry) == {"held": False}
    assert entered.api("olga", "delete", "/mt?confirm=mt").status_code < 300
    work()
    assert scorer.ask().status_code == 401
