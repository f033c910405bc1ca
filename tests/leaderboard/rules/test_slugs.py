"""Addresses can change, old ones keep working, and letter case makes no difference."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Task, TaskAddress, TestSet
from leaderboard.operations import importing
from leaderboard.organizing import tasks
from leaderboard.organizing.findings import publishing
from leaderboard.rules import slugs
from scoring import formats
from tests import texts
from tests.leaderboard.campaign import errors, file, upload, work
from tests.leaderboard.web.open_forms import OpenForm


def rename(campaign, path, slug):
    return campaign.api("olga", "patch", path, {"slug": slug})


def test_old_addresses_serve_pages_downloads_forms_and_the_api(campaign):
    saved = OpenForm(campaign.client("olga"), "/manage/mt/settings/").send(slug="WMT24")
    assert saved.redirect_chain == [("/manage/WMT24/", 302)]
    saved = OpenForm(campaign.client("olga"), "/manage/mt/test-sets/en-de/settings/").send(
        slug="news"
    )
    assert saved.redirect_chain == [("/manage/WMT24/test-sets/news/", 302)]

    for task, test_set in (("mt", "en-de"), ("wmt24", "NEWS"), ("MT", "En-De")):
        assert "/tasks/WMT24/news/source" in campaign.page(f"/tasks/{task}/{test_set}/")
        assert campaign.page(f"/tasks/{task}/{test_set}/source").startswith(texts.sources()[0])
        assert campaign.api(None, "get", f"/{task}/test-sets/{test_set}").json()["slug"] == "news"
    assert campaign.submit("ada", "By the old page").test_set.slug == "news"
    sent = {"file": upload(texts.output(0.3)), "name": "By the old API"}
    assert campaign.api("bob", "post", "/mt/test-sets/en-de/submissions", **sent).status_code == 201
    log = campaign.page("/manage/mt/log/", "olga")
    assert "address from mt to WMT24" in log
    assert "address from en-de to news" in log


def test_an_old_address_tells_nothing_of_a_draft(campaign):
    campaign.set(slug="secret", visibility="draft")
    assert campaign.client("eve").get("/tasks/mt/").status_code == 404
    assert campaign.api(None, "get", "/SECRET").status_code == 404


def test_an_address_in_another_case_is_taken(campaign):
    refused = campaign.api("olga", "post", "", {"slug": "MT", "title": "Twin"})
    assert refused.json()["detail"] == "slug: Another task has this address."
    campaign.add_test_set("other")
    assert "Another test set" in rename(campaign, "/mt/test-sets/other", "EN-DE").json()["detail"]
    sent = {"slug": "EN-de", "target_lang": "de", "source": upload(texts.sources())}
    assert "already has" in campaign.api("olga", "post", "/mt/test-sets", **sent).json()["detail"]
    with pytest.raises(ValidationError, match="Another phase"):
        campaign.add_phase("MAIN")
    assert rename(campaign, "/mt", "Mt").json()["slug"] == "Mt"


def test_an_old_address_goes_to_another_task_only_once_it_is_given_up(campaign):
    rename(campaign, "/mt", "new")
    refused = campaign.post("olga", "/new-task/", title="Mine", slug="MT", visibility="public")
    assert "old links still lead there" in errors(refused)
    assert campaign.api("olga", "delete", "/new/addresses/new").status_code == 422
    OpenForm(campaign.client("olga"), "/manage/mt/remove/", "Give it up").send()
    assert "Gave up the old address mt" in campaign.page("/manage/new/log/", "olga")
    second = tasks.create(campaign.users["olga"], Task(slug="mt", title="Second"))
    assert (slugs.task_at("MT"), slugs.task_at("new")) == (second, campaign.task)


def test_a_change_of_address_can_be_undone(campaign):
    rename(campaign, "/mt", "typo")
    assert rename(campaign, "/typo", "mt").json()["slug"] == "mt"
    rename(campaign, "/mt/test-sets/en-de", "typo")
    rename(campaign, "/typo/test-sets/typo", "en-de")
    assert campaign.test_set.former_slugs == ["typo"]


def test_a_test_set_can_take_the_address_that_another_had_by_mistake(campaign):
    first = campaign.test_set
    rename(campaign, "/mt/test-sets/en-de", "en-cs")
    second = campaign.add_test_set("en-de")
    assert campaign.role("ada").test_set("EN-DE") == second
    assert TestSet.objects.get(pk=first.pk).former_slugs == []


def test_a_phase_keeps_answering_to_its_old_name(campaign):
    campaign.add_phase("test")
    rename(campaign, "/mt/phases/main", "dev")
    listed = campaign.api(None, "get", "/mt/test-sets", phase="Main").json()["items"]
    assert [one["phase"] for one in listed] == ["dev"]


def test_older_tasks_whose_addresses_differ_in_case_stay_apart(campaign):
    twin = Task.objects.create(slug="MT", title="Twin")
    twin.phases.create()
    TaskAddress.objects.all().delete()
    migration = import_module("leaderboard.migrations.0016_addresses_and_removal")
    migration.record_addresses(apps, SimpleNamespace(connection=connection))
    assert slugs.task_at("Mt") == campaign.task
    assert (slugs.task_at("MT"), slugs.task_at("mt")) == (twin, campaign.task)
    twin = tasks.change(None, twin, {"title": "Still editable"})
    tasks.change(None, twin, {"slug": "apart"})
    assert (slugs.task_at("MT"), slugs.task_at("mt")) == (twin, campaign.task)
    assert TaskAddress.objects.count() == 3


def test_findings_stay_and_the_overall_table_follows_a_new_address(campaign):
    campaign.add_test_set("other")
    for test_set in ("en-de", "other"):
        campaign.submit("ada", "Aurora", test_set=test_set)
    work()
    publishing.publish(campaign.users["olga"], campaign.phase)
    work()
    published = campaign.page("/findings/mt/1/overall.csv")

    rename(campaign, "/mt/test-sets/en-de", "news")
    assert "Aurora" in campaign.page("/overall/mt/")
    work()
    [system] = campaign.api(None, "get", "/mt/ranking").json()["rankings"][0]["systems"]
    assert set(system["scores"]) == {"news", "other"}
    rename(campaign, "/mt", "new")
    assert "permanent address" in campaign.api("olga", "delete", "/new/addresses/mt").text
    assert campaign.page("/findings/mt/1/overall.csv") == published


def test_the_api_corrects_a_language_and_with_it_the_tokenizer(campaign):
    changed = campaign.api("olga", "patch", "/mt/test-sets/en-de", {"target_lang": "zh"}).json()
    assert changed["target_lang"] == "zh"
    assert "tok:zh" in changed["metrics"][0]["signature"]


def test_an_import_that_is_run_again_finds_what_has_moved(campaign):
    def load(reference):
        text = formats.read_test_set(file(texts.sources()), [file(reference)])
        test_set = TestSet(slug="old", title="Old", target_lang="de")
        metrics = MetricChoice(["chrf"])
        return importing.load(Task(slug="MT", title="New"), test_set, text, metrics, [])[0]

    first = load(texts.reference())
    rename(campaign, "/mt/test-sets/old", "moved")
    rename(campaign, "/mt", "moved")
    assert load(texts.reference()) == first
    assert load(texts.output(0.5)) != first
    assert (Task.objects.count(), TestSet.objects.count()) == (1, 3)


def test_a_file_that_is_named_after_an_old_address_finds_its_test_set(campaign):
    campaign.add_test_set("newz")
    rename(campaign, "/mt/test-sets/newz", "news")
    checked = campaign.api("ada", "post", "/mt/check", file=upload(texts.output(0.2), "newz.txt"))
    assert [one["test_set"] for one in checked.json()["files"]] == ["news"]
