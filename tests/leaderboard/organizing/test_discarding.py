"""Uploads, corpora and what is made from them can be corrected and removed."""

import pytest

from leaderboard.jobs import queue
from leaderboard.jobs.lease import Lease
from leaderboard.models import BulkDraft, Corpus, Draft, Draw, Job, OverlapCheck, TrainingData
from leaderboard.organizing.corpora import training
from leaderboard.worker import runner
from tests.leaderboard.campaign import said, upload, work
from tests.leaderboard.organizing.corpus_steps import (
    MANAGE,
    SOURCES,
    confirm,
    here,
    new_corpus,
    new_draw,
    training_zip,
    words,
)

TABLE = ["en\tde\tcs", *(f"one {n}\teins {n}\tjedna {n}" for n in range(30))]
DESIGN = MANAGE + "test-sets/en-de/design/"


@pytest.fixture(autouse=True)
def stored_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def jobs():
    return Job.objects.filter(kind__in=["survey", "draw", "training", "overlap"])


def columns(page):
    """Return the keys of the table's columns."""
    return [key for key, _ in page.context["chooser"].preview.columns]


@pytest.mark.parametrize(
    ("kind", "model", "action", "done"),
    [("uploads", Draft, "discard", "is discarded"), ("corpora", Corpus, "delete", "is deleted")],
)
def test_what_waits_for_its_columns_can_be_removed(campaign, kind, model, action, done):
    page = campaign.post("olga", f"{MANAGE}{kind}/new/", source=upload(TABLE, "t.tsv"))
    path = model.objects.get().get_absolute_url()
    assert here(page) == path + "columns/"
    for shown in (page.text, campaign.page(MANAGE, "olga")):
        assert f'action="{path}"' in shown and f'value="{action}"' in shown
    assert done in said(campaign.post("olga", path, action=action)) and not model.objects.exists()
    assert here(campaign.post("olga", path, action=action)) == MANAGE
    assert here(campaign.client("olga").get(path + "columns/", follow=True)) == MANAGE


def test_a_row_of_many_can_be_left_out_or_all_discarded_at_its_columns(campaign):
    page = campaign.post("olga", MANAGE + "bulk-uploads/new/", uploads=upload(TABLE, "en-de.tsv"))
    path, [row] = here(page), page.context["page"].rows
    assert "Discard the whole upload" in campaign.page(f"{path}{row.key}/", "olga")
    page = campaign.post("olga", f"{path}{row.key}/", action="leave-out")
    assert "is left out" in said(page) and page.context["page"].rows[0].left_out
    assert "is discarded" in said(campaign.post("olga", path, action="discard"))
    assert not BulkDraft.objects.exists()


def test_a_draft_s_columns_can_be_chosen_again_from_the_last_choice(campaign):
    page = campaign.post("olga", MANAGE + "uploads/new/", source=upload(TABLE, "t.tsv"))
    english, german, czech = columns(page)
    campaign.post("olga", here(page), source=czech, references=german)
    again = campaign.client("olga").get(here(page))
    assert again.context["chooser"].form["source"].initial == czech
    page = campaign.post("olga", here(page), source=english, references=german)
    assert "one 1" in page.text and "jedna" not in page.text


def test_a_corpus_s_columns_can_be_chosen_again_until_a_test_set_is_drawn(campaign):
    page = campaign.post("olga", MANAGE + "corpora/new/", source=upload(TABLE, "t.tsv"))
    (english, german, czech), chooser = columns(page), here(page)
    corpus = here(campaign.post("olga", chooser, source=english, references=czech))
    work("survey")
    new_draw(campaign, corpus)
    training_zip(campaign, corpus)
    assert chooser in campaign.page(corpus, "olga")
    assert "1 unconfirmed draw and its training data" in campaign.page(chooser, "olga")
    campaign.post("olga", chooser, source=english, references=czech)
    assert Draw.objects.exists() and TrainingData.objects.exists()
    campaign.post("olga", chooser, source=english, references=german)
    assert not Draw.objects.exists() and not TrainingData.objects.exists()
    assert [job.kind for job in jobs()] == ["survey"]
    work("survey")
    confirm(campaign, new_draw(campaign, corpus), "new")
    assert "must stay" in said(campaign.post("olga", chooser, source=czech, references=german))


def test_a_table_can_be_uploaded_again_for_other_columns(campaign):
    for _ in range(2):
        page = campaign.post("olga", MANAGE + "corpora/new/", source=upload(TABLE, "t.tsv"))
        campaign.post("olga", here(page), source=columns(page)[0], references=columns(page)[1])
    assert Corpus.objects.count() == 2


def test_a_corpus_can_be_renamed(campaign):
    corpus = new_corpus(campaign)
    assert "required" in str(
        campaign.post("olga", corpus, action="rename", name=" ").context["name_form"].errors
    )
    assert "is renamed" in said(campaign.post("olga", corpus, action="rename", name="News"))
    assert "already" in said(campaign.post("olga", corpus, action="rename", name="News"))
    assert campaign.task.events.filter(text="Renamed the corpus c.en, c.de to News.").count() == 1


def test_deleting_a_corpus_says_what_goes_and_leaves_no_job_or_file(
    campaign, committing, stored_files
):
    corpus = new_corpus(campaign)
    new_draw(campaign, corpus, 5000)
    training_zip(campaign, corpus)
    assert "for good, with 1 unconfirmed draw and its training data" in words(
        campaign.page(corpus, "olga")
    )
    with committing():
        campaign.post("olga", corpus, action="delete")
    assert not jobs().exists() and not stored_files()


def test_a_failed_draw_and_training_data_go_with_their_jobs(campaign, committing, stored_files):
    corpus = new_corpus(campaign)
    draw = new_draw(campaign, corpus, 5000)
    training_zip(campaign, corpus)
    assert "The draw is discarded" in said(campaign.post("olga", draw, action="discard"))
    assert "has been discarded" in said(campaign.post("olga", draw, action="discard"))
    with committing():
        assert "is deleted" in said(campaign.post("olga", corpus, action="delete-training"))
    assert "no training data" in said(campaign.post("olga", corpus, action="delete-training"))
    assert [job.kind for job in jobs()] == ["survey"] and len(stored_files()) == 2


def test_training_data_that_is_deleted_while_it_is_written_leaves_no_file(
    campaign, committing, stored_files, monkeypatch
):
    corpus = new_corpus(campaign)
    campaign.post("olga", corpus, action="training")
    monkeypatch.setattr(
        training, "_pack", lambda *_: campaign.post("olga", corpus, action="delete-training")
    )
    with committing():
        runner.perform(Lease.claim(queue.find("training", Corpus.objects.get().pk).pk))
    assert not TrainingData.objects.exists() and len(stored_files()) == 2


@pytest.mark.parametrize("state", ["waiting", "failed", "done"])
def test_an_overlap_check_can_be_deleted(campaign, committing, stored_files, state):
    file = upload(b"%PDF-1.4" if state == "failed" else SOURCES)
    with committing():
        check = here(campaign.post("olga", DESIGN, action="overlap", file=file))
        if state != "waiting":
            work("overlap")
        assert jobs().get().state == state and "Delete this check" in campaign.page(check, "olga")
        assert "is deleted" in said(campaign.post("olga", check, action="delete"))
    assert not (jobs().exists() or OverlapCheck.objects.exists() or stored_files())
    assert here(campaign.post("olga", check, action="delete")) == DESIGN
