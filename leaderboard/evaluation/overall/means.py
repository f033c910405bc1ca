"""Computing one table from its lineup."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from leaderboard.evaluation import kinds, shared_draws
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.evaluation.kinds.base import StatisticsById
from leaderboard.evaluation.overall.lineups import Leg, Lineup
from leaderboard.evaluation.remembered import RememberedEntries
from scoring.inference import Entry, Method, Ranking, ScoredTestSet, rank_means
from scoring.inference.averaging import DomainMap
from scoring.inference.draws import DrawLayout
from scoring.inference.overall import OverallCell, OverallColumn, OverallTable, method_for, tabulate

# What a test set's own ranking says about each of its entries, by the entry's id.
Cells = Mapping[int, OverallCell]


@dataclass(frozen=True)
class _Share:
    """The segments of a leg on which those who are ranked have scores."""

    leg: Leg
    rows: NDArray[np.bool_]  # of the statistics of its part
    positions: shared_draws.Positions

    @property
    def slug(self) -> str:
        return self.leg.test_set.slug


def cells_of(ranking: Ranking) -> Cells:
    """Return each entry's score in a test set's own ranking, and whether it is unbeaten there."""
    return {int(one.id): OverallCell(one.score, one.unbeaten) for one in ranking.systems}


def is_fair(lineup: Lineup) -> bool:
    """Return whether `rank` will give a table."""
    return bool(_shares(lineup))


def rank(
    lineup: Lineup,
    methods: Mapping[str, Method],
    cells: Mapping[str, Cells],
    received_at: Mapping[int, datetime] | None = None,
) -> OverallTable[BoardRanking] | None:
    """Return the table, from each leg's method and the `cells_of` its own ranking, by its slug.

    The first leg's method tests the means, but each leg is averaged as its own method says.
    Return None if the ranked contenders have scores on different segments of a test set, as no
    mean is fair then. With `received_at`, by id, the entries are those of `remembered`.
    """
    shares = _shares(lineup)
    if not shares:
        return None
    draws = _shared_draws(shares)
    test_sets = [
        _scored_test_set(share, draw, lineup, methods[share.slug], cells[share.slug], received_at)
        for share, draw in zip(shares, draws, strict=True)
    ]
    ranking = rank_means(
        test_sets,
        signature=" + ".join(dict.fromkeys(leg.signature for leg in lineup.legs)),
        method=method_for(test_sets, method_of(lineup, methods)),
        missing_counts_as_worst=lineup.missing_counts_as_worst,
    )
    about = kinds.kind_of(lineup.measure).about_a_mean
    ranking = replace(ranking, description=[*about, *ranking.description])
    columns = {}
    for leg, scored in zip(lineup.legs, test_sets, strict=True):
        worst = scored.stand_in if len(scored.entries) < len(lineup.ranked) else None
        column = OverallColumn(leg.test_set.slug, leg.test_set.title, worst)
        own = cells[column.slug]  # It lacks an entry that was rated only in no domain that counts.
        columns[column] = {one: own[id_] for one, id_ in leg.entry_ids.items() if id_ in own}
    board = BoardRanking.of(ranking, segments=sum(len(share.positions) for share in shares))
    return tabulate(board, columns, lineup.names, lineup.not_counted)


def method_of(lineup: Lineup, methods: Mapping[str, Method]) -> Method:
    """Return the method that tests the means: the first leg's, made to suit every leg's measure."""
    method = methods[lineup.legs[0].test_set.slug]
    for leg in lineup.legs:
        method = kinds.kind_of(leg.measure).method_in(leg.scored_part.version, method)
    return method


def draws_of(lineup: Lineup) -> list[DrawLayout]:
    """Return how `rank` resamples each leg. Segments are numbered from 1 within the leg's part."""
    shares = _shares(lineup)
    found = []
    for share, draw in zip(shares, _shared_draws(shares), strict=True):
        numbers = np.flatnonzero(share.rows) + 1
        number_at = dict(zip(share.positions.tolist(), numbers.tolist(), strict=True))
        segments = [number_at.get(position) for position in draw.positions.tolist()]
        found.append(DrawLayout(draw.key, segments, draw.documents))
    return found


def _shares(lineup: Lineup) -> list[_Share]:
    """Return each leg's share, or none if in any leg the ranked have scores on other segments."""
    shares = []
    for leg in lineup.legs:
        rows = _common_rows(leg, lineup)
        if rows is None:
            return []
        shares.append(_Share(leg, rows, leg.scored_part.positions[rows]))
    return shares


def _shared_draws(shares: list[_Share]) -> list[shared_draws.SharedDraw]:
    return shared_draws.line_up(
        [
            shared_draws.CountedSegments(share.leg.scored_part.version, share.positions)
            for share in shares
        ]
    )


def _ranked_entries(leg: Leg, lineup: Lineup) -> dict[str, int]:
    return {one: leg.entry_ids[one] for one in lineup.ranked if one in leg.entry_ids}


def _common_rows(leg: Leg, lineup: Lineup) -> NDArray[np.bool_] | None:
    """Return which segments have a score, or None if that differs between those who are ranked."""
    kind = kinds.kind_of(leg.measure)
    if kind.has_scoring_job or not lineup.ranked:  # Workers score every segment.
        return np.ones(leg.scored_part.size, bool)
    statistics = kind.statistics(leg.scored_part, only=_ranked_entries(leg, lineup).values())
    return kind.common_rows(list(statistics.values()))


def _scored_test_set(
    share: _Share,
    draw: shared_draws.SharedDraw,
    lineup: Lineup,
    method: Method,
    cells: Cells,
    received_at: Mapping[int, datetime] | None,
) -> ScoredTestSet:
    """Return the leg as the library takes it."""
    leg, names = share.leg, lineup.ranked
    kind, entry_ids = kinds.kind_of(leg.measure), _ranked_entries(leg, lineup)

    def load(ids: Collection[int]) -> StatisticsById:
        found = kind.statistics(leg.scored_part, only=ids)
        return {id_: draw.padded(found[id_][share.rows], share.positions) for id_ in ids}

    if received_at is None or not kind.has_scoring_job:  # Other statistics can change.
        tables = load(entry_ids.values())
        entries = [Entry(one, names[one], tables[id_]) for one, id_ in entry_ids.items()]
    else:
        subject = (
            leg.scored_part.key,
            leg.measure.signature,
            shared_draws.digest(share.positions),
            draw.key,
        )
        times = {id_: received_at[id_] for id_ in entry_ids.values()}
        remembered = RememberedEntries(subject, times, load)
        entries = [remembered.entry(id_, one, names[one]) for one, id_ in entry_ids.items()]
    metric = kind.metric_among(leg.scored_part, cells.keys())
    return ScoredTestSet(metric, entries, draw.key, draw.documents, _domains(share, draw, method))


def _domains(share: _Share, draw: shared_draws.SharedDraw, method: Method) -> DomainMap | None:
    """Return the domain at each place of the draw, if the leg is averaged by domain."""
    domains = share.leg.scored_part.domain_map(method)
    return draw.padded_domains(domains.only(share.rows), share.positions) if domains else None
