from tests import texts
from tests.leaderboard.campaign import errors, hours, said, work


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


def test_a_disqualified_entry_leaves_the_ranking_and_only_its_team_learns_why(entered):
    path = entered.first.get_absolute_url()
    assert "Give a reason" in said(entered.post("olga", path + "disqualify"))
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


def test_the_copied_source_is_a_baseline_once(entered):
    path = "/manage/mt/test-sets/en-de/"
    entered.post("olga", path, action="copy")
    assert "already" in said(entered.post("olga", path, action="copy"))
    last = entered.rankings(primary=1)[0]["systems"][-1]
    assert (last["name"], last["score"], last["baseline"]) == ("Source copied", 0, True)


def test_the_consensus_shows_only_with_the_outputs_and_outside_the_official_groups(entered):
    path = "/manage/mt/test-sets/en-de/"
    before = entered.rankings()
    for _ in range(2):
        entered.post("olga", path, action="consensus")
        work()
    assert entered.rankings() == before
    assert entered.api(None, "get", "/mt/test-sets/en-de/ranking", derived=1).status_code == 403
    entered.set(releases_data=True)
    assert entered.names(derived=1).count("Consensus") == 1
    assert "derived" in entered.page("/tasks/mt/en-de/", derived=1)
    consensus = entered.test_set.submissions.get(derived=True, withdrawn=False)
    votes = [entry.output.segments for entry in (entered.first, entered.second, entered.baseline)]
    assert all(text in pool for text, *pool in zip(consensus.output.segments, *votes, strict=True))
    assert "Derived from 3" in entered.page(f"/tasks/mt/en-de/systems/{consensus.pk}/")


def test_a_consensus_needs_three_outputs(campaign):
    campaign.submit("ada", "Alone")
    response = campaign.post("olga", "/manage/mt/test-sets/en-de/", action="consensus")
    assert "needs 3 primary outputs, and there are 1" in said(response)
