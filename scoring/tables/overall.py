"""The overall table as findings papers print it: systems against test sets, and then their mean."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring.inference import Ranking
from scoring.inference.overall import OverallTable
from scoring.inference.part_scores import signature_lines
from scoring.presentation import overall as wording
from scoring.presentation.context import NO_CONTEXT, Context
from scoring.presentation.headline import headline
from scoring.tables import panels
from scoring.tables.drawings import UNBEATEN_MARK
from scoring.tables.layout import table_pieces
from scoring.tables.pairs import pairs_table
from scoring.tables.rankings import ranking_notes, ranking_table, scope_as_json
from scoring.tables.rankings_csv import overall_as_csv, pairs_as_csv
from scoring.tables.rankings_json import json_pieces, with_packed_pairs
from scoring.tables.table import SCORE_COLUMN, Table
from scoring.wording import listed


def format_overall(
    tables: Sequence[OverallTable[Ranking]],
    format: str,
    *,
    pairs: bool = False,
    columns: int = 100,
    context: Context = NO_CONTEXT,
) -> str:
    """Write the table of each metric. The other arguments are those of `format_rankings`."""
    pairs = pairs or format == "json"
    return "".join(overall_pieces(tables, format, pairs=pairs, columns=columns, context=context))


def overall_pieces(
    tables: Sequence[OverallTable[Ranking]],
    format: str,
    *,
    pairs: bool,
    columns: int = 100,
    context: Context = NO_CONTEXT,
) -> Iterator[str]:
    """Yield the text of `format_overall` in small pieces. Here `pairs` decides for JSON too."""
    if format == "json":
        as_json = [one.add_to(with_packed_pairs(one.ranking, pairs=pairs)) for one in tables]
        yield from json_pieces(as_json, scope_as_json(context))
        yield "\n"
    elif format == "csv" and pairs:
        yield from pairs_as_csv([table.ranking for table in tables], context)
    elif format == "csv":
        yield overall_as_csv(tables, context)
    else:
        written = []
        for table in tables:
            written += _panels(table, format, columns, context)
            if pairs and table.ranking.pairs:
                written.append(pairs_table(table.ranking, context))
        yield from table_pieces(written, format, columns)


def _panels(
    overall: OverallTable[Ranking], format: str, columns: int, context: Context
) -> list[Table]:
    """Return the table, in several panels if it is wider than the terminal or the page."""
    means = _means(overall, format, context)
    table = _with_test_sets(means, overall, format)
    of_means = range(SCORE_COLUMN, len(means.header))
    of_test_sets = [[column] for column in range(len(means.header), len(table.header))]
    return panels.split(table, range(SCORE_COLUMN), [*of_test_sets, of_means], format, columns)


def _means(overall: OverallTable[Ranking], format: str, context: Context) -> Table:
    """Return the ranking of the means, with the title and the notes of the whole table."""
    ranking = overall.ranking
    table = ranking_table(ranking, format, context, overall.left_out)
    header = list(table.header)
    header[SCORE_COLUMN] = "Mean"
    lead = headline(context.with_full_names(ranking.systems), has_unranked=bool(overall.left_out))
    marked = f"with a {UNBEATEN_MARK}" if format == "text" else "in bold"
    key = [f"A test set's score {marked} is unbeaten there.", *wording.key_to_gaps(overall)]
    notes = [" ".join(key), *wording.not_counted(overall), *context.notes]
    if format != "latex":  # A caption has no room for them, and the dashes say the same.
        notes += _what_they_lack(overall, context)
    return replace(
        table,
        title=f"Overall {table.title[0].lower()}{table.title[1:]}",
        opening=context.opening(lead or "No system has a score for every test set."),
        header=header,
        # Languages may differ in their settings, and a terminal is too narrow for all in one line.
        signatures=signature_lines(ranking.signature),
        notes=[*notes, *ranking_notes(ranking, format)],
        dense=True,
    )


def _what_they_lack(overall: OverallTable[Ranking], context: Context) -> list[str]:
    """Return a paragraph with one sentence for all those that lack the same test sets."""
    names_by_gap: dict[str, list[str]] = {}
    for system in overall.left_out:
        lacked = listed([column.slug for column in overall.lacks(system.id)])
        names_by_gap.setdefault(lacked, []).append(context.credit(system).full_name)
    sentences = [
        f"{listed(names)} {'lacks' if len(names) == 1 else 'lack'} {lacked}."
        for lacked, names in names_by_gap.items()
    ]
    return [" ".join(sentences)] if sentences else []


def _with_test_sets(table: Table, overall: OverallTable[Ranking], format: str) -> Table:
    """Add a column for each test set, in which the unbeaten scores are marked."""
    ids = [system.id for system in overall.ranking.systems] + [one.id for one in overall.left_out]
    places = wording.places(overall)
    for number, column in enumerate(overall.columns):
        cells = [overall.cells[system_id][number] for system_id in ids]
        texts = [wording.written(cell, column, places) for cell in cells]
        heading = column.slug
        if format == "text":
            marks = [UNBEATEN_MARK if cell.unbeaten else " " for cell in cells]
            texts = [text + mark for text, mark in zip(texts, marks, strict=True)]
            heading += " "
        unbeaten = {(row, len(table.header)) for row, cell in enumerate(cells) if cell.unbeaten}
        table = replace(table.with_column(heading, "r", texts), bold=table.bold | unbeaten)
    return table
