"""The tested pairs of a ranking, as one of their two systems sees them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from leaderboard.results.labelled import Result
from scoring.inference import RankedSystem
from scoring.inference.pairs import row_of

# Two systems are untested if they were rated on no common segment.
Verdict = Literal["better", "tied", "worse", "untested"]

MARKS = {"better": "▲", "worse": "▼"}


@dataclass(frozen=True)
class Duel:
    """How one system does against `other`."""

    other: RankedSystem
    delta: float
    wins: float  # as a share of the resamples
    ties: float
    p: float
    verdict: Verdict
    segments: int | None  # that both were rated on, where that is not all
    disagrees: bool  # with the order of the means


def duels_of(result: Result, system: RankedSystem, first: int | None = None) -> dict[str, Duel]:
    """Return the system's duels by the other's id, in the ranking's order.

    With `first`, they are only those against that many of the best systems.
    """
    systems, table = result.systems, result.pair_table
    place = [one.id for one in systems].index(system.id)

    def row_against(other_place: int) -> int:
        return row_of(min(place, other_place), max(place, other_place), len(systems))

    return {
        other.id: _duel(table[row_against(other_place)], place, other)
        for other_place, other in enumerate(systems[:first])
        if other_place != place
    }


def _duel(pair: np.void, place: int, other: RankedSystem) -> Duel:
    """Read a record of the pair table from the side of the system at `place`."""
    delta, wins, ties = float(pair["delta"]), float(pair["wins"]), float(pair["ties"])
    if pair["a"] != place:  # The stored numbers are from the side of `a`.
        delta, wins = -delta, max(0, 1 - wins - ties)
    verdict: Verdict = "tied"
    if pair["significant"]:
        verdict = "better" if delta > 0 else "worse"
    rated_apart = "segments" in (pair.dtype.names or ())
    if rated_apart and pair["segments"] == 0:
        verdict = "untested"
    return Duel(
        other=other,
        delta=delta,
        wins=wins,
        ties=ties,
        p=float(pair["p"]),
        verdict=verdict,
        segments=int(pair["segments"]) if rated_apart else None,
        disagrees=rated_apart and bool(pair["disagrees"]),
    )
