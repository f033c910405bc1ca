"""Rankings as tables, in every format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from scoring.inference import RankedSystem, Ranking, RatedSystem
from scoring.inference.overall import LeftOutSystem
from scoring.inference.wording import GLOSSARY
from scoring.presentation.bars import (
    WHAT_A_BAR_MEANS,
    WHAT_A_LINE_MEANS,
    WHAT_A_TIE_MEANS,
    Bar,
    Bars,
)
from scoring.presentation.context import NO_CONTEXT, Context
from scoring.presentation.headline import WHAT_BOLD_MEANS, headline, highlighted_rows
from scoring.presentation.overall import NO_SCORE
from scoring.tables import drawings, parts
from scoring.tables.layout import table_pieces
from scoring.tables.pairs import pairs_table
from scoring.tables.rankings_csv import pairs_as_csv, systems_as_csv
from scoring.tables.rankings_json import json_pieces, with_packed_pairs
from scoring.tables.table import NAME_COLUMN, SCORE_COLUMN, Table

# More letters than this are written as a range, such as "c–k".
_MOST_LETTERS = 4

_KEY_TO_STARS = f"A {drawings.UNBEATEN_MARK} marks a system that no other beats significantly."
_KEY_TO_LETTERS = "Systems that share a letter are tied, and a range includes the letters between."
_WHAT_A_GROUP_MEANS = (
    "Each group is significantly better than every system below it, but systems in one group "
    "need not be tied."
)
_WHAT_A_RANK_MEANS = "A rank range spans the places that the tests leave open."


def format_rankings(
    rankings: Sequence[Ranking],
    format: str,
    *,
    pairs: bool = False,
    columns: int = 100,
    context: Context = NO_CONTEXT,
) -> str:
    """Write the rankings as tables. `columns` is the width of the terminal.

    `pairs` adds the head-to-head tables. CSV holds one table, so there they replace the ranking.
    JSON always has the pairs.
    """
    pairs = pairs or format == "json"
    return "".join(ranking_pieces(rankings, format, pairs=pairs, columns=columns, context=context))


def ranking_pieces(
    rankings: Sequence[Ranking],
    format: str,
    *,
    pairs: bool,
    columns: int = 100,
    context: Context = NO_CONTEXT,
) -> Iterator[str]:
    """Yield the text of `format_rankings` in small pieces. Here `pairs` decides for JSON too."""
    if format == "json":
        as_json = [with_packed_pairs(ranking, pairs=pairs) for ranking in rankings]
        yield from json_pieces(as_json, scope_as_json(context))
        yield "\n"
    elif format == "csv" and pairs:
        yield from pairs_as_csv(rankings, context)
    elif format == "csv":
        yield systems_as_csv(rankings, context)
    else:
        tables = _tables(rankings, format, pairs, columns, context)
        yield from table_pieces(tables, format, columns)


def scope_as_json(context: Context) -> dict[str, object]:
    """Return the keys that a site's download has beside its rankings."""
    return {"scope": vars(context.scope), "notes": context.notes} if context.scope else {}


def _tables(
    rankings: Sequence[Ranking], format: str, pairs: bool, columns: int, context: Context
) -> list[Table]:
    """Return the tables of all the rankings, with the notes that explain them."""
    notes = [[*context.notes, *ranking_notes(ranking, format)] for ranking in rankings]
    tables = []
    for number, ranking in enumerate(rankings):
        systems = ranking_table(ranking, format, context)
        own = parts.with_parts(systems, ranking, format, columns)
        if format == "text":
            own[0] = drawings.with_intervals(own[0], ranking, columns)
        if pairs and ranking.pairs:
            own.append(pairs_table(ranking, context))

        is_last = number + 1 == len(rankings)
        if format == "latex":
            # A float may land on any page, so its caption must stand alone.
            own[0] = replace(own[0], notes=notes[number])
        elif is_last or notes[number] != notes[number + 1]:
            # Neighbouring rankings with the same notes print them once, at their end.
            own[-1] = replace(own[-1], notes=notes[number])
        tables += own
    return tables


