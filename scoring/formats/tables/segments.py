"""Which rows of a table are segments. A test set and a corpus follow the same rule."""

from collections.abc import Mapping

from scoring.formats.common.model import RECORD_FORMATS
from scoring.formats.tables.choosing import Layout
from scoring.formats.tables.columns import Column
from scoring.formats.tables.reader import Cells, TableReader


def may_have_gaps(table: TableReader) -> bool:
    """Return whether some of a table's rows may be no segments.

    In a single column a blank row is an empty segment, as it is in plain text.
    """
    is_wide_grid = table.format not in RECORD_FORMATS and len(table.columns) > 1
    return is_wide_grid or table.format == "tmx"


def are_segments(table: TableReader, layout: Layout, cells: Mapping[Column, Cells]) -> list[bool]:
    """Return whether each row is a segment, given the cells of the layout's texts and labels.

    A row of cells is one unless it is blank. A TMX unit must have the source and some reference,
    if only as an empty <seg>, so that a source with blanks reads back whole.
    """
    if table.format == "tmx":
        sources = [layout.source] if layout.source else []
        needed = [
            _has_any([cells[one] for one in some]) for some in (sources, layout.sides) if some
        ]
        return list(map(all, zip(*needed, strict=True)))
    columns = [cells[column] for column in (*layout.texts, *layout.labels)]
    if all(columns[0]):  # This is nearly always so, and is much faster to see.
        return [True] * len(columns[0])
    return list(map(any, zip(*columns, strict=True)))


def _has_any(columns: list[Cells]) -> list[bool]:
    """Return whether each row has a cell in any of the columns, even an empty one."""
    return [row.count(None) < len(row) for row in zip(*columns, strict=True)]
