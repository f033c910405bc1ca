"""Rounds of rating for the tests. All of their ratings are made up."""

from leaderboard.models import Round
from leaderboard.organizing.rounds import closing, opening
from leaderboard.rating import answering, handing_out
from tests.leaderboard.campaign import work


def open_round(campaign, name="Human", submissions=None, segments=60, raters=2, **settings):
    """A round of all entries, with `tokens` for its raters' links, in the order of `raters`."""
    test_set = settings.pop("test_set", None) or campaign.test_set
    round_ = Round(test_set=test_set, name=name, **settings)
    submissions = submissions or list(test_set.submissions.all())
    request = opening.RoundRequest(round_, submissions, segments, new_raters=raters)
    round_.tokens = [link.token for link in opening.open_round(campaign.users["olga"], request)]
    return round_


def by_entry(scores):
    """A judge that gives each submission about its score in `scores`, and a spoiled copy 5."""

    def judge(item):
        usual = max(scores[entry] for entry in scores if entry.pk in item.submission_ids)
        return 5 if item.is_spoiled else usual + (item.position * (usual + 3)) % 7

    return judge


def answer(assignment, judge):
    criteria = len(assignment.round_rater.round.criteria)
    screens = {}
    for item in assignment.items.all():
        given = answering.ItemAnswer(item.place, [judge(item)] * criteria)
        screens.setdefault(item.screen, []).append(given)
    for screen, answers in screens.items():
        answering.save(assignment, screen, answers)


def rate_all(round_, judge):
    """The raters take turns until no work is left."""
    raters = list(round_.raters.all())
    while assignments := list(filter(None, map(handing_out.next_assignment, raters))):
        for assignment in assignments:
            answer(assignment, judge)


def close(campaign, round_, **choices):
    closing.close(campaign.users["olga"], round_, **choices)
    work()
