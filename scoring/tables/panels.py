"""Cutting a table that is too wide into panels, each of which starts with the same columns."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.tables import latex
from scoring.tables.table import Table, column_widths

_TEXT_GAP = 2  # between two columns, in characters


def fits(panel: Table, format: str, columns: int) -> bool:
    """Say whether a dense table fits on the page, or in a terminal of so many columns."""
    if format == "latex":
        return latex.fits_densely(panel)
    widths = column_widths([*panel.header_rows(), *panel.rows])
    return format == "markdown" or sum(widths) + _TEXT_GAP * (len(widths) - 1) <= columns


def split(
    table: Table,
    repeated: Sequence[int],
    runs: Sequence[Sequence[int]],
    format: str,
    columns: int,
) -> list[Table]:
    """Return the panels. Each has the `repeated` columns, and as many whole runs as fit.

    The first panel has the table's opening, and the last one its notes.
    """
    filled = [[*repeated, *runs[0]]]
    for run in runs[1:]:
        if fits(table.only([*filled[-1], *run]), format, columns):
            filled[-1] += run
        else:
            filled.append([*repeated, *run])
    if len(filled) == 1:
        return [table.only(filled[0])]
    panels = [
        replace(
            table.only(own),
            title=f"{table.title}, part {number} of {len(filled)}",
            opening=(),
            signatures=(),
            notes=(),
        )
        for number, own in enumerate(filled, 1)
    ]
    panels[0] = replace(panels[0], opening=table.opening)
    panels[-1] = replace(panels[-1], signatures=table.signatures, notes=table.notes)
    return panels
