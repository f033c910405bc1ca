"""The ranking of some systems, read off the ranking of more, without testing them again."""

from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

import numpy as np

from scoring.inference.ranking import Ranking, find_groups, rank_ranges
from scoring.inference.ties import find_tied

RankingT = TypeVar("RankingT", bound=Ranking)


def narrowed(ranking: RankingT, ids: Collection[str]) -> RankingT | None:
    """Take a ranking from `rank_statistics`, and return what it gives for these systems alone.

    Return None if that cannot be read off: under max-T a p-value depends on all the other pairs,
    and a ranking of nobody has no units.
    """
    if ranking.method.correction != "none" or not ids:
        return None
    kept = [system for system in ranking.systems if system.id in ids]
    pairs = [pair for pair in ranking.pairs if pair.a_id in ids and pair.b_id in ids]
    beats = np.zeros((len(kept), len(kept)), bool)
    beats[np.triu_indices(len(kept), 1)] = [pair.significant for pair in pairs]
    systems = [
        replace(system, group=group, rank=rank)
        for system, group, rank in zip(kept, find_groups(beats), rank_ranges(beats), strict=True)
    ]
    tied = find_tied([system.id for system in systems], *np.nonzero(beats))
    return replace(ranking, systems=systems, pairs=pairs, tied=tied)
