"""Computing one table from its lineup."""

from collections.abc import Mapping
from dataclasses import replace

from leaderboard.evaluation import kinds, shared_draws
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.evaluation.overall.lineups import Leg, Lineup
from scoring.inference import Method, Ranking, missing, rank_means
from scoring.inference.draws import DrawLayout
from scoring.inference.overall import OverallCell, OverallColumn, OverallTable, tabulate

# What a test set's own ranking says about each of its entries, by the entry's id.
Cells = Mapping[int, OverallCell]


def cells_of(ranking: Ranking) -> Cells:
    """Return each entry's score in a test set's own ranking, and whether it is unbeaten there."""
    return {int(one.id): OverallCell(one.score, one.unbeaten) for one in ranking.systems}


def is_fair(lineup: Lineup) -> bool:
    """Return whether `rank` will give a table. Workers score every segment, so theirs is sure."""
    return all(
        kinds.kind_of(leg.measure).has_scoring_job or _commonly_scored(leg, lineup.ranked)
        for leg in lineup.legs
    )


def rank(
    lineup: Lineup, method: Method, cells: Mapping[str, Cells]
) -> OverallTable[BoardRanking] | None:
    """Return the table. `cells` has `cells_of` each leg's own ranking, by the test set's slug.

    Return None if the ranked contenders have scores on different segments of a test set, as no
    mean is fair then.
    """
    shares = []
    for leg in lineup.legs:
        share = _commonly_scored(leg, lineup.ranked)
        if share is None:
            return None
        shares.append(share)
    test_sets = shared_draws.line_up(shares, lineup.ranked)
    ranking = rank_means(
        test_sets,
        signature=" + ".join(dict.fromkeys(leg.measure.signature for leg in lineup.legs)),
        method=method,
        missing_counts_as_worst=lineup.missing_counts_as_worst,
    )
    columns = {}
    for leg, scored in zip(lineup.legs, test_sets, strict=True):
        column = OverallColumn(leg.test_set.slug, leg.test_set.title)
        if len(scored.entries) < len(lineup.ranked):
            worst = missing.stand_in(scored.metric, (one.statistics for one in scored.entries))
            column = replace(column, worst_score=worst)
        columns[column] = {one: cells[column.slug][id_] for one, id_ in leg.entry_ids.items()}
    board = BoardRanking.of(ranking, segments=sum(len(share.positions) for share in shares))
    return tabulate(board, columns, lineup.names, lineup.not_counted)


def draws_of(lineup: Lineup) -> list[DrawLayout]:
    """Return how `rank` resamples each leg. Segments are numbered from 1 within the leg's part."""
    shares = [share for leg in lineup.legs if (share := _commonly_scored(leg, lineup.ranked))]
    found = []
    for leg, share, draw in zip(lineup.legs, shares, shared_draws.draws(shares), strict=True):
        scored = set(share.positions.tolist())
        numbered = enumerate(leg.scored_part.positions.tolist(), 1)
        number_at = {position: number for number, position in numbered if position in scored}
        segments = [number_at.get(position) for position in draw.positions.tolist()]
        found.append(DrawLayout(draw.key, segments, draw.documents))
    return found


def _commonly_scored(leg: Leg, ranked: Mapping[str, str]) -> shared_draws.ScoredRows | None:
    """Return the leg's statistics on the segments with a score, if those are the same for all."""
    kind, version = kinds.kind_of(leg.measure), leg.scored_part.version
    entry_ids = {one: leg.entry_ids[one] for one in ranked if one in leg.entry_ids}
    statistics = kind.statistics(leg.scored_part, only=list(entry_ids.values()))
    tables = {contender: statistics[id_] for contender, id_ in entry_ids.items()}
    positions = leg.scored_part.positions
    if tables:
        rows = kind.common_rows(list(tables.values()))
        if rows is None:
            return None
        tables = {contender: table[rows] for contender, table in tables.items()}
        positions = positions[rows]
    return shared_draws.ScoredRows(
        version.test_set, kind.metric(version.options), positions, tables
    )
