"""Do the metrics agree? Ranks side by side, and the pairs that two metrics order oppositely."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leaderboard.results.labelled import Result
from scoring.inference import RankedSystem, Ranking


@dataclass(frozen=True)
class Conflict:
    """`a` is significantly better by the metrics `for_a`, and `b` by those in `for_b`."""

    a: RankedSystem
    b: RankedSystem
    for_a: list[Ranking]
    for_b: list[Ranking]


class Agreement:
    def __init__(self, results: Sequence[Result]) -> None:
        self.rankings: list[Ranking] = [result.ranking for result in results]
        columns = [{s.id: s for s in ranking.systems} for ranking in self.rankings]
        self.systems = list({id_: s for column in columns for id_, s in column.items()}.values())
        self.rows = [(s, [column.get(s.id) for column in columns]) for s in self.systems]
        at = {system.id: place for place, system in enumerate(self.systems)}
        self._beats = np.zeros((len(results), len(at), len(at)), bool)
        for beats, result, column in zip(self._beats, results, columns, strict=True):
            places = np.array([at[id_] for id_ in column], int)
            pairs = result.pair_table[result.pair_table["significant"]]
            a, b, ahead = places[pairs["a"]], places[pairs["b"]], pairs["delta"] > 0
            beats[np.where(ahead, a, b), np.where(ahead, b, a)] = True
        by_any = self._beats.any(axis=0)
        self.disputed: list[list[int]] = np.argwhere(np.triu(by_any & by_any.T)).tolist()

    def conflict(self, a: int, b: int) -> Conflict:
        for_a, for_b = (
            [self.rankings[metric] for metric in np.flatnonzero(self._beats[:, winner, loser])]
            for winner, loser in ((a, b), (b, a))
        )
        return Conflict(self.systems[a], self.systems[b], for_a, for_b)
