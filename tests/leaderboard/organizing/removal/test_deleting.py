from pathlib import Path

import pytest
from django.apps import apps
from django.core import mail
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Lease
from leaderboard.models import (
    Draw,
    Event,
    HeldUpload,
    Job,
    Question,
    Split,
    Submission,
    System,
    Task,
    TestSet,
    TrainingData,
    Upload,
    User,
)
from leaderboard.organizing import drafts, questions
from leaderboard.organizing.corpora import drawing, files, overlap
from leaderboard.organizing.findings import publishing
from leaderboard.organizing.removal import archiving, deleting, hiding
from leaderboard.participating import answers, submitting
from leaderboard.worker.work import WORK
from scoring.testsets import Plan
from tests import texts
from tests.leaderboard.campaign import errors, hours, said, upload, work

TASK, TEST_SET = "/manage/mt/remove/", "/manage/mt/test-sets/en-de/remove/"


def add_corpus(campaign):
    pair = [("source", upload(texts.sources(140))), ("reference", upload(texts.reference(140)))]
    return files.save(campaign.users["olga"], campaign.task, pair, False)


def stored_files():
    return {path for path in Path(default_storage.location).rglob("corpora/*") if path.is_file()}


def test_a_test_set_with_only_baselines_goes_with_one_button(campaign):
    campaign.submit("olga", "Weak")
    assert TEST_SET in campaign.page("/manage/mt/test-sets/en-de/", "olga")
    page = campaign.page(TEST_SET, "olga")
    assert "1 baseline" in page and 'name="confirm"' not in page
    assert "is deleted" in said(campaign.post("olga", TEST_SET, action="delete"))
    assert campaign.client().get("/tasks/mt/en-de/source").status_code == 404
    assert campaign.post("olga", TEST_SET, action="delete").status_code == 404
    assert not any(model.objects.exists() for model in (TestSet, Upload, System, Split))
    assert Event.objects.filter(text__startswith="Deleted the test set").count() == 1
    assert Event.objects.filter(text__startswith="en-de: Added the test set").exists()
    assert list(Job.objects.values_list("kind", flat=True)) == ["overall"]
    campaign.add_test_set("en-de")


def test_entries_of_teams_go_only_once_the_address_is_typed(campaign, mail_server):
    campaign.submit("ada", "Aurora")
    assert "1 entry of 1 team" in campaign.page(TEST_SET, "olga")
    for typed in ("", "mt"):
        refused = campaign.post("olga", TEST_SET, action="delete", confirm=typed)
        assert "Nothing was deleted" in errors(refused)
    campaign.post("olga", TEST_SET, action="delete", confirm=" EN-de ")
    work()
    assert not TestSet.objects.exists()
    assert sorted(one.to[0] for one in mail.outbox) == ["abe@example.org", "ada@example.org"]
    assert "deleted the test set “en-de”" in mail.outbox[0].body


def test_an_entry_that_came_after_the_page_was_read_needs_confirming(campaign):
    test_set = campaign.test_set
    campaign.submit("ada", "Aurora")
    with pytest.raises(ValidationError, match="1 entry of 1 team"):
        deleting.delete_test_set(campaign.users["olga"], test_set)


@pytest.mark.parametrize(("path", "address"), [("/mt", "mt"), ("/mt/test-sets/en-de", "en-de")])
def test_the_api_states_the_consequence_and_then_deletes(campaign, path, address):
    campaign.submit("ada", "Aurora")
    assert campaign.api("ada", "delete", f"{path}?confirm={address}").status_code == 403
    refused = campaign.api("olga", "delete", path)
    assert refused.status_code == 422 and "1 entry" in refused.json()["detail"]
    for status in (204, 404):
        assert campaign.api("olga", "delete", f"{path}?confirm={address}").status_code == status


