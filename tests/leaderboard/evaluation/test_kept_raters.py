"""What readers are told if a rater was kept from a team. The ratings are made up."""

from leaderboard.models import Rater
from tests.leaderboard import rounds
from tests.leaderboard.closed_rounds import change_test_set, ranking_by, words


def test_a_harsh_rater_lifts_their_teams_score_but_not_its_rank_and_the_pages_say_so(entered):
    c = entered
    round_ = rounds.open_round(c, segments=12, spoiled_percent=0)
    harsh = round_.raters.first()
    Rater.objects.filter(pk=harsh.rater_id).update(team=c.alpha)
    rounds.rate_all(round_, lambda item: 20 if item.assignment.round_rater == harsh else 80)
    rounds.close(c, round_)
    change_test_set(c, autorank=["bleu", "human"])

    systems = ranking_by(c)["systems"]
    assert [(one["score"], one["rank"]) for one in systems] == [(80, [1, 3]), *[(50, [1, 3])] * 2]
    assert "is up to 30.0 points off" in words(c, "/tasks/mt/en-de/", metric="human")
    assert "can sway the ranks and ties" in words(c, "/tasks/mt/en-de/", metric="autorank")
