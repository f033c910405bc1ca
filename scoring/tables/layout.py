"""Tables, written out in each format. Their text is escaped here and in `latex`."""

import csv
import io
import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from scoring.errors import InputError
from scoring.tables import latex
from scoring.tables.table import CELLS_REMEMBERED, Table, column_widths, padded
from scoring.tables.text import (
    as_markdown_code,
    as_markdown_paragraph,
    for_csv,
    for_markdown,
    printable,
    width,
)

_PROSE_WIDTH = 100
_LINES_IN_A_PIECE = 500


def write_tables(tables: Sequence[Table], format: str, columns: int) -> str:
    """Write the tables as text, Markdown or LaTeX. `columns` is the width of the terminal."""
    return "".join(table_pieces(tables, format, columns))


def table_pieces(tables: Sequence[Table], format: str, columns: int) -> Iterator[str]:
    """Yield what `write_tables` returns, some lines at a time."""
    blocks: Iterable[Iterable[str]]
    if format == "text":
        blocks = (_text_lines(table, columns) for table in tables)
    elif format == "markdown":
        blocks = map(_markdown_lines, tables)
    elif format == "latex":
        blocks = latex.blocks(tables)
    else:
        raise InputError(f"Unknown format {format!r}.")
    for number, block in enumerate(blocks):
        lines = chain([""], block) if number else iter(block)
        while some := list(islice(lines, _LINES_IN_A_PIECE)):
            yield "\n".join(some) + "\n"


def write_csv(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    return csv_lines(chain([header], rows))


def csv_lines(rows: Iterable[Sequence[str | float]]) -> str:
    """Return rows of CSV in which no text would run as a formula."""
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(
        [for_csv(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return stream.getvalue()


def write_json(value: Any) -> str:
    return json.dumps(value, allow_nan=False) + "\n"


def _wrapped(paragraph: str, columns: int) -> list[str]:
    longest = max(20, min(columns, _PROSE_WIDTH))
    return textwrap.wrap(printable(paragraph), longest, break_on_hyphens=False)


def _text_lines(table: Table, columns: int) -> Iterator[str]:
    def escaped(rows: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        return (list(map(printable, row)) for row in rows)

    headings = list(escaped(table.header_rows()))
    widths = column_widths([*headings, *escaped(table.rows_to_measure)])
    header = ["  ".join(row) for row in padded(headings, table.align, widths)]
    whole_width = width(header[0])
    if table.title:
        yield from (printable(table.title), "")
    for paragraph in table.opening:
        yield from (*_wrapped(paragraph, columns), "")
    yield from (*(line.rstrip() for line in header), "━" * whole_width)
    for number, row in enumerate(padded(escaped(table.rows), table.align, widths)):
        if number in table.rules:
            yield "─" * whole_width
        yield "  ".join(row).rstrip()
    if table.signatures:
        yield from ("", *map(printable, table.signatures))
    for note in table.notes:
        yield from ("", *_wrapped(note, columns))


def _markdown_lines(table: Table) -> Iterator[str]:
    headings = list(map(for_markdown, table.header))
    widths = column_widths([headings, *_markdown_cells(table, table.rows_to_measure)])
    [header] = padded([headings], table.align, widths)
    dashes = ["-" * max(1, size - 1) for size in widths]
    rule = [
        f":{run}" if side == "l" else f"{run}:"
        for run, side in zip(dashes, table.align, strict=True)
    ]
    if table.title:
        yield from (f"**{for_markdown(table.title)}**", "")
    for paragraph in table.opening:
        yield from (as_markdown_paragraph(paragraph), "")
    rows = padded(_markdown_cells(table, table.rows), table.align, widths)
    for row in chain([header, rule], rows):
        yield f"| {' | '.join(row)} |"
    notes = map(as_markdown_paragraph, table.notes)
    for paragraph in (*map(as_markdown_code, table.signatures), *notes):
        yield from ("", paragraph)


def _markdown_cells(table: Table, rows: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    escaped = lru_cache(CELLS_REMEMBERED)(for_markdown)
    bold_rows = {number for number, _ in table.bold}
    for number, row in enumerate(rows):
        cells = list(map(escaped, row))
        if number in bold_rows:
            cells = [
                f"**{cell.strip()}**" if (number, column) in table.bold else cell
                for column, cell in enumerate(cells)
            ]
        yield cells