def test_what_other_test_sets_use_stays_and_the_overall_table_follows(entered):
    c, olga = entered, entered.users["olga"]
    for slug in ("two", "three"):
        c.add_test_set(slug, metrics=["bleu"])
        c.submit("ada", "Aurora", test_set=slug)
    Submission.objects.filter(test_set__slug="two").update(upload=c.first.upload)
    questions.add(olga, Question(task=c.task, text="Model"))
    answers.store(olga, c.second.system, {"model": "Mine"})
    c.phase.primary_systems.add(c.first.system, c.second.system)
    work()
    assert "/en-de/" in c.page("/overall/mt/") and c.page("/tasks/mt/en-de/")
    deleting.delete_test_set(olga, c.test_set, "en-de")
    assert c.client().get("/tasks/mt/en-de/").status_code == 404
    assert "/en-de/" not in c.page("/overall/mt/")
    work()
    page = c.page("/overall/mt/")
    assert "/three/" in page and "Took a test set out of the overall ranking." in page
    assert Upload.objects.filter(pk=c.first.upload_id).exists()
    assert not Upload.objects.filter(pk=c.second.upload_id).exists()
    assert sorted(System.objects.values_list("name", flat=True)) == ["Aurora", "Borealis"]
    assert list(c.phase.primary_systems.all()) == [c.first.system]
    assert Split.objects.count() == 1


def test_what_is_in_findings_stays_and_so_do_their_splits(entered):
    c, olga = entered, entered.users["olga"]
    c.set(board="part", results_at=hours(-1))
    publishing.publish(olga, c.phase)
    published = c.test_set.split
    TestSet.objects.update(split=Split.objects.create(task=c.task, units=[], scored_units=0))
    TestSet.objects.update(slug="renamed")
    for path, address in (("/mt", "mt"), ("/mt/test-sets/renamed", "renamed")):
        refused = c.api("olga", "delete", f"{path}?confirm={address}")
        assert "published findings" in refused.json()["detail"]
    page = c.page("/manage/mt/test-sets/renamed/remove/", "olga")
    assert "even while it is hidden" in page and "Delete the test set" not in page
    assert "Delete the task" not in c.page(TASK, "olga")
    deleting.delete_test_set(olga, c.add_test_set("spare"))
    assert Split.objects.filter(pk=published.pk).exists()


def test_a_drawn_test_set_takes_its_draw_along(campaign):
    olga, corpus = campaign.users["olga"], add_corpus(campaign)
    draw = drawing.start_draw(corpus, Plan(size=10))
    work("survey", "draw")
    draw.refresh_from_db()
    drawn = TestSet(task=campaign.task, slug="drawn", title="Drawn", target_lang="de")
    drawing.confirm(olga, draw, drawn, MetricChoice(["bleu"]))
    deleting.delete_test_set(olga, drawn)
    assert not Draw.objects.exists() and not Job.objects.filter(kind="draw").exists()
    campaign.page(corpus.get_absolute_url(), "olga")


def test_an_empty_task_goes_with_one_button(campaign):
    campaign.api("olga", "post", "", {"slug": "oops", "title": "Oops"})
    assert "/manage/oops/remove/" in campaign.page("/manage/oops/", "olga")
    assert "is deleted" in said(campaign.post("olga", "/manage/oops/remove/", action="delete"))
    assert campaign.api("olga", "post", "", {"slug": "oops", "title": "Again"}).status_code == 201


def test_a_task_leaves_nothing_behind(
    entered, mail_server, caplog, django_capture_on_commit_callbacks
):
    c, olga, before = entered, entered.users["olga"], stored_files()
    c.task.organizers.add(c.users["eve"])
    hiding.set_hidden(olga, c.add_test_set("hidden"), True)
    corpus = add_corpus(c)
    drawing.start_draw(corpus, Plan(size=10))
    queue.request(Job.Kind.TRAINING, corpus.pk)
    work()
    overlap.start(c.test_set, upload(texts.reference()))
    drafts.save(c.task, [("source", upload(texts.sources()))], False)
    HeldUpload.objects.create(task=c.task, user=olga, typed={}, received_at=hours(0))
    page = c.page(TASK, "olga")
    for item in ("2 test sets", "2 teams", "2 entries", "1 baseline", "1 corpus", "2 unconfirmed"):
        assert f"<li>{item}" in page
    assert len(stored_files() - before) == 4

    with (
        django_capture_on_commit_callbacks(execute=True),
        CaptureQueriesContext(connection) as queries,
    ):
        c.post("olga", TASK, action="delete", confirm="mt")
    reads = " ".join(query["sql"] for query in queries if query["sql"].startswith("SELECT"))
    assert not any(f'."{blob}"' in reads for blob in ("content", "npy", "pairs", "segments"))
    assert stored_files() == before
    assert "olga deleted the task mt, with 2 test sets" in caplog.text
    work()
    models = apps.get_app_config("leaderboard").get_models()
    left = {model.__name__ for model in models if model._base_manager.exists()}
    assert left <= {"User", "Job", "RateWindow"}
    assert list(Job.objects.values_list("kind", flat=True)) == ["mail"]
    assert sorted(one.to[0][:3] for one in mail.outbox) == ["abe", "ada", "bob", "eve"]


