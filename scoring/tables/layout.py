"""Tables, written out in each format. Their text is escaped here and in `latex`."""

import csv
import io
import json
import textwrap
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from scoring.errors import InputError
from scoring.tables import latex
from scoring.tables.table import Table, padded
from scoring.tables.text import (
    as_markdown_code,
    as_markdown_paragraph,
    for_csv,
    for_markdown,
    printable,
    width,
)

_PROSE_WIDTH = 100


def write_tables(tables: Sequence[Table], format: str, columns: int) -> str:
    """Write the tables as text, Markdown or LaTeX. `columns` is the width of the terminal."""
    if format == "text":
        blocks = [_text_lines(table, columns) for table in tables]
    elif format == "markdown":
        blocks = [_markdown_lines(table) for table in tables]
    elif format == "latex":
        blocks = latex.blocks(tables)
    else:
        raise InputError(f"Unknown format {format!r}.")
    return "\n".join("".join(f"{line}\n" for line in lines) for lines in blocks)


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
    # Indenting would take Python's slow encoder: seconds, with the pairs of 300 systems.
    return json.dumps(value, allow_nan=False) + "\n"


def _wrapped(paragraph: str, columns: int) -> list[str]:
    longest = max(20, min(columns, _PROSE_WIDTH))
    return textwrap.wrap(printable(paragraph), longest, break_on_hyphens=False)


def _text_lines(table: Table, columns: int) -> list[str]:
    header_rows = table.header_rows()
    cells = [list(map(printable, row)) for row in (*header_rows, *table.rows)]
    joined = ["  ".join(row) for row in padded(cells, table.align)]
    header, rows = joined[: len(header_rows)], joined[len(header_rows) :]
    whole_width = width(header[0])
    lines = [printable(table.title), ""] if table.title else []
    for paragraph in table.opening:
        lines += [*_wrapped(paragraph, columns), ""]
    lines += [*(line.rstrip() for line in header), "━" * whole_width]
    for number, row in enumerate(rows):
        if number in table.rules:
            lines.append("─" * whole_width)
        lines.append(row.rstrip())
    if table.signatures:
        lines += ["", *map(printable, table.signatures)]
    for note in table.notes:
        lines += ["", *_wrapped(note, columns)]
    return lines


def _markdown_lines(table: Table) -> list[str]:
    cells = [list(map(for_markdown, row)) for row in table.rows]
    for row, column in table.bold:
        cells[row][column] = f"**{cells[row][column].strip()}**"
    header, *rows = padded([list(map(for_markdown, table.header)), *cells], table.align)
    dashes = ["-" * max(1, width(cell) - 1) for cell in header]
    rule = [
        f":{run}" if side == "l" else f"{run}:"
        for run, side in zip(dashes, table.align, strict=True)
    ]
    lines = [f"**{for_markdown(table.title)}**", ""] if table.title else []
    for paragraph in table.opening:
        lines += [as_markdown_paragraph(paragraph), ""]
    lines += [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    notes = map(as_markdown_paragraph, table.notes)
    for paragraph in (*map(as_markdown_code, table.signatures), *notes):
        lines += ["", paragraph]
    return lines
