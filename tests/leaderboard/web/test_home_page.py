from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from leaderboard.models import Submission, Task, Team, TestSet
from leaderboard.organizing import tasks
from leaderboard.rules import schedule
from tests.leaderboard.campaign import hours


def home(campaign, by=None):
    return " ".join(strip_tags(campaign.page("/", by)).split())


def add_test_sets(task, count):
    split = task.splits.create(units=[0], scored_units=1)
    shared = {"task": task, "phase": task.phases.get(), "split": split, "segment_count": 1}
    TestSet.objects.bulk_create(
        TestSet(slug=f"set-{n}", title=f"Set {n}", **shared) for n in range(count)
    )


def test_a_task_shows_its_state_and_its_deadline_at_every_stage(campaign):
    assert "Open 1 test set · 0 entries No deadline" in home(campaign)

    campaign.set(opens_at=hours(1), deadline=hours(2))
    task, phase = campaign.task, campaign.phase
    opening, deadline = (schedule.written(date, task) for date in (phase.opens_at, phase.deadline))
    assert f"Upcoming 1 test set · 0 entries Opening: {opening}" in home(campaign)
    assert f"Deadline: {deadline}" in home(campaign)

    campaign.set(opens_at=hours(-3))
    assert f"Open 1 test set · 0 entries Deadline: {deadline}" in home(campaign)

    campaign.set(deadline=hours(-2))
    passed = (
        f"1 test set · 0 entries The deadline was {schedule.written(campaign.phase.deadline, task)}"
    )
    assert f"Closed {passed}" in home(campaign)

    campaign.set(results_at=hours(-1))
    assert f"Results are out {passed}" in home(campaign)


def test_the_size_counts_only_what_the_rankings_show(entered):
    Team.objects.create(task=entered.task, name="Only registered")
    entered.submit("ada", "Again", seed=4)
    withdrawn = entered.submit("eve", "Withdrawn", seed=5)
    disqualified = entered.submit("eve", "Disqualified", seed=6)
    consensus = entered.submit("olga", "Consensus", seed=7)
    Submission.objects.filter(pk=withdrawn.pk).update(withdrawn=True)
    Submission.objects.filter(pk=disqualified.pk).update(disqualified_for="Late")
    Submission.objects.filter(pk=consensus.pk).update(derived=True)
    assert "1 test set · 2 teams · 4 entries" in home(entered)


def test_a_draft_and_its_size_show_only_to_its_organizers(entered):
    tasks.create(None, Task(slug="new", title="Another task"))
    Task.objects.filter(slug="mt").update(visibility="draft")
    assert "Open Draft 1 test set · 2 teams · 3 entries" in home(entered, "olga")
    assert "Another task Open No test set at the moment" in home(entered)
    assert "entries" not in home(entered)


def test_a_task_links_to_only_a_few_of_many_test_sets(campaign):
    add_test_sets(campaign.task, 29)
    assert "30 test sets" in home(campaign)
    assert "en-de Set 0 Set 1 Set 2 and 26 more" in home(campaign)


def test_more_tasks_take_no_more_queries(entered, django_assert_num_queries):
    with CaptureQueriesContext(connection) as with_one_task:
        home(entered)
    query_count = len(with_one_task)
    for number in range(5):
        add_test_sets(tasks.create(None, Task(slug=f"task-{number}", title="More")), 3)
    with django_assert_num_queries(query_count):
        assert home(entered).count("3 test sets") == 5
