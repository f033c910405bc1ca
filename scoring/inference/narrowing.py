"""The ranking of some systems, read off the ranking of more, without testing them again."""

from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

import numpy as np

from scoring.inference.pairs import PairList
from scoring.inference.ranking import Ranking, find_groups, rank_ranges, tied_runs

RankingT = TypeVar("RankingT", bound=Ranking)


def narrowed(ranking: RankingT, ids: Collection[str]) -> RankingT | None:
    """Take a ranking from `rank_statistics`, and return what it gives for these systems alone.

    Return None if that cannot be read off: under max-T a p-value depends on all the other pairs,
    and a ranking of nobody has no units.
    """
    if ranking.method.correction != "none" or not ids:
        return None
    kept = [system for system in ranking.systems if system.id in ids]
    is_kept = np.array([system.id in ids for system in ranking.systems])
    pairs = PairList.of(ranking.pairs, ranking.systems).among(is_kept)
    beats = np.zeros((len(kept), len(kept)), bool)
    beats[np.triu_indices(len(kept), 1)] = pairs.table["significant"]
    systems = [
        replace(system, group=group, rank=rank)
        for system, group, rank in zip(kept, find_groups(beats), rank_ranges(beats), strict=True)
    ]
    return replace(ranking, systems=systems, pairs=pairs, tied=tied_runs(pairs))
