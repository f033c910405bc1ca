import pytest

from leaderboard.organizing import outside_scores
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, work


def overall(campaign):
    work()
    return campaign.api(None, "get", "/mt/ranking").json()["rankings"][0]["systems"]


def test_the_overall_ranking_is_the_mean_of_the_teams_that_entered_everything(entered):
    entered.add_test_set("other")
    entered.submit("abe", "Another name", 0.5, test_set="other")
    scores = [
        system["score"]
        for slug in ("en-de", "other")
        for system in entered.rankings(test_set=slug)[0]["systems"]
        if system["team"] == "Alpha Lab"
    ]
    [team] = overall(entered)
    assert (team["name"], team["score"]) == ("Alpha Lab", pytest.approx(sum(scores) / 2))
    assert "Scales differ between languages" in entered.page("/overall/mt/")


@pytest.mark.parametrize("same_sources", [True, False])
def test_test_sets_with_the_same_sources_share_one_draw(campaign, same_sources):
    campaign.add_test_set("other", sources=texts.sources()[:: 1 if same_sources else -1])
    for slug in ("en-de", "other"):
        campaign.submit("ada", "Same twice", test_set=slug)
    alone = campaign.rankings()[0]["systems"][0]["ci"]
    low, high = overall(campaign)[0]["ci"]
    ratio = (high - low) / (alone[1] - alone[0])
    assert ratio == pytest.approx(1) if same_sources else 0.6 < ratio < 0.8


def test_dropping_a_segment_of_one_test_set_keeps_the_shared_draw(campaign):
    other = campaign.add_test_set("other")
    for slug in ("en-de", "other"):
        campaign.submit("ada", "Same twice", test_set=slug)
    corrections.set_scored(campaign.users["olga"], other, "3", False)
    scores = [campaign.rankings(test_set=s)[0]["systems"][0]["score"] for s in ("en-de", "other")]
    assert overall(campaign)[0]["score"] == pytest.approx(sum(scores) / 2)
    assert "of the 40 documents" in campaign.page("/overall/mt/")


@pytest.mark.parametrize("bobs_first", [1, 2])
def test_outside_scores_have_an_overall_ranking_only_on_common_segments(entered, bobs_first):
    entered.add_test_set("other")
    for name in ("ada", "bob"):
        entered.submit(name, "Elsewhere", test_set="other")
    firsts = {"Alpha Lab": 1, "Beta Works": bobs_first}
    rows = [f"{team}\t{n}\t{50 + n}" for team, first in firsts.items() for n in range(first, 5)]
    for test_set in entered.task.test_sets.all():
        outside_scores.upload(
            entered.users["olga"], test_set, file(rows), label="H", higher_is_better=True
        )
    work()
    found = entered.api(None, "get", "/mt/ranking").json()["rankings"]
    lows = [system["ci"][0] for r in found if r["metric"] == "h" for system in r["systems"]]
    assert lows == ([51, 51] if bobs_first == 1 else [])
