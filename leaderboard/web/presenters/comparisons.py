"""Gets the comparison of two ranked systems: at once if it is small, and else from a worker."""

from dataclasses import dataclass

from leaderboard.config.lru import LruCache
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.pair_analyses import kept
from leaderboard.evaluation.pair_analyses.asked import AskedPair
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.models import Job, Measure
from leaderboard.results.visible import RankingQuery
from scoring.comparison.compared import ComparedPair
from scoring.inference import RankedSystem

# The last few are kept in the process, as readers page through their segments.
_comparisons: LruCache[ComparedPair] = LruCache(4)
_is_small: LruCache[bool] = LruCache(100)


@dataclass(frozen=True)
class AwaitedComparison:
    """It has no job while there is no room for one. The next request then asks again."""

    job: Job | None


def compare(
    query: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem, *, with_text: bool
) -> ComparedPair | AwaitedComparison:
    """Return the comparison, or ask for it. A metric that is not installed is an `InputError`."""
    scored_part = ScoredPart.of(query.version, str(query.part))
    entries = query.submission(a.id), query.submission(b.id)
    asked = AskedPair(scored_part, measure, *entries, _field(query, measure, a, b), with_text)
    names = a.name, b.name
    key = asked.fingerprint, names, query.test_set.source_lang
    if _is_small.get(asked.fingerprint, asked.is_small):
        return _comparisons.get(key, lambda: asked.load(names))

    # If the page could not show the result, no worker is to make it.
    kind_of(measure).metric(query.version.options)
    analysis = kept.find(asked)
    if analysis and analysis.stored_bytes:
        return _comparisons.get(key, lambda: kept.load(asked, names))
    if analysis:
        return AwaitedComparison(queue.find(Job.Kind.COMPARE, analysis.pk))
    return AwaitedComparison(kept.request(asked, has_account=query.role.visitor.is_authenticated))


def _field(query: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem) -> list[int]:
    """Return the ids of the entries on which the scores of these two depend."""
    ids = {a.id, b.id}
    if measure.parts:
        ids |= query.results(measure, pairs=False)[0].labels.keys()
    return sorted(map(int, ids))
