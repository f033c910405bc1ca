"""Each slow metric has a job of its own, and fails alone."""

import pytest

from leaderboard.evaluation import kinds, missing_scores, statistics
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs import failures, queue, scoring_jobs
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job, Submission
from leaderboard.organizing import outside_scores, testset_settings
from leaderboard.rules import entries, quotas
from leaderboard.worker import runner
from scoring.errors import InputError
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, hours, work
from tests.scoring.metrics.installing import install_example

MANAGE = "/manage/mt/test-sets/slow/"


@pytest.fixture
def slow(campaign, tmp_path, monkeypatch):
    """Two slow metrics, of which "numbers" is official, and an entry that waits for its scores."""
    install_example(tmp_path, monkeypatch)
    campaign.set(quota_total=2)
    campaign.slow = campaign.add_test_set("slow", ["numbers", "exact", "bleu"])
    campaign.entry = campaign.submit("ada", "Aurora", test_set="slow")
    return campaign


def job(campaign, metric):
    return queue.find(Job.Kind.SCORE_SLOW, campaign.entry.pk, metric=metric)


def fail(campaign, metric):
    runner.fail(Lease.claim(job(campaign, metric).pk), "Out of luck")


def status(campaign, by="ada"):
    work()
    return campaign.api(by, "get", f"/mt/test-sets/slow/submissions/{campaign.entry.pk}").json()


def states(campaign):
    return [result["state"] for result in status(campaign)["results"]]


def slots_left(campaign):
    return quotas.allowance(campaign.slow, campaign.alpha, hours(0)).left_in_total


@pytest.mark.parametrize(
    ("error", "cause"),
    [(InputError(texts.SECRET), texts.SECRET), (MemoryError(), "after 5 attempts: MemoryError")],
)
def test_an_error_fails_one_metric_which_can_be_tried_again(slow, monkeypatch, error, cause):
    index_texts = statistics.index_texts

    def failing(metric, *given):
        if metric.name == "exact":
            raise error
        return index_texts(metric, *given)

    with monkeypatch.context() as patch:
        patch.setattr(statistics, "index_texts", failing)
        assert states(slow) == ["ranked", "failed", "ranked"]
    own = status(slow)
    assert (own["state"], own["primary"], own["settled"], slots_left(slow)) == ("ranked", 1, 1, 1)
    assert own["notes"] == [
        "The site could not score this submission by Exact match. "
        "The organizers can see why and try again."
    ]
    [note] = status(slow, "olga")["notes"]
    assert note.startswith("Exact match: ") and cause in note
    assert "Computing the metric “exact” for “Aurora”" in slow.page(MANAGE, "olga")
    slow.post("olga", MANAGE, action="retry")
    assert states(slow) == ["ranked"] * 3 and job(slow, "numbers").claims == 1


@pytest.mark.parametrize(
    ("script", "seconds", "cause"),
    [("kill -9 $$", 60, "ended with code -9"), ("exec sleep 60", 0.01, "time limit")],
)
def test_so_does_a_process_that_dies_or_hangs(slow, tmp_path, monkeypatch, script, seconds, cause):
    program = tmp_path / "python"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setattr(runner.sys, "executable", str(program))
    monkeypatch.setattr(runner.settings, "JOB_SECONDS", seconds)
    while job(slow, "exact").unfinished:
        runner.run(job(slow, "exact").pk)
    assert states(slow) == ["ranked", "failed", "ranked"] and cause in job(slow, "exact").error


def test_only_the_official_metric_fails_the_entry(slow):
    fail(slow, "numbers")
    own = status(slow)
    assert (own["state"], own["primary"], slots_left(slow)) == ("failed", False, 2)
    assert slow.entry.statistics.count() == 2


def test_no_job_fails_an_entry_if_the_official_scores_are_uploaded(slow):
    rows = file(f"Aurora\t{n}\t{n % 5}" for n in range(1, 121))
    olga = slow.users["olga"]
    outside_scores.upload(
        olga, slow.slow, rows, label="Human", higher_is_better=True, official=True
    )
    Job.objects.filter(kind__in=Job.SCORING_KINDS).update(state=Job.State.FAILED)
    assert not entries.failed(slow.slow)


def test_a_metric_that_fails_again_holds_up_no_correction(slow):
    fail(slow, "exact")
    work()
    version = corrections.edit_reference(slow.users["olga"], slow.slow, 1, 1, "Anders")
    fail(slow, "exact")
    work()
    version.refresh_from_db()
    assert version.ready


def test_one_that_would_lose_its_ranking_does(slow):
    work()
    version = corrections.edit_reference(slow.users["olga"], slow.slow, 1, 1, "Anders")
    fail(slow, "exact")
    work()
    version.refresh_from_db()
    assert not version.ready


def test_removing_a_metric_ends_the_alarm_about_it(slow):
    fail(slow, "exact")
    work()
    assert failures.alarming().count() == 1
    olga, latest = slow.users["olga"], slow.slow.version
    testset_settings.prepare_metrics(olga, latest, MetricChoice(["numbers", "bleu"]))()
    assert states(slow) == ["ranked"] * 2 and not failures.alarming()


def share_one_job(campaign, state):
    """Store the job as earlier releases did."""
    Job.objects.filter(kind=Job.Kind.SCORE_SLOW).delete()
    Job.objects.create(kind=Job.Kind.SCORE_SLOW, target=campaign.entry.pk, state=state)


def test_a_waiting_job_of_an_earlier_release_is_done(slow):
    share_one_job(slow, Job.State.WAITING)
    work("score", "rank")
    assert job(slow, "exact") is None
    assert states(slow) == ["ranked"] * 3


@pytest.mark.parametrize("remedy", ["retry", "correction"])
def test_a_failed_one_stays_failed_until_the_organizers_act(slow, remedy):
    share_one_job(slow, Job.State.FAILED)
    assert states(slow)[:2] == ["failed"] * 2 and slots_left(slow) == 2
    if remedy == "retry":
        slow.post("olga", MANAGE, action="retry")
    else:
        corrections.edit_reference(slow.users["olga"], slow.slow, 1, 1, "Anders")
    assert states(slow) == ["ranked"] * 3 and not failures.outstanding()


def test_an_entry_that_is_only_rated_gets_no_job_and_lacks_no_score(slow):
    fail(slow, "numbers")
    Submission.objects.update(rated_only=True)
    assert not entries.failed(slow.slow) and not failures.outstanding()
    Job.objects.all().delete()
    entry, version = Submission.objects.get(), slow.slow.version
    statistics.request_many([entry.pk], version)
    statistics.request_missed(entry)
    assert [one.kind for one in Job.objects.all()] == ["rank"]
    assert missing_scores.find(version, [entry]) == []
    assert (status(slow)["state"], status(slow)["settled"]) == ("exempt", True)


def test_the_rules_know_which_kind_of_measure_has_jobs():
    with_jobs = [name for name, kind in kinds._BY_NAME.items() if kind.has_scoring_job]
    assert with_jobs == [scoring_jobs.COMPUTED]
