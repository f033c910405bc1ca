"""AutoRank over the standings of one test set."""

from collections.abc import Sequence
from dataclasses import replace

from leaderboard.cli.offline.console import progress
from leaderboard.cli.offline.standings import Standings
from scoring.inference import Entry, Method, Ranking
from scoring.inference.autorank import AutoRankPart, fit_autorank, rank_by_autorank
from scoring.inference.autorank_metric import side_by_side
from scoring.inference.averaging import map_domains


def rank_combined(parts: Sequence[Standings], method: Method) -> Ranking:
    """Return the ranking by AutoRank. All parts have the same rows, documents and domains."""
    with progress("Ranking by AutoRank") as report:
        return rank_by_autorank(
            _for_the_library(parts),
            documents=parts[0].documents,
            domains=parts[0].domains,
            method=method,
            progress=report,
        )


def standings_behind(ranking: Ranking, parts: Sequence[Standings], method: Method) -> Standings:
    """Return the standings of that ranking's systems, with AutoRank fitted on them alone."""
    domain_map = map_domains(parts[0].domains, method)
    metrics = [part.metric for part in parts]
    tables = [{entry.id: entry.statistics for entry in part.entries} for part in parts]
    entries = [
        Entry(one.id, one.name, side_by_side(metrics, [own[one.id] for own in tables], domain_map))
        for one in ranking.systems
    ]
    metric = fit_autorank(_for_the_library(parts), domain_map)
    return replace(parts[0], metric=metric, signature=ranking.signature, entries=entries)


def _for_the_library(parts: Sequence[Standings]) -> list[AutoRankPart]:
    return [AutoRankPart(part.metric, part.signature, part.entries) for part in parts]
