"""Rankings and their head-to-head comparisons."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from scoring.inference import RankedSystem, Ranking, RatedPair, RatedSystem
from scoring.inference.wording import GLOSSARY
from scoring.tables.layout import (
    Table,
    column_widths,
    decimals,
    write_csv,
    write_json,
    write_tables,
)
from scoring.tables.text import printable

_GROUPS = (
    "Each group is significantly better than every system below it. Two systems in one group "
    "can still differ: a rank range spans the places that the tests leave open."
)
_SYSTEM_COLUMNS = ["group", "rank_best", "rank_worst", "system", "score", "ci_low", "ci_high"]
_PAIR_COLUMNS = ["a", "b", "delta", "wins", "ties", "p", "significant"]
_METHOD_COLUMNS = ["test", "unit", "units", "correction", "alpha", "resamples", "seed"]
_PLOT_WIDTHS = range(16, 41)


def format_rankings(
    rankings: Sequence[Ranking], format: str, *, pairs: bool = False, columns: int = 100
) -> str:
    """Write the rankings as tables. `columns` is the width of the terminal.

    `pairs` adds the head-to-head tables. CSV holds one table, so there they replace the ranking.
    """
    if format == "json":
        return write_json({"rankings": [ranking.as_dict() for ranking in rankings]})
    if format == "csv":
        header = _PAIR_COLUMNS if pairs else _SYSTEM_COLUMNS
        more = ["segments", *["disagrees"] * pairs] if any(map(_has_gaps, rankings)) else []
        rows = (row for ranking in rankings for row in _csv_rows(ranking, pairs, more))
        return write_csv(["metric", *header, "signature", *_METHOD_COLUMNS, *more], rows)

    tables = []
    for number, ranking in enumerate(rankings, 1):
        table = _systems(ranking)
        if _has_gaps(ranking):
            rated = [system for system in ranking.systems if isinstance(system, RatedSystem)]
            table = _with_segments(table, [f"{system.segments:,}" for system in rated])
        if format == "text" and ranking.systems:
            table = _with_plot(table, ranking.systems, columns)
        own = [table, _pairs(ranking)] if pairs and ranking.pairs else [table]
        notes = _notes(ranking, format)
        if format == "latex":  # a float may land on any page, so its caption must stand alone
            own[0] = replace(table, notes=notes)
        elif number == len(rankings) or notes != _notes(rankings[number], format):
            own[-1] = replace(own[-1], notes=notes)
        tables += own
    return write_tables(tables, format, columns)


def _has_gaps(ranking: Ranking) -> bool:
    """Whether the systems were rated on different segments."""
    return any(isinstance(system, RatedSystem) for system in ranking.systems)


def _with_segments(table: Table, counts: Sequence[str]) -> Table:
    rows = [[*row, count] for row, count in zip(table.rows, counts, strict=True)]
    return replace(table, header=[*table.header, "Segments"], align=table.align + "r", rows=rows)


def _notes(ranking: Ranking, format: str) -> list[str]:
    # In a terminal the warnings are on standard error already; an exported table travels alone.
    warnings = [] if format == "text" else ranking.warnings
    # A caption needs the method, not the glossary that follows it.
    method = [line for line in ranking.description if format != "latex" or line not in GLOSSARY]
    return [_GROUPS, " ".join(method), *warnings]


def _systems(ranking: Ranking) -> Table:
    systems = ranking.systems
    places = decimals(system.score for system in systems)
    lows, highs = ([f"{system.ci[end]:.{places}f}" for system in systems] for end in (0, 1))
    size = max(map(len, highs), default=0)
    rows = [
        [
            str(system.group),
            "–".join(map(str, dict.fromkeys(system.rank))),
            system.name,
            f"{system.score:.{places}f}",
            f"{low} – {high:>{size}}",
        ]
        for system, low, high in zip(systems, lows, highs, strict=True)
    ]
    direction = "higher" if ranking.higher_is_better else "lower"
    return Table(
        title=f"Ranking by {ranking.label} ({direction} is better)",
        header=["Group", "Rank", "System", ranking.label, "95% interval"],
        align="rrlrr",
        rows=rows,
        rules=frozenset(row for row in range(1, len(rows)) if rows[row][0] != rows[row - 1][0]),
        signatures=[ranking.signature],
    )


def _with_plot(table: Table, systems: Sequence[RankedSystem], columns: int) -> Table:
    """Draw the intervals on one axis, in whatever room the terminal has left."""
    cells = [list(map(printable, row)) for row in (table.header, *table.rows)]
    room = min(columns - sum(size + 2 for size in column_widths(cells)), _PLOT_WIDTHS[-1])
    values = [value for system in systems for value in (system.score, *system.ci)]
    least, most = min(values), max(values)
    if room not in _PLOT_WIDTHS or least == most:
        return table

    def draw(system: RankedSystem) -> str:
        score, low, high = (
            round((value - least) / (most - least) * (room - 1))
            for value in (system.score, *system.ci)
        )
        marks = [" "] * room
        marks[low : high + 1] = "─" * (high - low + 1)
        marks[score] = "●"
        return "".join(marks)

    places = decimals(values)
    left, right = f"{least:.{places}f} ", f"{most:.{places}f}"
    return replace(
        table,
        header=[*table.header, left + right.rjust(room - len(left))],
        align=table.align + "l",
        rows=[[*row, draw(system)] for row, system in zip(table.rows, systems, strict=True)],
    )


def _pairs(ranking: Ranking) -> Table:
    places = decimals(system.score for system in ranking.systems)
    table = Table(
        title=f"Head to head by {ranking.label}",
        header=["System", "Against", "Lead", "Wins", "Ties", "p", "Significant"],
        align="llrrrrl",
        rows=[
            [
                pair.a,
                pair.b,
                f"{pair.delta:.{places}f}",
                f"{pair.wins:.1%}",
                f"{pair.ties:.1%}",
                f"{pair.p:.{4 if pair.p >= 1e-4 else 5}f}",
                "yes" if pair.significant else "no",
            ]
            for pair in ranking.pairs
        ],
    )
    if not _has_gaps(ranking):
        return table
    counts = [
        f"{'against the means, on ' * pair.disagrees}{pair.segments:,}"
        for pair in ranking.pairs
        if isinstance(pair, RatedPair)
    ]
    return _with_segments(table, counts)


def _csv_rows(ranking: Ranking, pairs: bool, more: Sequence[str]) -> Iterator[list[Any]]:
    method = asdict(ranking.method) | {"units": ranking.units}
    settings = [ranking.signature, *(method[key] for key in _METHOD_COLUMNS)]
    if pairs:
        rows = [[getattr(pair, key) for key in _PAIR_COLUMNS] for pair in ranking.pairs]
    else:
        rows = [
            [system.group, *system.rank, system.name, system.score, *system.ci]
            for system in ranking.systems
        ]
    for row, item in zip(rows, ranking.pairs if pairs else ranking.systems, strict=True):
        yield [ranking.metric, *row, *settings, *(getattr(item, key, "") for key in more)]
