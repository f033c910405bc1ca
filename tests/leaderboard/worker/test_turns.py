"""The order in which the fast queue takes its jobs."""

import pytest
from django.utils import timezone

from leaderboard.jobs import queue, turns
from leaderboard.models import Job
from leaderboard.worker import runner
from tests.leaderboard.campaign import hours, work

SLUGS = ("en-de", "second", "third")


def serve():
    """Act as a worker behind a broker that keeps its order, and return the jobs as they ran."""
    messages, ran = [], []
    while True:
        unannounced = Job.objects.filter(state=Job.State.WAITING, notified_at=None)
        messages += unannounced.order_by("requested_at", "pk").values_list("pk", flat=True)
        unannounced.update(notified_at=timezone.now())
        if not messages:
            return ran
        lease = turns.claim(messages.pop(0))
        ran.append((lease.job.kind, lease.job.target))
        runner.perform(lease)


@pytest.fixture
def burst(campaign):
    for slug in SLUGS[1:]:
        campaign.add_test_set(slug, metrics=["bleu"])
    work()
    return [campaign.submit("ada", "Many", test_set=slug) for slug in SLUGS]


def test_one_upload_passes_a_burst_and_one_overall_job_follows_it_all(campaign, burst):
    single = campaign.submit("bob", "One", test_set="third")
    first, second, third = burst
    assert serve() == [
        ("score", first.pk),
        ("score", single.pk),
        ("rank", first.test_set_id),
        ("rank", single.test_set_id),
        ("score", second.pk),
        ("rank", second.test_set_id),
        ("score", third.pk),
        ("rank", third.test_set_id),
        ("overall", campaign.task.pk),
    ]


def test_no_job_gives_way_for_ever(campaign, burst):
    queue.request(Job.Kind.OVERALL, campaign.task.pk)
    Job.objects.update(requested_at=hours(-1))
    single = campaign.submit("bob", "One")
    first_four = serve()[:4]
    assert ("score", single.pk) not in first_four and ("overall", campaign.task.pk) in first_four


def test_entries_for_one_test_set_are_followed_by_one_ranking(campaign):
    work()
    for seed in range(3):
        campaign.submit("olga", f"Baseline {seed}", seed=seed)
    assert [kind for kind, _ in serve()] == ["score"] * 3 + ["rank"]


def test_of_two_requests_the_more_urgent_holds(db):
    step = queue.DELAY_PER_PLACE
    for place in (7, 2, 5):
        queue.request(Job.Kind.RANK, 1, delay=place * step)
    assert Job.objects.get().delay == 2 * step
    Job.objects.update(state=Job.State.DONE)
    queue.request_many(Job.Kind.RANK, [1, 2, 3], places={1: 9, 2: 4})
    assert {job.target: job.delay / step for job in Job.objects.all()} == {1: 9, 2: 4, 3: 0}


def test_a_message_starts_no_job_that_is_paused_or_in_the_other_queue(db):
    paused = Job.objects.create(kind=Job.Kind.SCORE, target=1, lease_until=hours(1))
    Job.objects.create(kind=Job.Kind.SURVEY, target=1, notified_at=timezone.now())
    done = Job.objects.create(kind=Job.Kind.RANK, target=1, state=Job.State.DONE)
    assert turns.claim(done.pk) is None
    # It failed in the turn of another's message, and its own comes only now.
    assert turns.claim(paused.pk) is None
