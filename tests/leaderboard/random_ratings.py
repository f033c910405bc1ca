"""Made-up answers for the tests of what becomes of a round's ratings."""

import random

from leaderboard.organizing.rounds import results
from leaderboard.rating import answering, handing_out
from tests.leaderboard import corrections
from tests.leaderboard.campaign import work


def answer_at_random(assignment, screens=None):
    """Give each criterion a score of its own, and mark errors where the round asks for them."""
    round_, by_screen = assignment.round_rater.round, {}
    for item in assignment.items.all():
        generator = random.Random(f"{round_.name} {item.position} {item.text}")
        scores = [generator.randint(0, 100) for _ in round_.criteria]
        marks = [(0, 4, "minor"), (8, 12, "major"), (None, None, "major")]
        marks = [mark for mark in marks if (mark[1] or 0) <= len(item.text)]
        errors = marks[: generator.randint(0, 3)] if round_.marks_errors else None
        by_screen.setdefault(item.screen, []).append(
            answering.ItemAnswer(item.place, scores, errors)
        )
    for screen, answers in list(by_screen.items())[:screens]:
        answering.save(assignment, screen, answers)


def rate_at_random(round_):
    raters = list(round_.raters.all())
    while assignments := list(filter(None, map(handing_out.next_assignment, raters))):
        for assignment in assignments:
            answer_at_random(assignment)


def leave_out(round_rater):
    round_rater.left_out = True
    round_rater.save()
    results.store_scores(round_rater.round)


def drop_segments(campaign, numbers):
    corrections.set_scored(campaign.users["olga"], campaign.test_set, numbers, False, "Garbled.")
    work()
