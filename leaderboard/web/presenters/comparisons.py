"""Loads two ranked systems, with the test set's text, into the library's `Comparison`."""

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, TestSet
from leaderboard.results.visible import RankingQuery
from scoring.comparison import Comparison, Side, Texts
from scoring.errors import InputError
from scoring.inference import RankedSystem

_comparisons: LruCache[Comparison] = LruCache(4)


def compare(query: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem) -> Comparison:
    """Return the comparison. The last few are kept, as readers page through their segments."""
    test_set = query.test_set
    segments_key = ScoredPart.of(query.version, str(query.part)).key
    # An entry that is only rated can get another text, and with it another upload.
    uploads = (query.submission(one.id).upload_id for one in (a, b))
    systems_key = a.id, a.name, b.id, b.name, *uploads
    settings_key = measure, test_set.method, test_set.source_lang, test_set.target_lang
    field = _field(query, measure, a, b)
    revisions = kind_of(measure).revisions(query.version)
    scores_key = tuple((id_, revisions.get(id_)) for id_ in field)
    key = segments_key, systems_key, settings_key, scores_key
    return _comparisons.get(key, lambda: _load(query, measure, a, b, field))


def _field(query: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem) -> list[int]:
    """Return the ids of the entries on which the scores of these two depend."""
    ids = {a.id, b.id}
    if measure.parts:
        ids |= query.results(measure, pairs=False)[0].labels.keys()
    return sorted(map(int, ids))


def _load(
    query: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem, field: list[int]
) -> Comparison:
    version, test_set, kind = query.version, query.test_set, kind_of(measure)
    scored_part = ScoredPart.of(version, str(query.part))
    texts = _texts(test_set, scored_part)
    statistics = kind.statistics(scored_part, field)
    if int(a.id) not in statistics or int(b.id) not in statistics:
        raise InputError("These scores were removed, and the ranking has yet to follow.")

    def side(system: RankedSystem) -> Side:
        output = [""] * version.scored_count  # The page shows no text if either has none.
        if query.submission(system.id).has_output:
            output = versions.output(version, int(system.id))
        return Side(system.name, scored_part.cut(output), statistics[int(system.id)])

    metric = kind.metric_among(scored_part, field)
    return Comparison(metric, side(a), side(b), texts, test_set.method)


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
