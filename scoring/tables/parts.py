"""The table of a ranking that combines metrics, which has a column for each of them."""

from dataclasses import replace

from scoring.inference import Ranking
from scoring.inference.part_scores import parts_of, signature_lines
from scoring.tables import panels
from scoring.tables.table import SCORE_COLUMN, Table
from scoring.wording import listed


def with_parts(table: Table, ranking: Ranking, format: str, columns: int) -> list[Table]:
    """Return the ranking's table with those columns, or before panels of them if they do not fit.

    `columns` is the width of the terminal.
    """
    if not parts_of(ranking):
        return [table]
    table, key = replace(table, signatures=signature_lines(ranking.signature)), _key(ranking)
    own_columns, whole = (
        len(table.header),
        replace(table, opening=[*table.opening, *key], dense=True),
    )
    for part in parts_of(ranking):
        written = part.written()
        whole = whole.with_column(part.label, "r", [written[one.id] for one in ranking.systems])
    if panels.fits(whole, format, columns):
        return [whole]
    of_parts = replace(
        whole,
        title=f"The metrics of {ranking.label}",
        opening=key,
        signatures=(),
        small_print={},
        stacks_headings=True,
    )
    runs = [[column] for column in range(own_columns, len(whole.header))]
    further = panels.split(of_parts, range(SCORE_COLUMN), runs, format, columns)
    return [replace(table, dense=True), *further]


def _key(ranking: Ranking) -> list[str]:
    """Return a sentence that names the columns in which lower is better, if there are any."""
    lower = [part.label for part in parts_of(ranking) if not part.higher_is_better]
    return [f"Lower is better for {listed(lower, most=len(lower))}."] if lower else []
