"""What the pages tell organizers and readers at each step of a round. All ratings are made up."""

from leaderboard.organizing.rounds import closing, tie_breaks
from tests.leaderboard import rounds
from tests.leaderboard.campaign import work
from tests.leaderboard.closed_rounds import change_test_set, closed_round, rated_round, words

BOARD = "/tasks/mt/en-de/"
TRYING_OFTEN = "a team that tries often"


def test_a_test_set_without_entries_offers_no_round(campaign):
    page = words(campaign, "/manage/mt/test-sets/en-de/rounds/", "olga")
    assert "nothing to rate yet" in page and "Set up a round" not in page


def test_a_ranking_that_is_being_made_is_told_from_one_that_was_taken_off(entered):
    round_ = rated_round(entered)
    path = round_.get_absolute_url()
    closing.close(entered.users["olga"], round_, official=True)
    assert "The ranking by Human is being made" in words(entered, path, "olga")
    assert 'id="live" data-refreshing' in entered.page(path, "olga")
    work()
    assert "Ranking by Human official" in words(entered, path, "olga")
    assert "data-refreshing" not in entered.page(path, "olga")
    change_test_set(entered, metrics=["bleu"])
    assert "Human is not among the test set's metrics" in words(entered, path, "olga")


def test_readers_are_led_from_a_round_to_its_own_tie_break(entered):
    tied = {entered.first: 70, entered.second: 70}
    round_ = closed_round(entered, scores={entry.name: 70 for entry in tied})
    page = words(entered, BOARD, metric="human")
    assert "tie-break" not in page and "different rounds" not in page
    assert TRYING_OFTEN not in page and TRYING_OFTEN in words(entered, BOARD)

    round_ = entered.test_set.rounds.get(pk=round_.pk)
    tie_break = tie_breaks.open_tie_break(entered.users["olga"], round_)
    rounds.rate_all(tie_break, rounds.by_entry(tied))
    rounds.close(entered, tie_break)
    page = words(entered, BOARD, metric="human")
    assert "A tie-break followed this round: see the ranking by “Human tie-break”." in page
    assert "Scores from different rounds cannot be compared." in page
    for metric in ("bleu", "human-tie-break"):
        assert "A tie-break followed" not in words(entered, BOARD, metric=metric)
    pair = f"{BOARD}pairs/{entered.first.pk}/{entered.second.pk}/"
    assert "from a tie-break" in words(entered, pair, metric="human-tie-break")
