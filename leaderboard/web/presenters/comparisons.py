"""Loads two ranked systems, with the test set's text, into the library's `Comparison`."""

from itertools import compress

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, TestSet
from leaderboard.results.visible import RankingQuery
from scoring.comparison import Comparison, Side, Texts
from scoring.inference import RankedSystem

_comparisons: LruCache[Comparison] = LruCache(4)


def compare(query: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem) -> Comparison:
    """Return the comparison. The last few are kept, as readers page through their segments."""
    test_set = query.test_set
    segments_key = ScoredPart.of(query.version, str(query.part)).key
    systems_key = a.id, a.name, b.id, b.name
    settings_key = measure, test_set.method, test_set.source_lang, test_set.target_lang
    key = segments_key, systems_key, settings_key
    return _comparisons.get(key, lambda: _load(query, measure, a, b))


def _load(query: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem) -> Comparison:
    version, test_set, kind = query.version, query.test_set, kind_of(measure)
    scored_part = ScoredPart.of(version, str(query.part))
    texts = _texts(test_set, scored_part)
    ids = [int(a.id), int(b.id)]
    statistics = kind.statistics(scored_part, ids)
    submissions = test_set.submissions.select_related("output").in_bulk(ids)

    def side(system: RankedSystem) -> Side:
        output = versions.output(version, submissions[int(system.id)])
        return Side(system.name, scored_part.cut(output), statistics[int(system.id)])

    return Comparison(kind.metric(version.options), side(a), side(b), texts, test_set.method)


def _texts(test_set: TestSet, scored_part: ScoredPart) -> Texts:
    scored = scored_part.version.segments.filter(scored=True)
    rows = scored.values_list("number", "source", "references", "document", "domain")
    in_the_part = compress(rows, scored_part.mask)
    numbers, sources, references, documents, domains = zip(*in_the_part, strict=True)
    return Texts(
        numbers=numbers,
        references=list(zip(*references, strict=True)),
        sources=sources,
        documents=documents if any(documents) else None,
        domains=domains if any(domains) else None,
        source_lang=test_set.source_lang,
        target_lang=test_set.target_lang,
    )
