"""Rankings and their head-to-head comparisons, as tables."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.inference import Pair, RankedSystem, Ranking, RatedPair, RatedSystem
from scoring.inference.wording import GLOSSARY
from scoring.tables.layout import Table, column_widths, decimals, write_json, write_tables
from scoring.tables.rankings_csv import pairs_as_csv, systems_as_csv
from scoring.tables.text import printable

_GROUPS = (
    "Each group is significantly better than every system below it. Two systems in one group "
    "can still differ: a rank range spans the places that the tests leave open."
)
# These limit the drawing of the intervals in a terminal, and count characters.
_NARROWEST_PLOT = 16
_WIDEST_PLOT = 40


def format_rankings(
    rankings: Sequence[Ranking], format: str, *, pairs: bool = False, columns: int = 100
) -> str:
    """Write the rankings as tables. `columns` is the width of the terminal.

    `pairs` adds the head-to-head tables. CSV holds one table, so there they replace the ranking.
    """
    if format == "json":
        return write_json({"rankings": [ranking.as_dict() for ranking in rankings]})
    if format == "csv":
        return pairs_as_csv(rankings) if pairs else systems_as_csv(rankings)
    return write_tables(_tables(rankings, format, pairs, columns), format, columns)


def _tables(rankings: Sequence[Ranking], format: str, pairs: bool, columns: int) -> list[Table]:
    """Return the tables of all the rankings, with the notes that explain them."""
    notes = [_notes(ranking, format) for ranking in rankings]
    tables = []
    for number, ranking in enumerate(rankings):
        systems = _systems_table(ranking)
        if format == "text" and ranking.systems:
            systems = _with_plot(systems, ranking.systems, columns)
        own = [systems]
        if pairs and ranking.pairs:
            own.append(_pairs_table(ranking))

        is_last = number + 1 == len(rankings)
        if format == "latex":
            # A float may land on any page, so its caption must stand alone.
            own[0] = replace(own[0], notes=notes[number])
        elif is_last or notes[number] != notes[number + 1]:
            # Neighbouring rankings with the same notes print them once, at their end.
            own[-1] = replace(own[-1], notes=notes[number])
        tables += own
    return tables


def _notes(ranking: Ranking, format: str) -> list[str]:
    description = ranking.description
    if format == "latex":
        # A caption needs the method, but not the glossary that follows it.
        description = [sentence for sentence in description if sentence not in GLOSSARY]
    notes = [_GROUPS, " ".join(description)]
    if format != "text":
        # In a terminal the warnings are on standard error already. An exported table travels alone.
        notes += ranking.warnings
    return notes


def _systems_table(ranking: Ranking) -> Table:
    systems = ranking.systems
    places = decimals(system.score for system in systems)
    rows = [
        [str(system.group), system.rank_label, system.name, f"{system.score:.{places}f}", interval]
        for system, interval in zip(systems, _intervals(systems, places), strict=True)
    ]
    direction = "higher" if ranking.higher_is_better else "lower"
    table = Table(
        title=f"Ranking by {ranking.label} ({direction} is better)",
        header=["Group", "Rank", "System", ranking.label, "95% interval"],
        align="rrlrr",
        rows=rows,
        rules=frozenset(ranking.group_breaks()),
        signatures=[ranking.signature],
    )
    counts = [f"{system.segments:,}" for system in systems if isinstance(system, RatedSystem)]
    return table.with_column("Segments", "r", counts) if counts else table


def _intervals(systems: Sequence[RankedSystem], places: int) -> list[str]:
    """Write each system's interval, padded so that the dashes line up."""
    lows = [f"{system.ci[0]:.{places}f}" for system in systems]
    highs = [f"{system.ci[1]:.{places}f}" for system in systems]
    widest = max(map(len, highs), default=0)
    return [f"{low} – {high:>{widest}}" for low, high in zip(lows, highs, strict=True)]


def _with_plot(table: Table, systems: Sequence[RankedSystem], columns: int) -> Table:
    """Add a column that draws the intervals on one axis, if the terminal has room for it."""
    cells = [list(map(printable, row)) for row in (table.header, *table.rows)]
    used = sum(size + 2 for size in column_widths(cells))
    room = min(columns - used, _WIDEST_PLOT)
    values = [value for system in systems for value in (system.score, *system.ci)]
    least, most = min(values), max(values)
    if room < _NARROWEST_PLOT or least == most:
        return table

    def position(value: float) -> int:
        return round((value - least) / (most - least) * (room - 1))

    def draw(system: RankedSystem) -> str:
        low, high = map(position, system.ci)
        marks = [" "] * room
        marks[low : high + 1] = "─" * (high - low + 1)
        marks[position(system.score)] = "●"
        return "".join(marks)

    places = decimals(values)
    left, right = f"{least:.{places}f} ", f"{most:.{places}f}"
    axis = left + right.rjust(room - len(left))
    return table.with_column(axis, "l", [draw(system) for system in systems])


def _pairs_table(ranking: Ranking) -> Table:
    places = decimals(system.score for system in ranking.systems)
    table = Table(
        title=f"Head to head by {ranking.label}",
        header=["System", "Against", "Lead", "Wins", "Ties", "p", "Significant"],
        align="llrrrrl",
        rows=[_pair_row(pair, places) for pair in ranking.pairs],
    )
    counts = [_shared_segments(pair) for pair in ranking.pairs if isinstance(pair, RatedPair)]
    return table.with_column("Segments", "r", counts) if counts else table


def _pair_row(pair: Pair, places: int) -> list[str]:
    p_places = 4 if pair.p >= 1e-4 else 5  # A p-value must never be rounded to zero.
    return [
        pair.a,
        pair.b,
        f"{pair.delta:.{places}f}",
        f"{pair.wins:.1%}",
        f"{pair.ties:.1%}",
        f"{pair.p:.{p_places}f}",
        "yes" if pair.significant else "no",
    ]


def _shared_segments(pair: RatedPair) -> str:
    if pair.disagrees:
        return f"against the means, on {pair.segments:,}"
    return f"{pair.segments:,}"
