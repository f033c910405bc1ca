"""Cutting a table that is too wide into panels, each of which starts with the same columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from scoring.tables.table import Table


def split(
    table: Table,
    repeated: Sequence[int],
    runs: Sequence[Sequence[int]],
    fits: Callable[[Table], bool],
) -> list[Table]:
    """Return the panels. Each has the `repeated` columns, and as many whole runs as fit.

    The first panel has the table's opening, and the last one its notes.
    """
    filled = [[*repeated, *runs[0]]]
    for run in runs[1:]:
        if fits(table.only([*filled[-1], *run])):
            filled[-1] += run
        else:
            filled.append([*repeated, *run])
    if len(filled) == 1:
        return [table.only(filled[0])]
    panels = [
        replace(
            table.only(columns),
            title=f"{table.title}, part {number} of {len(filled)}",
            opening=(),
            signatures=(),
            notes=(),
        )
        for number, columns in enumerate(filled, 1)
    ]
    panels[0] = replace(panels[0], opening=table.opening)
    panels[-1] = replace(panels[-1], signatures=table.signatures, notes=table.notes)
    return panels
