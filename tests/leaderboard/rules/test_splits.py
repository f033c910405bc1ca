"""The public part is broad, secret, and the same wherever the sources are."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Job, Publication, Split, Task, TestSet
from leaderboard.organizing import tasks, testsets
from leaderboard.rules import splits
from scoring import formats
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, hours, said, work

DESIGN = "/manage/mt/test-sets/en-de/design/"
WARNING = "can work out which segments"


def drawn(total, percent, secret):
    split = Split(units=list(range(total)), scored_units=total, secret=secret)
    return splits.public_segments(split, percent)


def public(task, slug="en-de"):
    """Where the public segments of a test set stand in its source."""
    version = TestSet.objects.get(task=task, slug=slug).version
    return set(ScoredPart.of(version, "public").positions.tolist())


def add(task, slug, **changes):
    files = map(file, (texts.sources(), texts.reference(), texts.documents()))
    text = formats.read_test_set(next(files), [next(files)], next(files))
    test_set = TestSet(task=task, slug=slug, title=slug, target_lang="de")
    testsets.create(None, test_set, replace(text, **changes), MetricChoice(["bleu"]))


@given(st.integers(2, 400), st.integers(1, 99), st.uuids().map(str))
def test_each_stretch_of_the_stride_gives_one_unit_to_the_smaller_part(total, percent, secret):
    is_public = drawn(total, percent, secret)
    assert is_public.sum() == min(max(round(total * percent / 100), 1), total - 1)
    smaller = np.flatnonzero(is_public if 2 * is_public.sum() <= total else ~is_public)
    for stretch, unit in enumerate(smaller):
        assert stretch * total // len(smaller) <= unit < (stretch + 1) * total // len(smaller)


@pytest.mark.parametrize("percent", [5, 30, 50, 70, 95])
def test_no_unit_is_known_to_be_in_either_part(percent):
    shares = np.mean([drawn(100, percent, f"secret {n}") for n in range(400)], axis=0)
    assert shares.min() > 0 and shares.max() < 1
    assert np.abs(shares - percent / 100).max() < 0.15


def test_a_secret_gives_the_same_part_in_every_release():
    assert np.flatnonzero(drawn(20, 30, "a secret")).tolist() == [2, 5, 9, 11, 13, 18]


def test_each_split_gets_a_long_secret_of_its_own():
    secrets = {splits.new_secret() for _ in range(3)}
    assert len(secrets) == 3 and min(map(len, secrets)) == 64


def test_test_sets_of_a_task_share_a_split_if_they_share_their_sources(campaign):
    task = campaign.task
    add(task, "no-documents", documents=None)
    add(task, "half", scored=[n % 2 == 0 for n in range(120)])
    add(task, "other", sources=[f"Other {line}" for line in texts.sources()])
    assert public(task, "no-documents") == public(task) != public(task, "other")
    assert public(task, "half") == {n for n in public(task) if n % 2 == 0}


def test_the_same_sources_in_another_task_tell_nothing(campaign):
    elsewhere = tasks.create(campaign.users["eve"], Task(slug="mine", title="Mine"))
    add(elsewhere, "en-de")
    assert public(elsewhere) != public(campaign.task)


def test_segments_that_the_first_test_set_does_not_score_are_split_too(campaign):
    sources = [f"Other {line}" for line in texts.sources()]
    add(campaign.task, "few", sources=sources, scored=[n in (50, 90) for n in range(120)])
    add(campaign.task, "rest", sources=sources, scored=[n < 48 for n in range(120)])
    assert len(public(campaign.task, "few")) == 1
    assert len(public(campaign.task, "rest")) in (12, 15)


def test_a_correction_moves_no_segment(campaign):
    before = public(campaign.task)
    corrections.set_scored(campaign.users["olga"], campaign.test_set, "1-30", False)
    assert public(campaign.task) == {n for n in before if n >= 30}


@pytest.fixture
def plain(entered):
    """A task whose public part is a plain stride, as the first releases took it."""
    Split.objects.update(secret="")
    entered.set(board="part", results_at=hours(1))
    return entered


def test_organizers_are_told_of_a_plain_stride_and_can_draw_it_again(plain):
    add(plain.task, "en-cs")
    stride = {3 * (n * 40 // 12) + offset for n in range(12) for offset in range(3)}
    assert public(plain.task) == public(plain.task, "en-cs") == stride
    pages = ["/manage/mt/", "/manage/mt/test-sets/en-de/", DESIGN]
    assert all(WARNING in plain.page(path, "olga") for path in pages)
    assert WARNING not in plain.page("/tasks/mt/en-de/", "ada")
    scores = [system["score"] for system in plain.rankings()[0]["systems"]]

    assert plain.post("ada", DESIGN, action="split").status_code == 403
    plain.post("olga", DESIGN, action="split")
    assert public(plain.task) == public(plain.task, "en-cs") != stride
    assert not any(WARNING in plain.page(path, "olga") for path in pages)
    assert [system["score"] for system in plain.rankings()[0]["systems"]] != scores
    assert "Drew the public part again." in plain.page("/tasks/mt/en-de/")


def test_a_new_draw_reaches_the_overall_ranking_and_the_comparison(plain):
    add(plain.task, "en-cs")
    plain.submit("ada", "Elsewhere", test_set="en-cs")
    pair = f"/tasks/mt/en-de/pairs/{plain.first.pk}/{plain.second.pk}/"

    def seen():
        work()
        overall = plain.api(None, "get", "/mt/ranking").json()["rankings"][0]["systems"][0]
        page = plain.page(pair, "olga")
        return overall["score"], {line for line in texts.sources() if line in page}

    score, sources = seen()
    plain.post("olga", DESIGN, action="split")
    new_score, new_sources = seen()
    assert new_score != score and new_sources != sources
    assert new_sources <= {texts.sources()[n] for n in public(plain.task)}


def test_a_new_draw_keeps_documents_whole_if_any_test_set_has_them(campaign):
    sources = [f"Other {line}" for line in texts.sources()]
    add(campaign.task, "first", sources=sources, documents=None)
    add(campaign.task, "second", sources=sources)
    campaign.set(board="part")
    campaign.post("olga", "/manage/mt/test-sets/first/design/", action="split")
    assert len({n // 3 for n in public(campaign.task, "second")}) == 12


def test_there_is_no_new_draw_once_the_results_are_out(plain):
    before = public(plain.task)
    plain.set(results_at=hours(-1))
    assert WARNING not in plain.page("/manage/mt/", "olga")
    assert "nothing to draw" in said(plain.post("olga", DESIGN, action="split"))
    assert public(plain.task) == before


def test_findings_keep_the_split_that_they_were_published_with(plain):
    plain.set(results_at=hours(-1))
    scores = [system["score"] for system in plain.rankings()[0]["systems"]]
    plain.post("olga", "/manage/mt/publish")
    TestSet.objects.update(split=plain.task.splits.create(units=[0] * 120, scored_units=1))
    work(Job.Kind.PUBLISH)
    frozen = Publication.objects.get().results["test_sets"][0]["rankings"][0]
    assert [system["score"] for system in frozen["systems"]] == scores
