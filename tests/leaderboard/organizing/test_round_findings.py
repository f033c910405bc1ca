"""Findings that hold rounds of human rating. All ratings here are made up."""

import csv

import pytest

from leaderboard.models import Publication, Rater, TestSet
from leaderboard.organizing.findings import planning
from tests.leaderboard import rounds
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.closed_rounds import call
from tests.leaderboard.organizing.reproducing import assert_all_reproduce, frozen, publish
from tests.leaderboard.organizing.test_combined_findings import PUBLISH, add_scores, change
from tests.leaderboard.random_ratings import drop_segments, leave_out, rate_at_random

CRITERIA = [{"name": "Fluency"}, {"name": "Faithfulness"}]


@pytest.fixture(autouse=True)
def few_resamples(entered, monkeypatch):
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    TestSet.objects.update(method_options={"resamples": 40})


def rated_round(c, name="Human", segments=24, **settings):
    round_ = rounds.open_round(c, name, segments=segments, **settings)
    rate_at_random(round_)
    rounds.close(c, round_)
    return round_


def rows_of(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_the_script_gives_a_rounds_rankings_from_the_published_ratings(entered, tmp_path):
    c = entered
    c.set(board="part")
    c.submit("olga", "tutorial1", 0.3, 7)
    c.submit("ada", "Not primary", 0.4, 8)
    work()
    round_ = rounds.open_round(
        c, segments=60, raters=3, criteria_fields=CRITERIA, marks_errors=True
    )
    kept, kept_late = (one.rater for one in round_.raters.all()[:2])
    Rater.objects.filter(pk=kept.pk).update(team=c.beta)
    rate_at_random(round_)
    rounds.close(c, round_)
    # A merge of teams does this, and what counts stays as it was at the close.
    Rater.objects.filter(pk=kept_late.pk).update(team=c.alpha)
    rated_round(c, "Tie-break", 12, submissions=[c.first, c.second], breaks_tie_of=round_)
    drop_segments(c, "1-29")
    parts = ["human-fluency", "human-faithfulness", "bleu"]
    change(c, autorank=parts, average="domains", resamples=40)
    c.set(results_at=hours(-1))
    assert "raters were kept from the outputs of Alpha Lab and Beta Works" in c.page(
        PUBLISH, "olga"
    )

    metrics = assert_all_reproduce(publish(c, tmp_path))["en-de"]

    assert {"autorank", "tie-break", *parts} <= set(metrics)
    folder = tmp_path / "test-sets/en-de"
    assert not list(folder.glob("scores-*"))
    ranking = next(one for one in frozen(folder) if one["metric"] == "human-fluency")
    assert ranking["method"]["unit"] == "document"
    assert any("see the ranking by “Tie-break”" in one for one in ranking["warnings"])
    sizes = {system["name"]: system["segments"] for system in ranking["systems"]}
    assert sizes["Borealis"] < sizes["Weak"] < 60
    rows = rows_of(folder / "ratings.metric-human-fluency.csv")
    assert len(rows) == sum(sizes.values()), "it holds nothing that is not ranked"
    assert {row[1] for row in rows} <= {path.stem for path in folder.glob("systems/*")}
    assert {(row[3], *row[10:]) for row in rows} == {("TGT", "0", "0")}
    assert any("start_i" in row[9] for row in rows)
    assert "ratings.metric-METRIC.csv" in (tmp_path / "README.txt").read_text()
    for text in (c.page("/findings/mt/1/"), (folder / "ranking.tex").read_text()):
        assert "blind human ratings" in text and "from a tie-break with" in text


def test_overall_tables_reproduce_with_and_without_document_ids(entered, tmp_path):
    c = entered
    # The second slug names other languages than its test set has.
    for slug, documents in (("bare", False), ("en-fr", True)):
        c.add_test_set(slug, ["bleu"], documents=documents)
        for seed, (by, name) in enumerate(
            [("ada", "Aurora"), ("bob", "Borealis"), ("olga", "Weak")]
        ):
            c.submit(by, name, 0.2, seed, test_set=slug)
    work()
    for test_set in TestSet.objects.all():
        rated_round(c, test_set=test_set, segments=12)
        add_scores(c, test_set.slug, "Score", ["Aurora", "Borealis", "Weak"])
        change(c, test_set.slug, autorank=["human", "score"], resamples=40)
    work()

    metrics = assert_all_reproduce(publish(c, tmp_path))

    assert {"human", "autorank"} <= set(metrics["overall"]) & set(metrics["bare"])
    mean = next(one for one in frozen(tmp_path / "overall") if one["metric"] == "human")
    assert mean["method"]["unit"] == "document"


def test_a_renamed_official_round_reproduces_without_a_disqualified_entry(entered, tmp_path):
    c, round_ = entered, rated_round(entered)
    call(c, "patch", round_, body={"name": "Menschen 人", "official": True})
    path = f"/mt/test-sets/en-de/submissions/{c.second.pk}/disqualify"
    c.api("olga", "post", path, {"reason": "Made up."})
    work()

    assert assert_all_reproduce(publish(c, tmp_path))["en-de"][0] == "menschen-人"
    assert {row[1] for row in rows_of(next(tmp_path.rglob("ratings*")))} == {"Aurora", "Weak"}


def test_the_preview_names_an_open_round_whose_ratings_stay_out(entered, tmp_path):
    rate_at_random(rounds.open_round(entered, segments=6))
    assert "The round of rating “Human” is still open" in entered.page(PUBLISH, "olga")
    assert not list(publish(entered, tmp_path).rglob("ratings*"))


def test_a_rater_who_is_left_out_before_the_job_fails_it_and_later_changes_nothing(
    entered, tmp_path
):
    c, round_ = entered, rated_round(entered)
    first, second = round_.raters.all()
    c.post("olga", PUBLISH)
    leave_out(first)
    work()
    assert Publication.objects.get().results is None
    assert "have changed since the preview" in c.page("/findings/mt/1/", "olga")

    assert_all_reproduce(publish(c, tmp_path))
    assert len({row[0] for row in rows_of(next(tmp_path.rglob("ratings*")))}) == 1

    def published():
        download = c.client("olga").get("/findings/mt/2/download").content
        return download, Publication.objects.get(number=2).results

    before = published()
    leave_out(second)
    work()
    assert "Findings no. 2 are out of date" in c.page(PUBLISH, "olga")
    round_.delete()
    assert published() == before
    assert "left the answers of 1 rater out of these scores" in c.page("/findings/mt/2/")
    assert c.client("eve").get("/findings/mt/2/download").status_code == 403
