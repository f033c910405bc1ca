"""The runs of tied systems as bars beside the rows of a ranking."""

from __future__ import annotations

from dataclasses import dataclass
from string import ascii_lowercase
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from scoring.inference import Ranking

WHAT_A_BAR_MEANS = "Systems that one bar joins are tied."
WHAT_A_TIE_MEANS = "A tie means that the test cannot tell systems apart, not that they are equal."
WHAT_A_LINE_MEANS = (
    "Every system above a line is significantly better than every system below it, but systems "
    "between two lines need not be tied."
)


@dataclass(frozen=True)
class Bar:
    """One run of tied systems. Rows and lanes count from 0."""

    first_row: int
    last_row: int
    lane: int  # Bars that share a row stand side by side, in different lanes.
    letter: str  # stands for the bar where a table cannot draw it


@dataclass(frozen=True)
class Bars:
    all: list[Bar]  # best first
    by_row: list[list[Bar]]
    lanes: int

    @classmethod
    def of(cls, ranking: Ranking) -> Self:
        row_of = {system.id: row for row, system in enumerate(ranking.systems)}
        runs = [range(row_of[run[0]], row_of[run[-1]] + 1) for run in ranking.tied]
        runs_by_row: list[list[int]] = [[] for _ in ranking.systems]
        for number, run in enumerate(runs):
            for row in run:
                runs_by_row[row].append(number)

        # No run lies inside another, so those that share a row have consecutive numbers. They
        # can therefore take the lanes in turn, which draws them as a staircase.
        lanes = max(map(len, runs_by_row), default=0)
        bars = [
            Bar(run[0], run[-1], lane=number % lanes, letter=_letter(number))
            for number, run in enumerate(runs)
        ]
        by_row = [[bars[number] for number in numbers] for numbers in runs_by_row]
        return cls(bars, by_row, lanes)


def _letter(number: int) -> str:
    """Count from a to z, and then on with aa, ab and so forth."""
    rounds, place = divmod(number, len(ascii_lowercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_lowercase[place]
