"""The overall table on its page, in the API and in its downloads, and the organizers' choices."""

import csv
import io
import re

import pytest
from lxml import html

from leaderboard.jobs import queue
from leaderboard.models import OverallRanking
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.web.reading import column, headline, main_text

PAGE, RULES = "/overall/mt/", "/manage/mt/overall/"


def tables(campaign, by=None, **query):
    work()
    response = campaign.api(by, "get", "/mt/ranking", **query)
    assert response.status_code == 200
    return response.json()["rankings"]


def enter(campaign, by, name, errors, test_sets=("en-de", "other"), **fields):
    return [
        campaign.submit(by, name, errors, len(name), test_set=slug, **fields) for slug in test_sets
    ]


@pytest.fixture
def tracked(campaign):
    """Alpha has a primary in each track and a contrastive system. Beta lacks a test set."""
    campaign.set(tracks=["open", "closed"])
    campaign.add_test_set("other")
    enter(campaign, "ada", "First try", 0.5, track="open")
    enter(campaign, "ada", "Big", 0.1, track="open")
    enter(campaign, "ada", "Small <b>", 0.3, ["en-de"], track="closed")
    enter(campaign, "ada", "Tiny", 0.3, ["other"], track="closed")
    enter(campaign, "bob", "Half", 0.02, ["en-de"], track="open")
    enter(campaign, "olga", "Weak", 0.7)
    work()
    return campaign


def test_the_api_has_each_rows_scores_names_and_track_under_each_filter(tracked):
    table = tables(tracked)[0]
    assert [(one["name"], one["track"], one["system_names"]) for one in table["systems"]] == [
        ("Alpha Lab", "open", ["Big"]),
        ("Alpha Lab", "closed", ["Small <b>", "Tiny"]),
        ("Weak", "", []),
    ]
    own = {one["name"]: one["score"] for one in tracked.rankings(test_set="other")[0]["systems"]}
    assert table["systems"][0]["scores"]["other"] == own["Big"]
    assert table["systems"][0]["unbeaten_in"] == ["other"]
    [beta] = table["left_out"]
    assert (beta["team"], beta["lacks"], list(beta["scores"])) == (
        "Beta Works",
        ["other"],
        ["en-de"],
    )

    closed = tables(tracked, track="closed")[0]
    assert [one["unbeaten_in"] for one in closed["systems"]] == [["en-de", "other"], []]
    wider = tables(tracked, track="open", contrastive="true")[0]["systems"]
    assert [(one["name"], one["primary"]) for one in wider] == [
        ("Alpha Lab", True),
        ("First try", False),
        ("Weak", True),
    ]
    assert tracked.api(None, "get", "/mt/ranking", track="nowhere").status_code == 404


def test_the_page_shows_the_same_and_its_links_keep_the_filters(tracked):
    page = tracked.page(PAGE)
    assert headline(page).startswith("Alpha Lab (open) wins")
    assert column(page, "system")[1].startswith("Alpha Lab 6 entries Small <b> and Tiny")
    assert re.fullmatch(r"[\d.]+ unbeaten \| – no score", column(page, "cell")[-1])
    assert column(page, "mean")[-1] == "lacks other"

    tracked.add_phase("test", opens_at=hours(5))
    page = html.fromstring(tracked.page(PAGE, track="open", contrastive=1, metric="chrf"))
    assert page.xpath("//th[@class='cell']/a/@href")[1] == "/tasks/mt/other/?metric=chrf&track=open"
    file = tracked.client().get(page.xpath("//a[text()='CSV']/@href")[0])
    name = "mt-main-overall-chrf-with-contrastive-track-open.csv"
    assert name in file.headers["Content-Disposition"]
    rows = list(csv.DictReader(io.StringIO(file.text)))
    assert [(row["full_name"], row["contrastive"], row["lacks"]) for row in rows] == [
        ("Alpha Lab", "False", ""),
        ("First try (Alpha Lab)", "True", ""),
        ("Weak", "False", ""),
        ("Beta Works", "False", "other"),
    ]
    latex = tracked.page(page.xpath("//a[text()='LaTeX']/@href")[0])
    assert "in the phase “Main phase”: contrastive systems and primary entries in the" in latex


def test_the_csv_has_a_score_in_every_row_unless_those_left_out_are_asked_for(tracked):
    def has_score(**query):
        rows = csv.DictReader(io.StringIO(tracked.page(f"{PAGE}ranking.csv", **query)))
        return [bool(row["score"]) for row in rows]

    assert has_score() == [True] * 3
    assert has_score(left_out=1) == [True] * 3 + [False]


