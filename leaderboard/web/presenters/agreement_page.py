"""Do the metrics agree, with people and with each other? It also has the ranks side by side."""

from dataclasses import dataclass

import numpy as np
from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.urls import reverse
from numpy.typing import NDArray

from leaderboard.models import Measure
from leaderboard.results import agreement
from leaderboard.results.labelled import Result
from leaderboard.results.visible import RankingQuery
from leaderboard.web.presenters import ranking_controls, scope_notices, wording
from leaderboard.web.presenters.elements import Link, Notice, with_params
from leaderboard.web.presenters.ranking_controls import Controls
from scoring.inference import RankedSystem
from scoring.inference.agreement import DESCRIPTION, Agreement
from scoring.inference.pairs import PairList

_CONFLICTS_A_PAGE = 50
_PAIRS_AT_ONCE = 50_000


@dataclass(frozen=True)
class RankAndScore:
    rank: str  # empty where the system has no score
    score: str  # or why it has none


_ONLY_RATED = RankAndScore("", "only rated")


@dataclass(frozen=True)
class AgreementRow:
    system: RankedSystem
    url: str
    places: list[RankAndScore]  # by each metric


@dataclass(frozen=True)
class Conflict:
    """`a` is significantly better by the metrics `for_a`, and `b` by those in `for_b`."""

    a: RankedSystem
    b: RankedSystem
    for_a: list[Link]  # to the pair's page by that metric
    for_b: list[Link]


@dataclass(frozen=True)
class AgreementPage:
    controls: Controls
    notices: list[Notice]
    trust: list[Agreement]  # for each kind of human rating
    metric_labels: list[str]
    rows: list[AgreementRow]
    summary: str  # of the conflicts on all pages
    conflicts: list[Conflict]
    paging: "Page[int]"

    how_to_read_trust = DESCRIPTION


def present(query: RankingQuery, params: QueryDict) -> AgreementPage:
    results = query.results()
    measured = zip(query.version.measures, results, strict=True)
    columns = {measure: result for measure, result in measured if result.systems}
    rows = _rows(query, columns)
    systems = [row.system for row in rows]
    beats = _who_beats_whom(results, systems)
    by_any_metric = beats.any(axis=0)
    beat_each_other = by_any_metric & by_any_metric.T
    disputed = np.argwhere(np.triu(beat_each_other))
    paging = Paginator(range(len(disputed)), _CONFLICTS_A_PAGE).get_page(params.get("page"))
    conflicts = []
    for a, b in disputed[list(paging)].tolist():
        path = reverse("pair", args=[*_slugs(query), systems[a].id, systems[b].id])
        for_a = _metric_links(results, beats[:, a, b], path, params)
        for_b = _metric_links(results, beats[:, b, a], path, params)
        conflicts.append(Conflict(systems[a], systems[b], for_a, for_b))
    pairs_are = "1 pair is" if len(disputed) == 1 else f"{len(disputed):,} pairs are"
    return AgreementPage(
        controls=ranking_controls.controls(query, None, params),
        notices=scope_notices.of_query(query, params),
        trust=agreement.with_people(query.version, results),
        metric_labels=[result.ranking.label for result in columns.values()],
        rows=rows,
        summary=f"{pairs_are} ordered in opposite ways",
        conflicts=conflicts,
        paging=paging,
    )


def _slugs(query: RankingQuery) -> list[str]:
    return [query.role.task.slug, query.test_set.slug]


def _rows(query: RankingQuery, results: dict[Measure, Result]) -> list[AgreementRow]:
    """Return a row for each system that any metric ranks, in the order of the first that does."""
    columns = []
    systems: dict[str, RankedSystem] = {}
    for measure, result in results.items():
        column = dict.fromkeys(
            query.meant_for(measure), RankAndScore("", result.ranking.without_score)
        )
        places = result.ranking.decimals
        for system in result.systems:
            column[system.id] = RankAndScore(system.rank_label, wording.fixed(system.score, places))
        columns.append(column)
        systems |= {system.id: system for system in result.systems}
    link_query = query.query_string()
    return [
        AgreementRow(
            system,
            url=reverse("system", args=[*_slugs(query), system.id]) + link_query,
            places=[column.get(system.id, _ONLY_RATED) for column in columns],
        )
        for system in systems.values()
    ]


def _who_beats_whom(results: list[Result], systems: list[RankedSystem]) -> NDArray[np.bool_]:
    """Return an array whose [metric, i, j] is true if system i is significantly better than j."""
    index_of = {system.id: index for index, system in enumerate(systems)}
    beats = np.zeros((len(results), len(systems), len(systems)), bool)
    for metric, result in enumerate(results):
        index_at_place = np.array([index_of[system.id] for system in result.ranking.systems], int)
        for block in PairList(result.pair_table, result.systems).blocks(_PAIRS_AT_ONCE):
            differs = block["significant"]
            a, b = index_at_place[block["a"][differs]], index_at_place[block["b"][differs]]
            a_is_ahead = block["delta"][differs] > 0
            beats[metric, np.where(a_is_ahead, a, b), np.where(a_is_ahead, b, a)] = True
    return beats


def _metric_links(
    results: list[Result], wins: NDArray[np.bool_], path: str, params: QueryDict
) -> list[Link]:
    """Return a link to `path` for each metric at which `wins` is true."""
    rankings = [result.ranking for result, won in zip(results, wins, strict=True) if won]
    return [
        Link(ranking.label, path + with_params(params, metric=ranking.metric, page=None))
        for ranking in rankings
    ]
