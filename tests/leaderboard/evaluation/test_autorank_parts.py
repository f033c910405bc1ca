"""AutoRank as the official metric over parts that are live, uploaded, slow or by domain."""

import pytest
from django.core import mail

from leaderboard.jobs import queue
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job, Submission
from leaderboard.organizing import rated_entries
from leaderboard.participating import result_emails
from leaderboard.rules import entries, quotas
from leaderboard.worker import runner
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.evaluation.test_autorank import (
    API,
    BOARD,
    assert_rests_on_what_is_shown,
    change,
)
from tests.leaderboard.ratings import rate
from tests.leaderboard.scorers import PlayedScorer, let_scorers_vanish, press


def states(campaign, entry):
    work()
    status = campaign.api("ada", "get", f"{API}/submissions/{entry.pk}").json()
    return [result["state"] for result in status["results"]]


def test_it_waits_for_a_live_part_and_follows_a_corrected_reference(entered):
    scorer = PlayedScorer(entered)
    scorer.score_all()
    change(entered, metrics=["autorank", "bleu", "judge"])
    late = entered.submit("ada", "Late", errors=0.4)
    assert states(entered, late) == ["queued", "ranked", "queued"]
    let_scorers_vanish()
    assert states(entered, late) == ["awaiting", "ranked", "awaiting"]
    scorer.score_all()
    assert "Late" in assert_rests_on_what_is_shown(entered.rankings())

    corrections.edit_reference(entered.users["olga"], entered.test_set, 1, 3, "Neu")
    assert len(entered.names()) == 4
    scorer.score_all()
    assert entered.test_set.shown_version == entered.test_set.version
    assert len(assert_rests_on_what_is_shown(entered.rankings())) == 4
    assert "AutoRank combines Judge" in press(entered, "remove").text


def test_an_entry_that_a_part_fails_uses_no_quota(entered):
    entered.set(quota_total=3)
    change(entered, metrics=["autorank", "bleu", "ter"])
    late = entered.submit("ada", "Late", errors=0.4)
    runner.fail(Lease.claim(queue.find(Job.Kind.SCORE_SLOW, late.pk, metric="ter").pk), "No")
    assert states(entered, late)[0] == "failed"
    assert entries.failed(entered.test_set) == {late.pk}
    assert quotas.allowance(entered.test_set, entered.alpha, hours(0)).left_in_total == 2


def test_the_email_has_its_score(entered, mail_server):
    change(entered, metrics=["autorank", "bleu", "chrf"])
    late = entered.submit("ada", "Late", errors=0.9)
    Submission.objects.filter(pk=late.pk).update(mail_result=True)
    work()
    result_emails.send_due()
    work()
    assert "AutoRank 4.00, rank 4 of 4" in mail.outbox[-1].body


def test_it_follows_uploads_and_ranks_rated_entries_by_uploads_alone(entered):
    rated_entries.add_without_output(entered.users["olga"], entered.test_set, "refA")
    rate(entered, "ESA", {"Aurora": 70, "Borealis": 60, "Weak": 20, "refA": 90})
    rate(entered, "COMET", {"Aurora": 70, "Borealis": 80, "refA": 90}, by_people=False)
    change(entered, metrics=["autorank", "bleu", "esa", "comet"], autorank=["esa", "comet"])
    assert assert_rests_on_what_is_shown(entered.rankings())[0] == "refA"
    number = entered.test_set.version.number
    rate(entered, "COMET", {"Weak": 10}, by_people=False)
    assert len(assert_rests_on_what_is_shown(entered.rankings())) == 4
    assert change(entered, title="Another").json()["version"] == number
    a, b = (system["id"] for system in entered.rankings()[0]["systems"][:2])
    assert "AutoRank" in entered.page(f"{BOARD}pairs/{a}/{b}/", "olga")

    change(entered, autorank=["bleu", "comet"])
    assert "refA" not in assert_rests_on_what_is_shown(entered.rankings())
    assert "refA" not in entered.page(BOARD)
    assert "AutoRank" in entered.page(f"{BOARD}metrics/")


@pytest.mark.parametrize("test", ["bootstrap", "wilcoxon"])
def test_by_domain_the_overall_table_and_the_pair_page_agree_with_the_ranking(entered, test):
    entered.add_test_set("other")
    for by, share in [("ada", 0.4), ("bob", 0.3)]:
        entered.send(by, texts.output(share), by, test_set="other")
    entered.send("olga", texts.output(0.1), "Only there", test_set="other")
    metrics = ["autorank", "bleu", "chrf"]
    change(entered, "/mt/test-sets", metrics=metrics, average="domains", test=test)
    assert_rests_on_what_is_shown(entered.rankings())
    table = entered.api(None, "get", "/mt/ranking").json()["rankings"][0]
    assert (table["metric"], table["method"]["average"]) == ("autorank", "domains")
    for system in table["systems"]:
        assert system["score"] == pytest.approx(sum(system["scores"].values()) / 2)
    assert "AutoRank" in entered.page(f"{BOARD}pairs/{entered.first.pk}/{entered.second.pk}/")
    assert "AutoRank" in entered.page("/overall/mt/")
