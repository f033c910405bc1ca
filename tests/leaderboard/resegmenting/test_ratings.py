"""Uploaded scores need no cut, so they can rank an entry that lacks one."""

import pytest

from leaderboard.evaluation import cutting
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job, Submission
from tests import texts
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.resegmenting.talks import (
    TEST_SET,
    by_document,
    correct,
    enter,
    scored_text,
    send,
)
from tests.leaderboard.web.test_analysis import pair, rate
from tests.leaderboard.web.test_pair_in_worker import make_large

REFERENCE = texts.reference()
UNCUT = "has not been cut to a reference"


def rate_all(campaign, *names):
    rows = [(name, n, n * step % 9) for step, name in enumerate(names, 2) for n in range(1, 121)]
    rate(campaign, rows)
    work()


def add_rated(campaign, lines, name="Rated"):
    response = send(campaign, lines, name, "olga", route="rated-entries")
    return Submission.objects.get(pk=response.json()["id"])


def pair_page(campaign, a, b):
    campaign.page(pair(a, b), "olga", metric="human")
    work()
    return campaign.page(pair(a, b), "olga", metric="human")


@pytest.mark.parametrize("is_large", [False, True])
def test_a_pair_compares_its_scores_until_its_texts_are_cut(talks, monkeypatch, is_large):
    if is_large:
        make_large(monkeypatch)
    correct(talks, "post", "/references/1/remove", {"based_on": 2})
    entries = enter(talks), enter(talks, texts.output(0.3), "Rival", "bob")
    rate_all(talks, "Own", "Rival")
    page = pair_page(talks, *entries)
    assert UNCUT in page and "Where they differ" in page
    assert not Job.objects.filter(state=Job.State.FAILED).exists()

    correct(talks, "post", "/references", file=upload(REFERENCE))
    page = pair_page(talks, *entries)
    assert UNCUT not in page and "falsch" in page


def test_a_pair_shows_the_cut_once_the_metrics_score_a_rated_entry(talks):
    rated, own = add_rated(talks, texts.output(0.3)), enter(talks)
    rate_all(talks, "Own", "Rated")
    assert "falsch" in pair_page(talks, own, rated)
    talks.api("olga", "delete", f"{TEST_SET}/submissions/{rated.pk}/rated-only")
    work()
    assert rated.cuts.update(segments=["schnittstelle"] * 120)
    assert "schnittstelle" in pair_page(talks, own, rated)


def test_a_text_that_is_replaced_while_it_is_cut_leaves_no_cut_behind(talks):
    entry = add_rated(talks, by_document(texts.output(0.5)))
    work(Job.Kind.RANK)
    lease = Lease.claim(Job.objects.get(kind=Job.Kind.CUT).pk)
    store = cutting.cut_if_quick(entry.pk, lease.report)
    correct(talks, "post", f"/submissions/{entry.pk}/text", file=upload(by_document(REFERENCE)))
    lease.finish(store)
    work()
    assert scored_text(talks, entry) == REFERENCE


def test_the_failed_cut_of_a_rated_entry_can_be_tried_again(talks):
    entry = add_rated(talks, by_document(REFERENCE))
    work(Job.Kind.RANK)
    assert Job.objects.filter(kind=Job.Kind.CUT).update(state=Job.State.FAILED)
    talks.post("olga", "/manage/mt/test-sets/en-de/", action="retry")
    work()
    assert scored_text(talks, entry) == REFERENCE