def ranking_table(
    ranking: Ranking, format: str, context: Context, left_out: Sequence[LeftOutSystem] = ()
) -> Table:
    """Return a row for each system, with its ties in the form that the format can show.

    Those that are `left_out` follow under a rule, and have no numbers.
    """
    table = _systems_table(ranking, context)
    table = (drawings.with_bars if format == "text" else _with_letters)(table, ranking)
    table = _with_left_out(table, left_out, context)
    systems: list[RankedSystem | LeftOutSystem] = [*ranking.systems, *left_out]
    if format == "latex":
        return _with_small_print(table, systems, context)
    if format == "markdown":
        # Markdown can draw no rules, so it numbers the groups.
        groups = [str(system.group) for system in ranking.systems] + [""] * len(left_out)
        for heading, cells in context.columns(systems).items():
            table = table.with_column(heading, "l", cells)
        return table.with_column("Group", "r", groups)
    return table


def ranking_notes(ranking: Ranking, format: str) -> list[str]:
    """Return the paragraphs that explain a ranking's table and its method."""
    description = ranking.description
    if format == "latex":
        # A caption needs the method, but not the glossary that follows it.
        description = [sentence for sentence in description if sentence not in GLOSSARY]
    notes = [" ".join(description)] if description else []
    if len(ranking.systems) > 1:
        notes.insert(0, _key(ranking, format))
    if format != "text":
        # In a terminal the warnings are on standard error already. An exported table travels alone.
        notes += ranking.warnings
    return notes


def _key(ranking: Ranking, format: str) -> str:
    if format == "text":
        marks = [_KEY_TO_STARS, WHAT_A_BAR_MEANS, WHAT_A_TIE_MEANS]
    elif ranking.tied:
        marks = [WHAT_BOLD_MEANS, _KEY_TO_LETTERS, WHAT_A_TIE_MEANS]
    else:
        marks = [WHAT_BOLD_MEANS]
    lines = _WHAT_A_GROUP_MEANS if format == "markdown" else WHAT_A_LINE_MEANS
    return " ".join([*marks, lines, _WHAT_A_RANK_MEANS])


def _systems_table(ranking: Ranking, context: Context) -> Table:
    systems, places = context.with_full_names(ranking.systems), ranking.decimals
    rows = [
        [system.rank_label, system.name, f"{system.score:.{places}f}", interval]
        for system, interval in zip(systems, _intervals(systems, places), strict=True)
    ]
    bold_rows = highlighted_rows(systems)
    direction = "higher" if ranking.higher_is_better else "lower"
    table = Table(
        title=f"Ranking by {ranking.label} ({direction} is better)",
        opening=context.opening(headline(systems, has_unranked=context.has_unranked(systems))),
        header=["Rank", "System", ranking.label, "95% interval"],
        align="rlrr",
        rows=rows,
        rules=frozenset(ranking.group_breaks()),
        bold=frozenset(product(bold_rows, [NAME_COLUMN, SCORE_COLUMN])),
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


def _with_letters(table: Table, ranking: Ranking) -> Table:
    """Add a column with a letter for each run of tied systems, as a document has no bars."""
    if not ranking.tied:
        return table
    return table.with_column("Tied", "l", [_letters(bars) for bars in Bars.of(ranking).by_row])


def _letters(bars: Sequence[Bar]) -> str:
    if len(bars) > _MOST_LETTERS:
        return f"{bars[0].letter}–{bars[-1].letter}"
    return " ".join(bar.letter for bar in bars)


def _with_left_out(table: Table, left_out: Sequence[LeftOutSystem], context: Context) -> Table:
    rows = list(table.rows)
    for system in left_out:
        row = [""] * len(table.header)
        row[NAME_COLUMN], row[SCORE_COLUMN] = context.credit(system).full_name, NO_SCORE
        rows.append(row)
    rule = {len(table.rows)} if table.rows and left_out else set()
    return replace(table, rows=rows, rules=table.rules | rule)


def _with_small_print(
    table: Table, systems: Sequence[RankedSystem | LeftOutSystem], context: Context
) -> Table:
    """Put what is known about each entry under its name, as paper has no room for more columns."""
    facts = enumerate(map(context.small_print, systems))
    return replace(table, small_print={(row, NAME_COLUMN): text for row, text in facts if text})
