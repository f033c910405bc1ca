"""Fifty raters at once, across a killed server, embedded and on PostgreSQL with Redis. Linux only.

python -m tests.benchmarks.rating_load

This is the part `rating` of the benchmark `load`. The scores are made up.
"""

import numpy as np

from tests.benchmarks import load
from tests.benchmarks.raters_at_once import RatingCrowd

RATERS, SYSTEMS, SEGMENTS = 50, 6, 998
# People take tens of seconds for an item. Without a pause, the raters show the site's limit.
PAUSES = (2.0, 0.0)


def rating(postgresql):
    for pause in PAUSES:
        print(f"  {RATERS} raters who take {pause:g} s for an item")
        with load.running(postgresql) as site:
            remote = load.wmt24(site, systems=load.OUTPUTS[:SYSTEMS])
            site.idle()
            _rate_across_a_kill(RatingCrowd(remote, RATERS, SEGMENTS, pause))


def _rate_across_a_kill(crowd):
    seconds = load.timed(lambda: crowd.work(crowd.kill_and_restart, SEGMENTS * SYSTEMS // 2))
    crowd.assert_all_is_rated(crowd.assert_nothing_is_lost_or_doubled())
    assert all(rater.acknowledged for rater in crowd.raters), "A rater got no work."
    cut_off = sum(rater.unanswered_requests > 0 for rater in crowd.raters)
    assert cut_off, "The server was killed while nobody was at work."
    what = f"  {crowd.answers:,} answers, none lost or doubled, with {cut_off} raters cut off"
    load.report(what, seconds, "s")
    for kind in ("an answer", "a screen's form", "a page", "a new passage"):
        times = [1000 * one for rater in crowd.raters for one in rater.seconds[kind]]
        median, high, slowest = np.percentile(times, [50, 95, 100])
        print(f"    {kind}: median {median:,.0f} ms, 95% {high:,.0f} ms, slowest {slowest:,.0f} ms")


if __name__ == "__main__":
    load.in_both_modes([rating])