def test_running_jobs_store_nothing_for_a_deleted_task(
    campaign, django_capture_on_commit_callbacks
):
    before = stored_files()
    campaign.submit("ada", "Aurora")
    queue.request(Job.Kind.RANK, campaign.test_set.pk)
    queue.request(Job.Kind.TRAINING, add_corpus(campaign).pk)
    leases = [Lease.claim(job.pk) for job in Job.objects.all()]
    stores = [WORK[one.job.kind](one.job.target, lambda share: None) for one in leases]
    with django_capture_on_commit_callbacks(execute=True):
        deleting.delete_task(campaign.users["olga"], campaign.task, "mt")
        for lease, store in zip(leases, stores, strict=True):
            lease.finish(store)
    connection.check_constraints()
    assert stored_files() == before and not TrainingData.objects.exists()


CHANGES = {
    "test set deleted": lambda c, olga: deleting.delete_test_set(olga, c.test_set),
    "task deleted": lambda c, olga: deleting.delete_task(olga, c.task, "mt"),
    "hidden": lambda c, olga: hiding.set_hidden(olga, c.test_set, True),
    "archived": lambda c, olga: archiving.set_archived(olga, c.task, True),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("step", ["count_upload", "only_output"])
def test_an_entry_that_arrives_meanwhile_is_refused(campaign, monkeypatch, change, step):
    original = getattr(submitting, step)

    def after_the_change(*arguments):
        CHANGES[change](campaign, campaign.users["olga"])
        return original(*arguments)

    monkeypatch.setattr(submitting, step, after_the_change)
    if step == "count_upload":
        path, file = "/mt/test-sets/en-de/submissions", upload(texts.output(0.2))
        assert campaign.api("ada", "post", path, file=file, name="A").status_code in (404, 422)
    else:
        assert campaign.send("ada", texts.output(0.2)).status_code in (200, 404)
    assert not Submission.objects.exists()


def test_a_page_whose_test_set_is_deleted_meanwhile_says_so(campaign, monkeypatch):
    def read_and_delete(role, slug):
        monkeypatch.undo()
        found = role.test_set(slug)
        deleting.delete_test_set(campaign.users["olga"], campaign.test_set)
        return found

    monkeypatch.setattr("leaderboard.rules.access.Role.test_set", read_and_delete)
    response = campaign.client().get("/tasks/mt/en-de/")
    assert response.status_code == 404 and b"just deleted a test set" in response.content


def test_another_fault_is_not_taken_for_a_deletion(campaign, monkeypatch):
    monkeypatch.setattr("leaderboard.evaluation.in_blocks.handed_out", lambda test_set: [][0])
    with pytest.raises(IndexError):
        campaign.client().get("/tasks/mt/en-de/source")


def test_the_admin_deletes_accounts_and_has_no_way_to_delete_their_work(campaign):
    campaign.submit("ada", "Aurora")
    campaign.users["root"] = User.objects.create(username="root", is_staff=True, is_superuser=True)
    assert "/admin/leaderboard/task/" not in campaign.page("/admin/", "root")
    chosen = [campaign.users[name].pk for name in ("ada", "olga")]
    data = {"action": "delete_selected", "_selected_action": chosen, "post": "yes"}
    assert "deleted 2" in said(campaign.post("root", "/admin/leaderboard/user/", **data))
    assert Submission.objects.exists() and Task.objects.exists()