def test_a_table_without_means_and_one_of_an_earlier_release_open_in_every_format(campaign):
    def open_all():
        for suffix in ("csv", "json", "tex", "md", "svg"):
            campaign.page(f"{PAGE}ranking.{suffix}")
        campaign.page("/tasks/mt/")
        return campaign.page(PAGE, "ada")

    campaign.add_test_set("other")
    enter(campaign, "ada", "A", 0.1, ["en-de"])
    enter(campaign, "bob", "B", 0.1, ["other"])
    work()
    assert column(open_all(), "mean")[1:] == ["lacks other", "lacks en-de"]

    enter(campaign, "ada", "A", 0.1, ["other"])
    work()
    for row in OverallRanking.objects.all():
        for key in ("test_sets", "left_out", "not_counted", "entry_ids", "after_results"):
            del row.summary[key]
        row.fingerprint = "old"
        row.save()
    assert headline(open_all()) == "Alpha Lab is the only system in this ranking."


def test_nothing_links_an_anonymous_row_to_the_same_team_in_a_revealed_phase(campaign):
    campaign.set(anonymity="all")
    campaign.add_test_set("other")
    enter(campaign, "ada", "Aurora", 0.1)
    enter(campaign, "bob", "Borealis", 0.2)
    assert tables(campaign)[0]["systems"][0]["id"] == f"team-{campaign.alpha.pk}"
    campaign.set(results_at=hours(-1))
    campaign.add_phase("test")
    for slug in ("t1", "t2"):
        campaign.add_test_set(slug, phase="test")
    # The team with the later id comes first, and both have the same outputs.
    for by, name in (("bob", "Secret-B"), ("ada", "Secret-A")):
        enter(campaign, by, f"{name} 0", 0.4, ["t1"])
        enter(campaign, by, name, 0.2, ["t1", "t2"])
    assert tables(campaign, phase="main")[0]["systems"][0]["name"] == "Alpha Lab"

    query = {"phase": "test", "contrastive": "true"}
    seen = [campaign.api(None, "get", "/mt/ranking", **query).text, campaign.page(PAGE, **query)]
    seen += [
        campaign.page(f"{PAGE}ranking.{one}", **query) for one in ("csv", "json", "tex", "svg")
    ]
    for text in seen:
        assert "Anonymous" in text
        assert not re.search(r'Alpha|Beta|Secret|team-\d|["=,]system-\d', text)
    named, hidden = (tables(campaign, by, **query)[0] for by in ("olga", None))
    assert [one["team"] for one in named["systems"]] == ["Beta Works", "Alpha Lab"]
    for rows in (hidden["systems"], hidden["left_out"]):
        numbers = [int(one["name"].split()[-1]) for one in rows]
        assert len(numbers) == 2 and numbers[0] < numbers[1]
    assert hidden["tied"] == [[one["id"] for one in hidden["systems"]]]
    picking = campaign.page(PAGE, against=f"team-{campaign.alpha.pk}", **query)
    assert "is not in this ranking" in picking


def test_the_choices_take_the_jobs_in_the_order_in_which_a_worker_does(campaign, monkeypatch):
    """In the other order, each could wait on PostgreSQL for the row that the other has locked."""
    kinds = []
    monkeypatch.setattr(queue, "notify_on_commit", lambda job: kinds.append(job.kind))
    campaign.post("olga", RULES, missing_counts_as_worst="on")
    assert kinds == ["rank", "overall"]


def test_organizers_choose_what_counts_and_everyone_is_told(tracked):
    tracked.add_test_set("third")
    enter(tracked, "bob", "Half", 0.02, ["third"], track="open")
    [form] = html.fromstring(tracked.page(RULES, "olga")).xpath("//main//form")
    assert list(form.fields["counted"]) == ["en-de", "other", "third"]
    tracked.add_test_set("added-meanwhile")
    tracked.post("olga", RULES, counted=["en-de", "third"], offered=form.fields["offered"])
    table = tables(tracked)[0]
    assert [one["name"] for one in table["systems"]] == ["Beta Works"]
    assert [one["slug"] for one in table["not_counted"]] == ["added-meanwhile"]
    text = main_text(tracked.page(PAGE))
    assert "Took “other” out of the overall ranking." in text and "does not count other." in text

    tracked.post("olga", RULES, counted=["en-de", "third"], missing_counts_as_worst="on")
    assert len(tables(tracked)[0]["systems"]) == 4
    page = tracked.page(PAGE)
    assert "(0.00) no score" in column(page, "cell")[1] and "worst score” from no to yes" in page

    changed = tracked.api("olga", "patch", "/mt/test-sets/other", {"counts_overall": True})
    assert changed.json()["counts_overall"] is True
    assert [one["slug"] for one in tables(tracked)[0]["test_sets"]] == ["en-de", "other", "third"]
    tracked.post("olga", RULES)
    assert tables(tracked) == [] and RULES in tracked.page("/manage/mt/", "olga")
