from tests.leaderboard.campaign import said, work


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
    campaign.post("olga", "/manage/mt/test-sets/en-de/", action="copy")
    copy = campaign.test_set.submissions.get(name="Source copied")
    assert "is saved" in said(campaign.post("olga", copy.system.get_absolute_url(), name="Copy"))
    response = campaign.post("olga", "/manage/mt/test-sets/en-de/", action="consensus")
    assert "needs 3 primary outputs, and there are 1" in said(response)
