"""The rows of a drawn sample, as the blocks of its draw hold them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from leaderboard.models import Draw, DrawBlock, blocks
from scoring.testsets import Rows

_SIDE = "side "


def to_blocks(draw: Draw, rows: Rows) -> list[DrawBlock]:
    """Return the blocks that hold the rows, which are not saved yet."""
    columns: dict[str, Sequence[Any]] = {
        "line": rows.lines,
        "document": rows.documents or [],
        "domain": rows.domains or [],
    }
    for number, side in enumerate(rows.sides):
        columns[f"{_SIDE}{number}"] = side
    new_blocks = list(DrawBlock.cut(columns))
    for block in new_blocks:
        block.draw = draw
    return new_blocks


def read(draw_id: int) -> Rows | None:
    """Return all of the draw's rows, or None if they are not drawn."""
    columns = blocks.read_columns(DrawBlock.objects.filter(draw=draw_id))
    if not columns:
        return None
    return Rows(columns["line"], _sides(columns), columns.get("document"), columns.get("domain"))


def read_all(draw_ids: Sequence[int]) -> list[Rows]:
    """Return the rows of each of the draws that has any."""
    return [rows for rows in map(read, draw_ids) if rows]


def rows_at(draw: Draw, positions: Collection[int]) -> dict[int, list[str]]:
    """Return the sides of a few rows, by their line in the corpus, without reading the others."""
    rows = blocks.read_rows(draw.blocks.all(), positions)
    return {row["line"]: _sides(row) for row in rows.values()}


def _sides(by_column: Mapping[str, Any]) -> list[Any]:
    count = sum(column.startswith(_SIDE) for column in by_column)
    return [by_column[f"{_SIDE}{number}"] for number in range(count)]
