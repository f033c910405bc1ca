"""Raters at work at the same time. `tests.benchmarks.rating_load` has fifty of them."""

from tests.benchmarks.raters_at_once import RatingCrowd
from tests.remote import SET, Remote

# It says whether the scores that the close stored are those of the answers as they are now.
RECOUNT = """
from django.db import transaction
from leaderboard.organizing.rounds import results
at_close = set(OutsideScores.objects.values_list("digest"))
transaction.atomic(results.store_scores)(Round.objects.get())
print(at_close == set(OutsideScores.objects.values_list("digest")))
"""


def crowd_on(site):
    site.serve()
    remote = Remote(site, metrics="bleu")
    for name in ("A", "B"):
        remote.submit("olga", name)
    return remote, RatingCrowd(remote, raters=8, segments=48)


def test_a_killed_server_loses_no_answer_and_hands_nothing_out_twice(embedded):
    _, crowd = crowd_on(embedded)
    crowd.work(crowd.kill_and_restart, after_answers=30)
    crowd.assert_all_is_rated(crowd.assert_nothing_is_lost_or_doubled())
    assert any(rater.unanswered_requests for rater in crowd.raters)


def test_on_postgresql_an_answer_that_races_with_the_close_is_counted_or_refused(deployed):
    remote, crowd = crowd_on(deployed)
    close = f"{SET}/rounds/{crowd.round['id']}/close"
    crowd.work(lambda: remote.call("olga", "POST", close, json={}), after_answers=20)
    crowd.assert_nothing_is_lost_or_doubled()
    assert deployed.shell(RECOUNT) == "True\n" and "Traceback" not in deployed.logs
