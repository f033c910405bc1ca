"""Failed jobs are told in words, to those who may know, for as long as they matter."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.jobs import failures
from leaderboard.models import (
    Corpus,
    Job,
    Mail,
    OverlapCheck,
    PairAnalysis,
    Publication,
    Team,
    User,
)
from leaderboard.participating import teams
from leaderboard.rules import quotas
from leaderboard.web.presenters import job_lines
from tests.leaderboard.campaign import hours, said, work
from tests.leaderboard.web.reading import main_text

MANAGE = "/manage/mt/test-sets/en-de/"


def fail(kind, target):
    values = {"state": Job.State.FAILED, "error": "Out of luck"}
    return Job.objects.update_or_create(kind=kind, target=target, defaults=values)[0]


def alarms(campaign):
    queues = campaign.client().get("/healthz").json()["queues"]
    return sum(queue["failed"] for queue in queues.values())


def status(campaign, **query):
    return main_text(campaign.page("/status/", "eve", **query))


@pytest.fixture
def failed(campaign):
    """Ada's entry has failed, and eve is the operator."""
    User.objects.filter(username="eve").update(is_staff=True, is_superuser=True)
    campaign.set(quota_total=1)
    campaign.entry = campaign.submit("ada", "Aurora")
    campaign.job = fail("score", campaign.entry.pk)
    return campaign


def fail_one_of_each_kind(c, number=1):
    corpus = Corpus.objects.create(task=c.task, name="europarl")
    version = c.test_set.version
    targets = [
        *(c.entry, c.test_set, c.task, corpus, corpus.draws.create(plan={})),
        OverlapCheck.objects.create(test_set=c.test_set, name="train.txt"),
        Publication.objects.create(task=c.task, phase=c.phase, number=number, plan_json={}),
        PairAnalysis.objects.create(
            fingerprint=number, version=version, a=c.entry, b=c.entry, field=[], with_text=False
        ),
    ]
    by_model = {type(target): target.pk for target in targets}
    Mail.objects.create(recipient="ada@example.org")
    of_targets = [fail(kind, by_model[model]) for kind, model in failures.TARGET_MODELS.items()]
    return [*of_targets, fail("mail", 0)]


def test_operator_and_organizers_read_what_has_failed_and_for_whom(failed):
    words = f"Scoring “Aurora” (no. {failed.entry.pk}) of the team “Alpha Lab”, on “en-de” in "
    link = f'<a href="{failed.entry.get_absolute_url()}">{words}“A shared task”</a>'
    for page in (failed.page("/status/", "eve"), failed.page(MANAGE, "olga")):
        assert link in page and "Out of luck" in page
    assert f"Queued again: {words}" in said(failed.post("eve", "/status/", job=failed.job.pk))
    assert "Nothing was done" in said(failed.post("eve", "/status/", job=failed.job.pk))

    fail("score", failed.entry.pk)
    assert f"Queued again: {words}" in said(failed.post("olga", MANAGE, action="retry"))
    assert "No job is left" in said(failed.post("olga", MANAGE, action="retry"))
    assert failed.task.events.filter(text__contains="tried again").count() == 1


def test_every_kind_of_job_has_words_and_a_link_in_a_few_queries(failed):
    jobs = fail_one_of_each_kind(failed) + fail_one_of_each_kind(failed, 2)
    assert {job.kind for job in jobs} == set(Job.Kind)
    with CaptureQueriesContext(connection) as queries:
        lines = job_lines.describe(jobs, failed.users["olga"])
    assert len(queries) <= 10
    for line in lines:
        assert line.job.kind == "mail" or ("“A shared task”" in line.text and line.url)
    assert len({line.text for line in lines[: len(Job.Kind)]}) == len(Job.Kind)


@pytest.mark.parametrize("visibility", ["public", "draft"])
def test_other_staff_learn_only_what_any_visitor_may_know(failed, visibility):
    failed.set(visibility=visibility, anonymity="all")
    jobs = fail_one_of_each_kind(failed)
    User.objects.filter(username="eve").update(is_superuser=False)
    Job.objects.filter(pk=jobs[1].pk).update(state=Job.State.RUNNING)
    text = failed.page("/status/", "eve") + failed.post("eve", "/status/", job=failed.job.pk).text
    for secret in ("Aurora", "Alpha Lab", "en-de", "europarl", "train.txt", "Out of luck"):
        assert secret not in text
    assert ("A shared task" in text) == ("/mt/" in text) == (visibility == "public")


def test_a_withdrawn_entry_raises_no_alarm_and_still_uses_no_quota(failed):
    assert alarms(failed) == 1
    failed.post("ada", failed.entry.get_absolute_url() + "withdraw")
    assert alarms(failed) == 0 and "Scoring" not in status(failed)
    assert "Try the failed jobs" not in failed.page(MANAGE, "olga")
    assert "Nothing was done" in said(failed.post("eve", "/status/", job=failed.job.pk))
    work()
    assert quotas.allowance(failed.test_set, failed.alpha, hours(0)).left_in_total == 1


def test_a_disqualified_entry_raises_no_alarm_and_is_scored_once_it_is_back(failed):
    path = failed.entry.get_absolute_url() + "disqualify"
    failed.post("olga", path, reason="Late")
    assert alarms(failed) == 0
    failed.post("olga", path, action="reinstate")
    assert failed.names() == ["Aurora"]


def test_so_is_that_of_a_team_that_was_declined(failed):
    teams.decide(failed.users["olga"], Team.objects.get(pk=failed.alpha.pk), False)
    assert alarms(failed) == 0
    teams.decide(failed.users["olga"], Team.objects.get(pk=failed.alpha.pk), True)
    assert failed.names() == ["Aurora"]


def test_a_job_whose_target_is_gone_raises_no_alarm(failed):
    gone = [fail(kind, 999) for kind in Job.Kind]
    assert alarms(failed) == 1 and status(failed).count("Retry") == 1
    assert "has been deleted" in said(failed.post("eve", "/status/", job=gone[0].pk))


def test_a_dismissed_job_raises_no_alarm_until_it_fails_again(failed):
    for _ in range(2):
        reply = failed.post("eve", "/status/", action="dismiss", job=failed.job.pk)
        assert "Dismissed: Scoring “Aurora”" in said(reply)
    assert alarms(failed) == 0 and "1 dismissed job" in status(failed)
    assert "Aurora" not in status(failed) and "Aurora" in status(failed, dismissed=1)
    assert "Out of luck" in failed.page(MANAGE, "olga")
    assert quotas.allowance(failed.test_set, failed.alpha, hours(0)).left_in_total == 1
    failed.post("eve", "/status/", job=failed.job.pk)
    fail("score", failed.entry.pk)
    assert alarms(failed) == 1


def test_every_failed_job_can_be_reached(failed):
    for corpus in Corpus.objects.bulk_create(Corpus(task=failed.task) for _ in range(120)):
        fail("survey", corpus.pk)
    assert "Page 1 of 7" in status(failed) and "Aurora" in status(failed, **{"jobs-page": 7})


def test_dismissing_is_explained_only_beside_a_job_that_can_be_dismissed(failed):
    assert "A dismissed job" in status(failed)
    failed.job.delete()
    Mail.objects.create(recipient="ada@example.org")
    fail("mail", 0)
    assert "Retry" in status(failed) and "A dismissed job" not in status(failed)
