from tests.leaderboard import rounds


def test_a_closed_round_is_a_metric_that_is_resampled_by_document(entered):
    round_ = rounds.open_round(entered)
    scores = {entered.first: 50, entered.second: 80, entered.baseline: 20}
    rounds.rate_all(round_, rounds.by_entry(scores))
    assert [ranking["metric"] for ranking in entered.rankings()] == ["bleu", "chrf"]

    rounds.close(entered, round_)

    ranking = entered.rankings()[-1]
    assert ranking["metric"] == "human"
    assert [system["name"] for system in ranking["systems"]] == ["Borealis", "Aurora", "Weak"]
    assert ranking["method"]["unit"] == "document"
