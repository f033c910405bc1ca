"""Draws and training data keep clear of all the task's test sets, and say when they do not."""

import pytest

from leaderboard.models import Draw, Job, TestSet, TrainingData
from leaderboard.organizing.removal import deleting
from tests.leaderboard import corrections
from tests.leaderboard.campaign import errors, said, upload, work
from tests.leaderboard.organizing.corpus_steps import (
    DETAILS,
    REFERENCES,
    SOURCES,
    confirm,
    here,
    new_corpus,
    new_draw,
    training_sources,
    training_zip,
    words,
)

DOWNLOAD = "Download the training data"


@pytest.fixture
def olga(campaign):
    return campaign.users["olga"]


@pytest.fixture
def corpus(campaign):
    return new_corpus(campaign)


def test_a_corpus_that_is_uploaded_again_keeps_clear_of_its_earlier_test_set(campaign, corpus):
    test = confirm(campaign, new_draw(campaign, corpus), "test")
    campaign.post("olga", corpus, action="delete")
    again = new_corpus(campaign)
    draw = new_draw(campaign, again)
    report = campaign.client("olga").get(draw).context["page"].report
    assert ("Left out for a sentence that another test set has", 140) in report.counts
    assert "no reference of 2 test sets (“en-de” and “test”)" in campaign.page(draw, "olga")
    dev = confirm(campaign, draw, "dev")
    assert sorted([*test, *dev, *training_sources(campaign, again)]) == sorted(SOURCES[120:])
    assert (
        "40 segments. Left out: 20 that were drawn, 0 duplicates of those, "
        "and 140 with a sentence of another test set."
    ) in campaign.page(again, "olga")


def test_every_version_phase_and_hidden_test_set_counts(campaign, olga, corpus):
    corrections.edit_reference(olga, campaign.test_set, 1, 1, REFERENCES[150].upper())
    corrections.edit_reference(olga, campaign.test_set, 1, 1, "Anders")
    campaign.add_phase("dev")
    campaign.add_test_set(
        "de-en", sources=[REFERENCES[160]], references=[["No"]], phase="dev", documents=False
    )
    TestSet.objects.filter(slug="de-en").update(hidden=True)
    left_out = set(SOURCES[120:]) - set(training_sources(campaign, corpus))
    assert left_out == {SOURCES[150], SOURCES[160]}


def test_another_language_may_have_the_same_sources_but_training_data_never(campaign, olga):
    deleting.delete_test_set(olga, campaign.test_set)
    # A row whose every side is the same must not shift the second stride.
    german = new_corpus(campaign, [SOURCES[0], *REFERENCES[1:]])
    czech = new_corpus(campaign, [SOURCES[0], *(f"věta {n}" for n in range(199))])
    sources = confirm(campaign, new_draw(campaign, german), "en-de")
    draw = new_draw(campaign, czech, sharing=campaign.test_set.pk)
    assert "It shares 20 of its 20 sources" in campaign.page(draw, "olga")
    assert "for this language too" in errors(campaign.post("olga", draw, **DETAILS))
    assert set(sources).isdisjoint(training_sources(campaign, czech))
    assert confirm(campaign, draw, "en-cs", target_lang="cs") == sources


def test_shared_sources_bring_no_references_along(campaign, corpus):
    draw = new_draw(campaign, corpus, 81, sharing=campaign.test_set.pk)
    assert "only 80 after leaving out 120 segments" in campaign.page(draw, "olga")


@pytest.mark.parametrize("change", ["added", "corrected", "deleted"])
def test_what_was_made_before_a_change_is_not_offered(campaign, olga, corpus, change):
    draw = new_draw(campaign, corpus)
    training_zip(campaign, corpus)
    {
        "added": lambda: campaign.add_test_set("more"),
        "corrected": lambda: corrections.edit_reference(olga, campaign.test_set, 1, 1, "Neu"),
        "deleted": lambda: deleting.delete_test_set(olga, campaign.test_set),
    }[change]()
    page = campaign.page(corpus, "olga")
    assert f"was {change}" in page and DOWNLOAD not in page and "without any source" not in page
    assert "out of date" in said(campaign.client("olga").get(corpus + "training.zip", follow=True))
    page = campaign.post("olga", draw, **DETAILS).text
    assert f"was {change}" in page and "It has no source" not in page
    assert not TestSet.objects.filter(slug="new").exists()
    campaign.post("olga", draw, action="redo")
    work("draw")
    assert set(confirm(campaign, draw, "new")).isdisjoint(training_sources(campaign, corpus))


def test_a_change_that_leaves_the_text_alone_outdates_nothing(campaign, olga, corpus):
    training_zip(campaign, corpus)
    corrections.set_scored(olga, campaign.test_set, "3", False)
    assert DOWNLOAD in campaign.page(corpus, "olga")


def as_an_earlier_release_stored_them():
    Draw.objects.update(kept_out=None)
    TrainingData.objects.update(kept_out=None, counts={"written": 1, "drawn": 2, "duplicates": 3})


def test_rows_of_an_earlier_release_hold_only_if_all_test_sets_were_drawn(campaign, olga, corpus):
    confirm(campaign, new_draw(campaign, corpus), "test")
    preview = new_draw(campaign, corpus)
    training_zip(campaign, corpus)
    as_an_earlier_release_stored_them()
    for path in (corpus, preview):
        assert "“en-de” was not kept out" in campaign.page(path, "olga")
    deleting.delete_test_set(olga, campaign.test_set)
    assert DOWNLOAD in campaign.page(corpus, "olga")
    assert "Create the test set" in campaign.page(preview, "olga")
    corrections.edit_reference(olga, TestSet.objects.get(), 1, 1, "Neu")
    assert "“test” was corrected" in campaign.page(corpus, "olga")


def test_an_earlier_release_s_draw_that_became_another_test_set_is_not_trusted(
    campaign, olga, corpus
):
    deleting.delete_test_set(olga, campaign.test_set)
    draw = new_draw(campaign, corpus)
    confirm(campaign, draw, "test")
    training_zip(campaign, corpus)
    as_an_earlier_release_stored_them()
    Draw.objects.update(test_set=None)  # That release kept the draw of a deleted test set.
    deleting.delete_test_set(olga, TestSet.objects.get())
    assert "a test set was deleted" in campaign.page(corpus, "olga")
    confirm(campaign, draw, "again")
    assert DOWNLOAD not in campaign.page(corpus, "olga")


def test_the_overlap_check_reads_our_own_training_data(campaign, corpus):
    packed = upload(training_zip(campaign, corpus), "training.zip")
    design = "/manage/mt/test-sets/en-de/design/"
    check = here(campaign.post("olga", design, action="overlap", file=packed))
    work("overlap")
    page = words(campaign.page(check, "olga"))
    assert "0 of 120 segments" in page and not Job.objects.filter(state="failed").exists()
    assert "Read <bdi>training.zip/c.en</bdi>: 80 texts." in page and "training.zip/c.de" in page
