"""What becomes of uploaded scores, live metrics and their tokens when something else goes."""

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.accounts import deletion
from leaderboard.jobs import queue
from leaderboard.models import HeldScores, Job, LiveScores, ScoresUpload, User
from leaderboard.organizing import baseline_deletion, phases
from leaderboard.organizing.removal import archiving, deleting
from leaderboard.participating.editing import moving
from leaderboard.participating.teams import merging
from tests.leaderboard.campaign import hours, said, work
from tests.leaderboard.organizing.outside_scores.pages import OF_TASK, Preview, means, table
from tests.leaderboard.scorers import PlayedScorer, scores_by_name


def add_scores(c, scores):
    fields = {"higher_is_better": True, "unknown": "add", "test_set": "en-de"}
    assert c.api("olga", "post", "/mt/outside-scores", file=table(scores), **fields).json()["id"]


@pytest.fixture
def scored(entered):
    """Two uploads and one that waits, an entry without a text, and a scorer that holds a claim."""
    c = entered
    add_scores(c, {"Aurora": 3, "Borealis": 2, "refA": 5})
    add_scores(c, {"Weak": 1})
    Preview(c, table({"Aurora": 4}))
    c.scorer = PlayedScorer(c)
    c.scorer.score_all()
    c.late = c.submit("olga", "Late", 0.5)
    c.claimed = c.scorer.claim()
    c.api("olga", "patch", "/mt/test-sets/en-de", {"autorank": ["judge", "human"]})
    work()
    return c


def models_with_rows():
    models = apps.get_app_config("leaderboard").get_models(include_auto_created=True)
    return {model.__name__ for model in models if model._base_manager.exists()}


def items_on(c, path):
    return [item.split("<")[0].strip() for item in c.page(path, "olga").split("<li>")]


OF_ENTRIES = {
    "2 baselines",
    "1 entry that is only rated",
    "the outside scores of 4 entries",
    "the live scores of 3 entries",
}


def test_a_task_names_them_and_takes_all_along_unread(scored):
    queue.request(Job.Kind.SCORE_SLOW, scored.first.pk, metric="ter")
    lost = OF_ENTRIES | {"1 live metric", "1 scorer token", "1 unconfirmed upload"}
    assert lost <= set(items_on(scored, "/manage/mt/remove/"))
    with CaptureQueriesContext(connection) as queries:
        deleting.delete_task(scored.users["olga"], scored.task, "mt")
    reads = " ".join(query["sql"] for query in queries if query["sql"].startswith("SELECT"))
    assert not any(f'."{blob}"' in reads for blob in ("content", "npy", "segments"))
    assert models_with_rows() <= {"User", "ApiToken", "RateWindow", "SentForm"}
    assert scored.scorer.ask().status_code == 401


def test_a_test_set_takes_its_scores_along_and_leaves_the_scorer_running(scored):
    c = scored
    c.add_test_set("other")
    queue.request(Job.Kind.SCORE_SLOW, c.first.pk, metric="ter")
    assert set(items_on(c, "/manage/mt/test-sets/en-de/remove/")) >= OF_ENTRIES
    deleting.delete_test_set(c.users["olga"], c.test_set, "en-de")
    connection.check_constraints()
    assert not models_with_rows() & {"ScoresUpload", "OutsideScores", "LiveScores", "Submission"}
    assert not Job.objects.filter(kind__in=Job.SCORING_KINDS).exists()
    assert c.scorer.post(c.claimed) == {"held": False}
    for path in (OF_TASK, "/manage/mt/scorers/", HeldScores.objects.get().get_absolute_url()):
        c.page(path, "olga")
    c.submit("ada", "Aurora", test_set="other")
    assert [entry["test_set"] for entry in c.scorer.score_all()] == ["other"]


def test_baselines_take_their_scores_and_claims_along(scored):
    c = scored
    for entry in (c.baseline, c.late, c.test_set.submissions.get(name="refA")):
        baseline_deletion.delete(c.users["olga"], entry)
    assert c.scorer.post(c.claimed) == {"held": False}
    assert means(c) == {"Aurora": 3, "Borealis": 2}
    assert scores_by_name(c).keys() == scores_by_name(c, "autorank").keys() == means(c).keys()
    assert (ScoresUpload.objects.count(), LiveScores.objects.count()) == (1, 2)


def test_scores_follow_entries_to_another_system_team_or_phase(scored):
    c, olga = scored, scored.users["olga"]

    def all_scores():
        return [sorted(scores_by_name(c, one, "olga").values()) for one in ("judge", "human")]

    before = all_scores()
    merging.merge(olga, c.beta, c.alpha, confirmed=True)
    c.second.refresh_from_db()
    moving.move(c.role("olga"), c.second, c.first.system, hours(0))
    phases.delete(olga, c.add_phase("spare"))
    assert all_scores() == before
    assert c.scorer.post(c.claimed) == {"held": True}


def test_an_archived_task_keeps_its_scores_and_its_scorer_goes_on_afterwards(scored):
    c, before = scored, scores_by_name(scored, "autorank")
    archiving.set_archived(c.users["olga"], c.task, True)
    assert "archived" in c.scorer.post(c.claimed)["detail"]
    assert scores_by_name(c, "autorank") == before
    archiving.set_archived(c.users["olga"], c.task, False)
    assert c.scorer.post(c.claimed) == {"held": True}


@pytest.mark.parametrize("way", ["by itself", "in the admin"])
def test_a_deleted_account_takes_its_tokens_and_waiting_files_but_no_score(scored, way):
    c, before = scored, scores_by_name(scored, "autorank")
    c.task.organizers.add(c.users["eve"])
    if way == "by itself":
        deletion.delete(c.users["olga"])
    else:
        c.users["root"] = User.objects.create(username="root", is_staff=True, is_superuser=True)
        path = f"/admin/leaderboard/user/{c.users['olga'].pk}/delete/"
        assert "Scorer token" in c.page(path, "root")
        assert "was deleted" in said(c.post("root", path, post="yes"))
    assert c.scorer.ask().status_code == 401
    assert not models_with_rows() & {"ScorerToken", "HeldScores", "HeldScoresFile"}
    assert scores_by_name(c, "autorank") == before
    assert "a deleted account" in c.page(OF_TASK, "eve")


def test_disabling_a_password_in_the_admin_revokes_scorer_tokens(campaign):
    c, olga = campaign, campaign.users["olga"]
    scorer = PlayedScorer(c)
    c.users["root"] = User.objects.create(username="root", is_staff=True, is_superuser=True)
    fields = {"usable_password": "false", "unset-password": "Disable"}
    c.post("root", f"/admin/leaderboard/user/{olga.pk}/password/", **fields)
    assert scorer.ask().status_code == 401
