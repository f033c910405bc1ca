"""Findings whose AutoRank combines computed, uploaded and live scores."""

import csv
import io
import random

import pytest
from lxml import html

from leaderboard.models import TestSet
from leaderboard.organizing import outside_scores, rated_entries
from leaderboard.organizing.findings import planning
from tests import texts
from tests.leaderboard.campaign import file, hours, work
from tests.leaderboard.organizing.reproducing import (
    assert_all_reproduce,
    frozen,
    publish,
    reproduced,
)
from tests.leaderboard.scorers import PlayedScorer, shares_right
from tests.leaderboard.web.reading import words

PUBLISH = "/manage/mt/publish"
# Each of these means something else to a shell, a disk or a reader of tables.
AWKWARD = ["Total", "007", 'a, b; "c"', "Ærø 译\u200cx", "README", "a", "a.txt", "-z", "None"]


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)


def change(c, slug="en-de", **settings):
    response = c.api("olga", "patch", f"/mt/test-sets/{slug}", settings)
    assert response.status_code == 200, response.content


def add_scores(c, slug, label, systems, segments=range(1, 121), *, higher=True, seed=0):
    """Upload random scores, of which each is the mean of up to three paragraphs."""
    generator, text = random.Random(f"{slug} {label} {seed}"), io.StringIO()
    rows = [(name, n, generator.random(), 1 + n % 3) for name in systems for n in segments]
    csv.writer(text).writerows([("system", "segment", "score", "paragraphs"), *rows])
    scores, test_set = file(text.getvalue().splitlines(), "a.csv"), TestSet.objects.get(slug=slug)
    outside_scores.upload(c.users["olga"], test_set, scores, label=label, higher_is_better=higher)


def score_live(c, **declared):
    scorer = PlayedScorer(c, label="Total", higher_is_better=False, **declared)
    while entry := scorer.claim():
        scorer.post(entry, [1 - share for share in shares_right(entry)])
    scorer.leave()


@pytest.fixture
def varied(campaign):
    """Each test set has an AutoRank of other parts, and Borealis lacks one of them."""
    c, olga = campaign, campaign.users["olga"]
    c.set(tracks=["open", "closed"], board="part")
    c.set_phase("main", missing_counts_as_worst=True)
    c.add_test_set("bare", ["bleu"], documents=False)
    c.add_test_set("blind", ["bleu"], references=[], sources=[f"A {s}" for s in texts.sources()])
    TestSet.objects.update(method_options={"resamples": 40})
    for seed, slug in enumerate(["en-de", "bare", "blind"]):
        c.submit("ada", "Aurora", 0.2, seed, test_set=slug, track="open")
        c.submit("ada", "Astra", 0.21, seed + 10, test_set=slug, track="closed")
        c.submit("olga", "Weak", 0.23, seed + 20, test_set=slug)
        rated_entries.add_without_output(olga, TestSet.objects.get(slug=slug), "refA")
        systems = ["Aurora", "Astra", "Weak", "refA"]
        if slug != "bare":
            c.submit("bob", "Borealis", 0.19, seed + 30, test_set=slug, track="closed")
            systems.append("Borealis")
        add_scores(c, slug, "MQM", systems, range(1, 100, 2), higher=False)
        add_scores(c, slug, "MQM", systems, range(30, 70), higher=False, seed=1)
        add_scores(c, slug, "1, 2 Å", systems[1:], range(5, 110))
        add_scores(c, slug, "1, 2 Å", systems[:1], range(20, 90))
    score_live(c, references="none")
    metrics = ["autorank", "bleu", "total", "chrf", "mqm", "1-2-å"]
    change(c, metrics=metrics, autorank=["chrf", "mqm", "total"], average="domains")
    change(c, "bare", autorank=["mqm", "1-2-å"])
    metrics = ["total", "autorank", "mqm", "1-2-å", "bleu"]
    change(c, "blind", metrics=metrics, autorank=["total", "1-2-å"], test="wilcoxon")
    c.set(results_at=hours(-1))
    return c


