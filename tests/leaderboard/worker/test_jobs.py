import logging
from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from leaderboard.config import logs
from leaderboard.jobs import health, queue
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job, Statistics, User
from leaderboard.worker import runner, sweeper
from leaderboard.worker.runner import MAX_ATTEMPTS
from leaderboard.worker.work import WORK
from scoring.errors import StorageError
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, work


def expire():
    Job.objects.filter(state="running").update(lease_until=timezone.now() - timedelta(seconds=5))
    sweeper.sweep()


def begin(kind, target):
    """A job whose work is done and whose result is not yet stored."""
    lease = Lease.claim(queue.find(kind, target).pk)
    store = WORK[kind](target, lambda share: None)
    return lambda: lease.finish(store)


def test_only_one_claim_wins(campaign):
    job = queue.find("score", campaign.submit("ada", "Aurora").pk)
    assert [bool(Lease.claim(job.pk)) for _ in range(3)] == [True, False, False]


def test_a_run_that_lost_its_lease_writes_nothing(campaign):
    finish = begin("score", campaign.submit("ada", "Aurora").pk)
    expire()
    finish()
    assert not Statistics.objects.exists()
    assert campaign.names() == ["Aurora"]


def test_a_job_waits_longer_after_each_fault_of_the_storage(db, monkeypatch):
    def fail(target, progress):
        raise StorageError("The file could not be read.")

    sent, pauses = [], []
    monkeypatch.setitem(WORK, Job.Kind.SURVEY, fail)
    monkeypatch.setattr(queue, "notify", sent.append)
    job = Job.objects.create(kind=Job.Kind.SURVEY, target=1)
    for _ in range(MAX_ATTEMPTS - 1):
        before = timezone.now()
        runner.perform(Lease.claim(job.pk))
        pauses.append(Job.objects.get().lease_until - before)
    assert all(later > 1.5 * earlier for earlier, later in pairwise(pauses))
    assert sum(pauses, timedelta()) > timedelta(minutes=1)
    sweeper.sweep()
    assert sent == []
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    sweeper.sweep()
    assert sent == [job]


def test_a_job_whose_worker_dies_each_time_fails_with_a_message(campaign):
    job = queue.find("score", campaign.submit("ada", "Aurora").pk)
    for _ in range(MAX_ATTEMPTS):
        assert Lease.claim(job.pk)
        expire()
    job.refresh_from_db()
    assert job.failed and "after 5 attempts" in job.error


def test_many_submissions_cause_one_rebuild(campaign):
    for number in range(5):
        campaign.submit("olga", f"Baseline {number}", seed=number)
    assert len(campaign.names()) == 5
    assert queue.find("rank", campaign.test_set.pk).claims == 1


def test_an_older_ranking_never_replaces_a_newer(entered):
    entered.submit("ada", "Fourth")
    work("score")
    finish = begin("rank", entered.test_set.pk)
    expire()
    entered.submit("bob", "Fifth")
    assert len(entered.names()) == 5
    finish()
    assert len(entered.names()) == 5


def test_a_correction_while_a_job_runs_scores_it_against_the_new_reference(campaign):
    finish = begin("score", campaign.submit("ada", "Aurora").pk)
    corrections.upload_reference(
        campaign.users["olga"], campaign.test_set, file(texts.output(0.2)), 1
    )
    finish()
    [system] = campaign.rankings()[0]["systems"]
    assert system["score"] == pytest.approx(100)


def test_a_withdrawal_while_the_ranking_is_built_is_not_lost(entered):
    late = entered.submit("ada", "Late")
    work("score")
    finish = begin("rank", entered.test_set.pk)
    entered.post("ada", late.get_absolute_url() + "withdraw")
    finish()
    assert "Late" not in entered.names()


def test_a_page_says_which_queue_has_no_worker(campaign):
    queue.request(Job.Kind.POWER, campaign.test_set.pk)
    health.beat("one", ["fast"])
    assert "for the slow queue" in health.why_stalled(Job.objects.all())
    health.beat("two", ["slow"])
    assert health.why_stalled(Job.objects.all()) == ""


def test_the_status_page_shows_the_queue_and_retries_a_failed_job(campaign):
    job = queue.find("score", campaign.submit("ada", "Aurora").pk)
    work("overall")
    campaign.submit("bob", "Borealis")
    runner.fail(Lease.claim(job.pk), "Out of luck")
    health.beat("somewhere:1", ["fast"])
    User.objects.filter(username="eve").update(is_staff=True, is_superuser=True)
    page = campaign.page("/status/", "eve")
    assert "Out of luck" in page and "somewhere:1" in page and "oldest waiting job" in page
    fast = campaign.client().get("/healthz").json()["queues"]["fast"]
    assert (fast["workers"], fast["waiting"], fast["failed"]) == (1, 2, 1)
    campaign.post("eve", "/status/", job=job.pk)
    assert "Aurora" in campaign.names()


def test_logs_hold_no_reference_and_no_token(campaign, monkeypatch, caplog):
    def broken(*_):
        raise ValueError(texts.reference()[0])

    monkeypatch.setitem(WORK, "score", broken)
    campaign.submit("ada", "Aurora")
    work()
    token = campaign.token("ada")["Authorization"]
    logging.getLogger("django.request").error(
        "Failed: /join/%s/ %s", campaign.alpha.invitation, token
    )
    written = "\n".join(map(logs.RedactingFormatter().format, caplog.records))
    assert "ValueError" in written and "in broken" in written and "/join/…/" in written
    for secret in (texts.SECRET, campaign.alpha.invitation, token[12:]):
        assert secret not in written


def test_giving_up_on_a_score_has_the_test_set_ranked_again(entered):
    job = queue.find("score", entered.submit("ada", "Doomed").pk)
    for _ in range(MAX_ATTEMPTS):
        assert not queue.find("rank", entered.test_set.pk).unfinished
        Lease.claim(job.pk)
        expire()
    assert queue.find("rank", entered.test_set.pk).unfinished


def test_every_kind_of_job_has_its_work():
    assert set(WORK) == set(Job.Kind)


def test_a_job_of_a_kind_that_this_worker_lacks_is_given_back(db):
    job = Job.objects.create(kind="of a later release", target=1)
    runner.perform(Lease.claim(job.pk))
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("waiting", 1)
