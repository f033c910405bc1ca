"""What the tests of this layer do to a round. All of their ratings are made up."""

from datetime import timedelta

from django.db.models import F

from leaderboard.models import Assignment, Item, Rater, RoundRater
from leaderboard.rating import answering, handing_out
from leaderboard.rating.claims import ABANDONED_AFTER
from tests.leaderboard import rounds


def small_round(campaign, segments=6, raters=3, **settings):
    """A round with passages of three segments, followed by each of its raters."""
    settings = {"spoiled_percent": 0} | settings
    round_ = rounds.open_round(campaign, segments=segments, raters=raters, **settings)
    return round_, *round_.raters.all()


def ask(round_rater):
    return handing_out.next_assignment(round_rater)


def finish(assignment, score=50):
    rounds.answer(assignment, lambda item: score)
    return assignment


def score(assignment, screen, place, *scores, **more):
    """Answer one item, and return it as it is stored then."""
    answering.save(assignment, screen, [answering.ItemAnswer(place, scores, **more)])
    return assignment.items.get(screen=screen, place=place)


def score_screen(assignment, screen, value=50):
    places = assignment.items.filter(screen=screen).values_list("place", flat=True)
    answering.save(assignment, screen, [answering.ItemAnswer(place, [value]) for place in places])


def wait(time=ABANDONED_AFTER + timedelta(seconds=1)):
    """Move all that has happened so far into the past."""
    Assignment.objects.update(active_at=F("active_at") - time)
    Item.objects.update(started_at=F("started_at") - time, answered_at=F("answered_at") - time)


def leave_out(round_rater, left_out=True):
    RoundRater.objects.filter(pk=round_rater.pk).update(left_out=left_out)


def change(round_rater, **fields):
    Rater.objects.filter(pk=round_rater.rater_id).update(**fields)
