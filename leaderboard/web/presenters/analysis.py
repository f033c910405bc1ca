"""What the pages of one system and of one pair show, beyond the ranking."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Submission
from leaderboard.results.labelled import Result
from leaderboard.results.visible import RankingQuery
from scoring import plots
from scoring.comparison import Comparison, Side, Texts
from scoring.errors import InputError
from scoring.inference import RankedSystem, Ranking

_comparisons: LruCache[Comparison] = LruCache(4)

_DETAILS = {
    **{f"precision_{n}": f"{n}-gram precision" for n in range(1, 5)},
    "f1": "F1",
}
_OF_THE_REFERENCE = ("output_length", "reference_length", "edits")


@dataclass(frozen=True)
class MetricLine:
    """One system under one metric."""

    ranking: Ranking
    place: RankedSystem
    details: list[tuple[str, str]]


def _scored_part(view: RankingQuery) -> ScoredPart:
    return ScoredPart(view.version, str(view.part), view.role.task.public_percent)


def lines(view: RankingQuery, results: list[Result], entry: Submission) -> list[MetricLine]:
    found, segments = [], _scored_part(view)
    for measure, result in zip(view.version.measures, results, strict=True):
        if place := result.system(entry.pk):
            details = _details(segments, measure, entry)
            shown = [
                (_DETAILS.get(key, key.replace("_", " ")), _written(key, value))
                for key, value in details.items()
                if view.role.sees_data or key not in _OF_THE_REFERENCE
            ]
            found.append(MetricLine(result.ranking, place, shown))
    return found


def progress(view: RankingQuery, result: Result, entry: Submission) -> plots.Figure | None:
    """The team's entries in the order of their arrival. They would link anonymous ones."""
    if entry.team.of_organizers or not view.role.sees_name(entry.team):
        return None
    zone, label = view.role.task.zone, result.ranking.label
    rows: list[Any] = [
        (f"{one.received_at.astimezone(zone):%d %b %H:%M} {one}", place.score, *place.ci)
        for one in entry.team.submissions.filter(test_set=view.test_set).reverse()
        if (place := result.system(one.pk))
    ]
    if len(rows) < 2:
        return None
    title = f"{label} of each entry, earliest first"
    caption = f"The latest {len(rows[-40:])} entries of {entry.team}, with 95% intervals."
    return plots.Figure(title, caption, plots.intervals(title, rows[-40:], label))


def compare(view: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem) -> Comparison:
    """`a` and `b` are systems of a ranking. The last few are kept, as readers page through them."""
    version, test_set = view.version, view.test_set
    key = (
        *(version.pk, version.created_at, view.part, view.role.task.public_percent, measure),
        *(a.id, a.name, b.id, b.name),
        *(test_set.method, test_set.source_lang, test_set.target_lang),
    )
    return _comparisons.get(key, lambda: _load(view, measure, a, b))


def _load(view: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem) -> Comparison:
    segments, test_set = _scored_part(view), view.test_set
    fields = "number", "source", "references", "document", "domain"
    rows = compress(view.version.segments.filter(scored=True).values_list(*fields), segments.mask)
    numbers, sources, references, documents, domains = zip(*rows, strict=True)
    texts = Texts(
        numbers,
        list(zip(*references, strict=True)),
        sources,
        documents if any(documents) else None,
        domains if any(domains) else None,
        test_set.source_lang,
        test_set.target_lang,
    )
    ids = [int(a.id), int(b.id)]
    statistics = kind_of(measure).statistics(segments, ids)
    submissions = test_set.submissions.select_related("output").in_bulk(ids)
    first, second = (
        Side(name, segments.cut(versions.output(view.version, submissions[pk])), statistics[pk])
        for pk, name in zip(ids, (a.name, b.name), strict=True)
    )
    return Comparison(
        kind_of(measure).metric(segments.version.options), first, second, texts, test_set.method
    )


def _details(segments: ScoredPart, measure: Measure, entry: Submission) -> dict[str, float]:
    totals = kind_of(measure).statistics(segments, [entry.pk])[entry.pk].sum(axis=0)
    try:
        return kind_of(measure).metric(segments.version.options).details(totals)
    except InputError:  # a plug-in that only the workers have
        return {}


def _written(key: str, value: float) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.{3 if key == 'brevity_penalty' else 2}f}"
