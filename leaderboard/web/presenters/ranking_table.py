"""Lays a ranking out for the page: groups, intervals on one axis, and the head-to-head tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from leaderboard.config.lru import LruCache
from leaderboard.results.labelled import Result
from leaderboard.results.labels import Label
from scoring.inference import RankedSystem, RatedSystem
from scoring.tables.layout import decimals

# More columns than this can't be read, and would make the page grow with the systems squared.
MATRIX_SYSTEMS = 30

_MARKS = {"better": "▲", "tied": "", "worse": "▼"}
_OF_GAPS = ("segments", "disagrees")
_rendered: LruCache[SafeString] = LruCache(40)


@dataclass(frozen=True)
class Axis:
    """Maps scores to percent of the plot's width, with better always to the right."""

    low: float
    high: float
    higher_is_better: bool

    def at(self, score: float) -> float:
        share = (score - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(5 + 90 * (share if self.higher_is_better else 1 - share), 2)

    @property
    def ticks(self) -> list[tuple[str, float]]:
        if self.high <= self.low:
            return [(f"{self.low:g}", 50)]
        rough = (self.high - self.low) / 5
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(f"{count * step:g}", self.at(count * step)) for count in steps]


@dataclass(frozen=True)
class Row:
    system: RankedSystem
    label: Label
    primary: bool | None  # None where the ranking does not tell, as in the overall one
    number: int
    x: float
    x_low: float
    x_high: float


@dataclass(frozen=True)
class Duel:
    """A pair from one side."""

    other: Row
    delta: float
    wins: float
    ties: float
    p: float
    verdict: str  # better, tied or worse
    heat: int  # from 1 to 4, by the size of the difference
    segments: int | None = None  # that both were rated on, where that is not all
    disagrees: bool = False  # with the order of the means

    @property
    def mark(self) -> str:
        return _MARKS[self.verdict] + "†" * self.disagrees


class Board:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.ranking = result.ranking
        systems = self.ranking.systems
        values = [value for system in systems for value in (system.score, *system.ci)]
        axis = Axis(min(values, default=0), max(values, default=0), self.ranking.higher_is_better)
        self.ticks = axis.ticks
        self._spread = (axis.high - axis.low) or 1
        self.has_teams = not all(label.baseline for label in result.labels.values())
        self.has_gaps = any(isinstance(system, RatedSystem) for system in systems)
        self.decimals = decimals(values)
        self.rows = [
            Row(
                system,
                result.labels[system.id],
                self.ranking.is_primary.get(system.id),
                number,
                axis.at(system.score),
                min(map(axis.at, system.ci)),
                max(map(axis.at, system.ci)),
            )
            for number, system in enumerate(systems, 1)
        ]
        self.groups = [list(rows) for _, rows in groupby(self.rows, lambda r: r.system.group)]
        self.columns = self.rows[:MATRIX_SYSTEMS] if len(result.pair_table) else []

    @property
    def pair_count(self) -> int:
        return len(self.result.pair_table)

    @property
    def significant_pairs(self) -> int:
        return int(self.result.pair_table["significant"].sum())

    @property
    def matrix(self) -> list[tuple[Row, list[Duel | None]]]:
        return [(row, self.duels(row, self.columns)) for row in self.columns]

    def duels(self, row: Row, others: Sequence[Row]) -> list[Duel | None]:
        """`row` against each of `others`; None against itself."""
        pairs, place = self.result.pair_table, row.number - 1
        found = {}
        for pair in pairs[(pairs["a"] == place) | (pairs["b"] == place)]:
            delta, wins, ties = float(pair["delta"]), float(pair["wins"]), float(pair["ties"])
            other = self.rows[pair["b"] if pair["a"] == place else pair["a"]]
            if pair["a"] != place:
                delta, wins = -delta, max(0, 1 - wins - ties)
            verdict = "tied" if not pair["significant"] else "better" if delta > 0 else "worse"
            heat = 1 + int(3.99 * math.sqrt(min(1, abs(delta) / self._spread)))
            gaps = {key: pair[key].item() for key in _OF_GAPS if key in pair.dtype.names}
            found[other.number] = Duel(
                other, delta, wins, ties, float(pair["p"]), verdict, heat, **gaps
            )
        return [found.get(other.number) for other in others]


def html(result: Result, query: str | None = None) -> SafeString:
    """The tables. Rendering them is most of a page's work, so each process keeps the last few.

    With a `query`, which may be empty, systems and pairs link to their pages.
    """

    def render() -> SafeString:
        context = {"board": Board(result), "linked": query is not None, "query": query}
        return render_to_string("rankings/board.html", context)

    if (row := result.row) is None:
        return render()
    key = type(row), row.pk, row.fingerprint, tuple(result.labels.items()), query
    return _rendered.get(key, render)
