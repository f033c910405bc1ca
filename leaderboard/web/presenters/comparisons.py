"""Loads two ranked systems, with the test set's text, into the library's `Comparison`."""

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

    def side(system: RankedSystem) -> Side:
        output = versions.output(version, int(system.id))
        return Side(system.name, scored_part.cut(output), statistics[int(system.id)])

    return Comparison(kind.metric(version.options), side(a), side(b), texts, test_set.method)


def _texts(test_set: TestSet, scored_part: ScoredPart) -> Texts:
    version = scored_part.version
    scored = version.scored_columns("source", "document", "domain", *version.reference_columns)
    columns = {name: scored_part.cut(values) for name, values in scored.items()}
    documents, domains = columns["document"], columns["domain"]
    return Texts(
        numbers=(scored_part.positions + 1).tolist(),
        references=[columns[name] for name in version.reference_columns],
        sources=columns["source"],
        documents=documents if any(documents) else None,
        domains=domains if any(domains) else None,
        source_lang=test_set.source_lang,
        target_lang=test_set.target_lang,
    )
