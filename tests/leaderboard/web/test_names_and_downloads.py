"""A system has one name on every page, and a download says all that its page does."""

import csv
import io

import pytest

from leaderboard.results.labels import Label
from tests.leaderboard import corrections
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.web.reading import headline, main_text
from tests.leaderboard.web.test_analysis import pair

PAGE = "/tasks/mt/en-de/"
DOWNLOADS = ["csv", "csv?pairs=1", "json", "tex", "md", "md?pairs=1", "svg"]


@pytest.fixture
def namesakes(campaign):
    """Two teams whose systems are both called "primary"."""
    campaign.set(tracks=["open", "small data"])
    campaign.first = campaign.submit("ada", "primary", 0.1, track="open")
    campaign.second = campaign.submit("bob", "primary", 0.5, track="small data")
    work()
    return campaign


def download(campaign, path, by=None):
    response = campaign.client(by).get(path)
    assert response.status_code == 200
    return response["Content-Disposition"].split('"')[1], response.text


@pytest.mark.parametrize(
    ("label", "name"),
    [
        (Label("primary", "Lab"), "primary (Lab)"),
        (Label("primary", "Lab", distinction="submission 7"), "primary (Lab, submission 7)"),
        (Label("Lab", "Lab"), "Lab"),
        (Label("primary (Lab)", "Lab"), "primary (Lab)"),
        (Label("Copy", "Organizers", baseline=True), "Copy"),
    ],
)
def test_a_full_name_adds_only_what_tells_systems_apart(label, name):
    assert label.full_name == name


def test_every_page_tells_namesakes_apart(namesakes):
    verdict = "primary (Alpha Lab) is significantly better than primary (Beta Works)"
    assert verdict in namesakes.page(pair(namesakes.first, namesakes.second))
    corrections.set_scored(namesakes.users["olga"], namesakes.test_set, "5-9", False)
    work()
    for path in ("", "metrics/", "versions/", f"systems/{namesakes.first.pk}/"):
        assert "primary (Beta Works)" in main_text(namesakes.page(PAGE + path))
    assert namesakes.names() == ["primary", "primary"]


def test_a_teams_own_namesakes_are_numbered(namesakes):
    again = namesakes.submit("ada", "primary", 0.3, track="open")
    work()
    assert f"primary (Alpha Lab, submission {namesakes.first.pk}) wins" in headline(
        namesakes.page(PAGE)
    )
    namesakes.post("ada", again.get_absolute_url() + "withdraw")
    work()
    assert "primary (Alpha Lab) wins" in headline(namesakes.page(PAGE))


@pytest.mark.parametrize("suffix", DOWNLOADS)
def test_a_download_has_teams_tracks_and_kinds_but_no_anonymous_name(namesakes, suffix):
    namesakes.submit("ada", "Newer", 0.3, track="open")
    work()
    path = f"{PAGE}ranking.{suffix}"
    _, text = download(namesakes, path)
    assert "Alpha Lab" in text and "Beta Works" in text and "small data" in text
    assert ('"primary": false' if suffix == "json" else "contrastive") in text
    namesakes.set(anonymity="all")
    _, text = download(namesakes, path, "bob")
    assert "Beta Works" in text and "Alpha Lab" not in text and "Newer" not in text


def test_the_csv_keeps_the_plain_name_and_adds_the_rest_at_its_end(namesakes):
    namesakes.submit("ada", "Newer", 0.3, track="open")
    work()
    first = next(csv.DictReader(io.StringIO(namesakes.page(PAGE + "ranking.csv"))))
    assert list(first)[:5] == ["metric", "group", "rank_best", "rank_worst", "system"]
    wanted = {"system": "primary", "team": "Alpha Lab", "track": "open", "contrastive": "True"}
    assert wanted.items() <= first.items() and first["team_entries"] == "2"


@pytest.mark.parametrize("suffix", ["csv", "json", "tex", "md", "svg"])
def test_a_downloads_name_and_caption_state_its_filter_part_and_version(namesakes, suffix):
    name, text = download(namesakes, f"{PAGE}ranking.{suffix}")
    assert name == f"mt-en-de-bleu.{suffix}" and "all entries" in text and "whole test set" in text
    corrections.set_scored(namesakes.users["olga"], namesakes.test_set, "5-9", False)
    namesakes.set(board="part", results_at=hours(-1))
    query = "primary=1&track=small+data&part=public&version=1"
    name, text = download(namesakes, f"{PAGE}ranking.{suffix}?{query}")
    assert name == f"mt-en-de-bleu-primary-track-small-data-public-v1.{suffix}"
    assert "primary entries in the track" in text and "public part" in text
    version = {"csv": "public part,1,", "json": '"version": "1"'}.get(suffix, "version 1.")
    assert version in text


def test_the_overall_download_and_a_pairs_figure_state_their_scope_too(namesakes):
    namesakes.add_test_set("other")
    namesakes.submit("ada", "Elsewhere", test_set="other", track="open")
    corrections.set_scored(namesakes.users["olga"], namesakes.test_set, "5-9", False)
    work()
    name, text = download(namesakes, "/overall/mt/ranking.md")
    assert name == "mt-overall-bleu-with-en-de-v2.md" and "version 2 of en-de, 1 of other." in text
    figure = pair(namesakes.first, namesakes.second) + "?figure=differences&primary=1"
    name, text = download(namesakes, figure)
    assert name == "differences-primary-v2.svg" and "primary entries" in text


def test_a_baseline_that_is_named_like_a_team_is_told_apart_overall(campaign):
    campaign.add_test_set("other")
    for test_set in ("en-de", "other"):
        campaign.submit("ada", "Aurora", 0.5, test_set=test_set)
        campaign.submit("olga", "Alpha Lab", 0.1, test_set=test_set)
    work()
    campaign.post("olga", "/manage/mt/publish")
    work()
    for path in ("/overall/mt/", "/findings/mt/1/"):
        assert headline(campaign.page(path)).startswith("Alpha Lab (baseline) wins")


def test_a_figures_tips_have_the_pages_decimals(namesakes):
    namesakes.submit("ada", "Newer", 0.3, track="open")
    best = namesakes.rankings()[0]["systems"][0]
    figure = namesakes.page(f"{PAGE}systems/{namesakes.first.pk}/", figure="progress")
    assert f"{best['score']:.2f} ({best['ci'][0]:.2f} to {best['ci'][1]:.2f})" in figure