def test_every_script_gives_its_rankings_whatever_autorank_combines(varied, tmp_path):
    metrics = assert_all_reproduce(publish(varied, tmp_path))
    assert metrics["en-de"] == ["autorank", "bleu", "total", "chrf", "mqm", "1-2-å"]
    assert metrics["blind"] == ["total", "autorank", "mqm", "1-2-å"]
    assert metrics["overall"] == ["autorank", "bleu", "total", "mqm"]
    assert metrics["closed"] == [*metrics["overall"], "1-2-å"], "all of it has the same segments"

    bare = {one["metric"]: one for one in frozen(tmp_path / "test-sets/bare")}
    assert "refA" in [system["name"] for system in bare["autorank"]["systems"]]
    assert bare["autorank"]["signature"].endswith(bare["1-2-å"]["signature"])
    worst = {
        one["slug"]: one["worst_score"] for one in frozen(tmp_path / "overall")[0]["test_sets"]
    }
    assert worst == {"en-de": 5, "bare": 5, "blind": 5}
    assert "paragraphs" in (tmp_path / "test-sets/bare/scores-mqm.csv").read_text()


def test_awkward_names_keep_their_scores_and_their_order(campaign, tmp_path):
    c = campaign
    c.add_test_set("bare", ["bleu"], documents=False)
    TestSet.objects.update(method_options={"resamples": 20})
    for slug in ("en-de", "bare"):
        for seed, name in enumerate(AWKWARD):
            c.submit("olga", name, 0.2, seed, test_set=slug)
        # These two tie with each other, and the files' names sort the other way round.
        for name in ("+tied", "Tied"):
            c.send("olga", [*texts.output(0.3)[:-1], f"{name[0]}"], name, slug)
        scored = [name for name in AWKWARD if name != "a"]
        add_scores(c, slug, "Score", scored, range(3, 100), higher=False)
        change(c, slug, autorank=["score", "bleu"])
    work()
    assert "autorank" in assert_all_reproduce(publish(c, tmp_path))["overall"]
    folder = tmp_path / "test-sets/bare"
    renamed = {"Ærø 译\u200cx": "Ærø 译_x", "a.txt": "a_txt", "-z": "_z", "+tied": "_tied"}
    renamed['a, b; "c"'] = "a, b; _c_"
    for again, published in zip(reproduced(folder), frozen(folder), strict=True):
        names = [renamed.get(one["name"], one["name"]) for one in published["systems"]]
        assert [one["name"] for one in again["systems"]] == names


def test_the_preview_and_the_findings_follow_the_live_part_of_autorank(entered, tmp_path):
    c, scorer = entered, PlayedScorer(entered)
    scorer.fail(scorer.claim())
    change(c, metrics=["autorank", "bleu", "judge"], autorank=["bleu", "judge"], resamples=20)
    work()
    waiting = c.page(PUBLISH, "olga")
    assert "Waiting for a score by Judge" in waiting and "data-refresh" in waiting
    scorer.score_all()
    assert "The official ranking of en-de is not whole" in c.page(PUBLISH, "olga")

    change(c, metrics=["bleu", "autorank", "judge"])
    work()
    assert "The ranking by AutoRank leaves out those without its scores: Aurora." in c.page(
        PUBLISH, "olga"
    )
    assert assert_all_reproduce(publish(c, tmp_path)) == {"en-de": ["bleu", "autorank", "judge"]}
    page = c.page("/findings/mt/1/")
    assert "Not scored by AutoRank, and so not ranked: Aurora." in page
    assert "<summary>The commands that it runs</summary>" in page
    preview = c.page(PUBLISH, "olga")
    assert "already hold all of this" in preview and "out of date" not in preview

    scorer.score_all(retry=True)
    preview = c.page(PUBLISH, "olga")
    assert "Findings no. 1 are out of date" in preview and "leaves out those" not in preview
    publish(c, tmp_path)
    assert "out of date" not in c.page(PUBLISH, "olga")
    tables = html.fromstring(c.page("/findings/mt/2/")).xpath("//table")
    [table] = [one for one in tables if "Ranking by AutoRank" in words(one)]
    best = frozen(tmp_path / "test-sets/en-de")[1]["systems"][0]
    assert words(table.find("thead")).endswith("BLEU Judge")
    assert words(table.xpath(".//tbody/tr")[0]).endswith(
        "{bleu:.2f} {judge:.4f}".format(**best["parts"])
    )
