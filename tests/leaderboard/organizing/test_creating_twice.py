"""Each way to a test set, sent twice in a row and at once."""

import pytest
from django.test import Client

from leaderboard.evaluation import new_versions
from leaderboard.models import BulkDraft, Corpus, Draft, Draw, OverlapCheck, Task, TestSet
from leaderboard.organizing import drafts
from leaderboard.organizing.bulk_drafts import table
from leaderboard.organizing.bundles import baseline_scores
from tests.leaderboard.campaign import errors, said, upload
from tests.leaderboard.organizing.bundles.samples import listed_test_set, zipped
from tests.leaderboard.organizing.corpus_steps import (
    DETAILS,
    MANAGE,
    REFERENCES,
    SOURCES,
    here,
    new_corpus,
    new_draw,
)

BUNDLE = zipped(listed_test_set("new"))


def pair():
    return [upload(SOURCES, "en-fr.src.txt"), upload(REFERENCES, "en-fr.ref.txt")]


def new_draft(campaign):
    source, reference = pair()
    return here(campaign.post("olga", MANAGE + "uploads/new/", source=source, references=reference))


def new_bulk_draft(campaign, uploads=None):
    return here(campaign.post("olga", MANAGE + "bulk-uploads/new/", uploads=uploads or pair()))


def last_step(campaign, way):
    """Return the address of the button that creates, and a function that gives its data."""
    if way == "draft":
        return new_draft(campaign), lambda: DETAILS
    if way == "draw":
        return new_draw(campaign, new_corpus(campaign)), lambda: DETAILS
    if way == "many files":
        return new_bulk_draft(campaign), lambda: DETAILS | {"action": "create"}
    if way == "bundle as many files":
        return new_bulk_draft(campaign, upload(BUNDLE, "b.zip")), lambda: {"action": "import"}
    path = MANAGE + "bundle/" if way == "bundle" else "/new-task/bundle/"
    return path, lambda: {"file": upload(BUNDLE, "b.zip"), "slug": "other"}


def overtake(monkeypatch, module, name, send):
    """Have another request run to its end just before the function is first called."""
    original = getattr(module, name)

    def after_the_other(*arguments, **options):
        monkeypatch.setattr(module, name, original)
        send()
        return original(*arguments, **options)

    monkeypatch.setattr(module, name, after_the_other)


def in_another_tab(campaign, path, data):
    client = Client()
    client.force_login(campaign.users["olga"])
    return lambda: client.post(path, data())


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize(
    ("way", "message"),
    [
        ("draft", "no longer waiting"),
        ("draw", "is the test set “New” already"),
        ("many files", "no longer waiting"),
        ("bundle as many files", "no longer waiting|nothing that the task lacks"),
        ("bundle", "nothing that the task lacks"),
        ("bundle as a task", "exists already"),
    ],
)
def test_the_second_request_makes_nothing_and_says_so(campaign, monkeypatch, way, message, at_once):
    path, data = last_step(campaign, way)
    send, logged = in_another_tab(campaign, path, data), []

    def first():
        assert send().status_code == 302
        logged.extend(Task.objects.values_list("events"))

    overtake(monkeypatch, new_versions, "prepare", first) if at_once else first()
    second = campaign.post("olga", path, **data())
    assert second.status_code == 200 and second.redirect_chain
    assert any(words in said(second) for words in message.split("|"))
    assert TestSet.objects.count() == 2 and list(Task.objects.values_list("events")) == logged


@pytest.mark.parametrize(
    ("way", "module", "name"), [("draft", drafts, "read"), ("many files", table, "of")]
)
def test_files_that_go_before_they_are_read_get_one_message(
    campaign, monkeypatch, way, module, name
):
    path, data = last_step(campaign, way)
    overtake(monkeypatch, module, name, in_another_tab(campaign, path, data))
    second = campaign.post("olga", path, **data())
    assert here(second) == MANAGE and len(second.context["messages"]) == 1


def test_a_baseline_that_two_imports_bring_at_once_is_reported_once(campaign, monkeypatch):
    path, data = last_step(campaign, "bundle")
    campaign.post("olga", path, **data())
    bundle = zipped(listed_test_set("new", 'baselines = { Good = "runs/good.de" }'))
    send = in_another_tab(campaign, path, lambda: {"file": upload(bundle, "b.zip")})
    overtake(monkeypatch, baseline_scores, "place_all", send)
    assert "nothing that" in said(campaign.post("olga", path, file=upload(bundle, "b.zip")))


def test_another_bundle_is_still_refused_a_task_s_address(campaign):
    page = campaign.post("olga", "/new-task/bundle/", slug="mt", file=upload(BUNDLE, "b.zip"))
    assert "Another task has this address" in errors(page) and TestSet.objects.count() == 1


def test_columns_that_are_chosen_too_late_bring_no_draft_back(campaign, monkeypatch):
    path = new_draft(campaign)
    overtake(monkeypatch, drafts, "check", Draft.objects.all().delete)
    assert here(campaign.post("olga", path + "columns/")) == MANAGE and not Draft.objects.exists()


def test_an_upload_or_a_plan_that_is_sent_twice_is_kept_once(campaign):
    for _ in range(2):
        new_draft(campaign)
        new_bulk_draft(campaign)
        corpus = new_corpus(campaign)
        campaign.post("olga", MANAGE + "test-sets/en-de/design/", action="overlap", file=pair()[0])
    for _ in range(2):
        campaign.post("olga", corpus, action="draw", size=5, method="stride", offset=0, seed=1)
    for model in (Draft, BulkDraft, Corpus, Draw, OverlapCheck):
        assert model.objects.count() == 1
    assert campaign.task.events.filter(text__startswith="Uploaded the corpus").count() == 1
