"""Do the metrics agree? Ranks side by side, and the pairs that two metrics order oppositely."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leaderboard.results.visible import Json, Result


@dataclass(frozen=True)
class Conflict:
    """`a` is significantly better by the metrics `for_a`, and `b` by those in `for_b`."""

    a: Json
    b: Json
    for_a: list[Json]
    for_b: list[Json]


class Agreement:
    def __init__(self, results: Sequence[Result]) -> None:
        self.rankings = [result.summary for result in results]
        columns = [{s["id"]: s for s in ranking["systems"]} for ranking in self.rankings]
        self.systems = list({id_: s for column in columns for id_, s in column.items()}.values())
        self.rows = [(s, [column.get(s["id"]) for column in columns]) for s in self.systems]
        at = {system["id"]: place for place, system in enumerate(self.systems)}
        self._beats = np.zeros((len(results), len(at), len(at)), bool)
        for beats, result, column in zip(self._beats, results, columns, strict=True):
            places = np.array([at[id_] for id_ in column], int)
            pairs = result.pairs[result.pairs["significant"]]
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
