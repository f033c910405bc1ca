import pytest

from leaderboard.web.middleware import RECEIVED_AT
from tests import texts
from tests.leaderboard.campaign import errors, hours, said


def test_the_latest_is_primary_until_the_team_chooses(entered):
    entered.submit("abe", "Later", 0.4)
    assert entered.names(primary=1) == ["Borealis", "Later", "Weak"]
    entered.post("abe", entered.first.get_absolute_url() + "primary")
    entered.submit("ada", "Latest", 0.5)
    assert set(entered.names(primary=1)) == {"Aurora", "Borealis", "Weak"}
    assert "contrastive" in entered.page("/tasks/mt/en-de/")


def test_withdrawing_the_primary_promotes_the_one_before(entered):
    later = entered.submit("ada", "Later", 0.4, chosen=True)
    entered.post("ada", later.get_absolute_url() + "withdraw")
    assert "Aurora" in entered.names(primary=1) and "Later" not in entered.names()


def test_entries_are_frozen_at_the_deadline(entered):
    entered.set(deadline=hours(-1))
    assert "deadline was" in said(
        entered.post("ada", entered.first.get_absolute_url() + "withdraw")
    )
    assert "Aurora" in entered.names()


@pytest.mark.parametrize("prefix", ["/tasks/mt/en-de", "/api/v1/tasks/mt/test-sets/en-de"])
@pytest.mark.parametrize(("action", "field"), [("primary", "chosen"), ("withdraw", "withdrawn")])
def test_a_change_of_entries_goes_by_the_time_of_receipt(entered, prefix, action, field):
    entered.set(deadline=hours(-1))
    path = f"{prefix}/submissions/{entered.first.pk}/{action}"
    for received_at, is_taken in ((hours(0), False), (entered.phase.deadline, True)):
        entered.client("ada").post(path, headers=entered.token("ada"), **{RECEIVED_AT: received_at})
        entered.first.refresh_from_db()
        assert getattr(entered.first, field) == is_taken


def test_a_disqualified_entry_leaves_the_ranking_and_only_its_team_learns_why(entered):
    path = entered.first.get_absolute_url()
    assert "Give a reason" in errors(entered.post("olga", path + "disqualify"))
    entered.post("olga", path + "disqualify", reason="Trained on the test set")
    assert "Aurora" not in entered.names()
    assert "Trained on the test set" in entered.page(path, "abe")
    assert "Trained on" not in entered.page("/tasks/mt/en-de/", "bob")
    entered.post("olga", path + "disqualify", action="reinstate")
    assert "Aurora" in entered.names()


def test_groups_are_worked_out_anew_for_a_track(campaign):
    campaign.set(tracks=["constrained", "open & free"])
    assert "required" in errors(campaign.send("ada", texts.output(0)))
    campaign.submit("ada", "Best", 0.05, track="open & free")
    campaign.submit("bob", "Middle", 0.3, track="constrained")
    campaign.submit("olga", "Baseline", 0.6)
    places = {s["name"]: s["group"] for s in campaign.rankings(track="constrained")[0]["systems"]}
    assert places == {"Middle": 1, "Baseline": 2}
    assert campaign.names(track="open & free") == ["Best", "Baseline"]


def test_a_team_that_chose_so_is_anonymous_until_the_reveal(entered):
    entered.set(anonymity="optional")
    entered.post("ada", "/team/mt/", action="save", name="Alpha Lab", anonymous=True)
    assert set(entered.names()) == {f"Anonymous {entered.first.pk}", "Borealis", "Weak"}
    assert "Aurora" in entered.names("abe")
    entered.post("olga", "/manage/mt/reveal")
    assert "Aurora" in entered.names()
