"""One table, written out in each format. All escaping happens here."""

import csv
import io
import json
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring.errors import InputError
from scoring.tables.text import (
    as_markdown_code,
    as_markdown_paragraph,
    for_csv,
    for_latex,
    for_markdown,
    printable,
    width,
)

_PROSE_WIDTH = 100


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    align: str  # "l" or "r" for each column
    rows: Sequence[Sequence[str]]
    rules: frozenset[int] = frozenset()  # the rows that have a line above them
    signatures: Sequence[str] = ()
    notes: Sequence[str] = ()  # paragraphs
    opening: Sequence[str] = ()  # paragraphs between the title and the table
    bold: frozenset[tuple[int, int]] = frozenset()  # cells by row and column; a terminal has none

    def with_column(self, heading: str, align: str, cells: Sequence[str]) -> "Table":
        """Return this table with one more column on its right."""
        rows = [[*row, cell] for row, cell in zip(self.rows, cells, strict=True)]
        return replace(self, header=[*self.header, heading], align=self.align + align, rows=rows)


def write_tables(tables: Sequence[Table], format: str, columns: int) -> str:
    """Write the tables as text, Markdown or LaTeX. `columns` is the width of the terminal."""
    if format == "text":
        blocks = [_text_lines(table, columns) for table in tables]
    elif format == "markdown":
        blocks = [_markdown_lines(table) for table in tables]
    elif format == "latex":
        blocks = [[r"% Needs \usepackage{booktabs}"], *(_latex_lines(table) for table in tables)]
    else:
        raise InputError(f"Unknown format {format!r}.")
    return "\n".join("".join(f"{line}\n" for line in lines) for lines in blocks)


def write_csv(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(for_csv, header))
    writer.writerows(
        [for_csv(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return stream.getvalue()


def write_json(value: Any) -> str:
    # Indenting would take Python's slow encoder: seconds, with the pairs of 300 systems.
    return json.dumps(value, allow_nan=False) + "\n"


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(width, column)) for column in zip(*rows, strict=True)]


def _pad(rows: Sequence[Sequence[str]], align: str) -> list[list[str]]:
    widths = column_widths(rows)

    def pad(cell: str, side: str, size: int) -> str:
        space = " " * (size - width(cell))
        return cell + space if side == "l" else space + cell

    return [list(map(pad, row, align, widths)) for row in rows]


def _marked_up_cells(table: Table, escape: Callable[[str], str], bold: str) -> list[list[str]]:
    """Return the header and the rows, escaped. `bold` is the markup, with {} for a cell's text."""
    rows = [list(map(escape, row)) for row in table.rows]
    for row, column in table.bold:
        rows[row][column] = bold.format(rows[row][column].strip())
    return [list(map(escape, table.header)), *rows]


def _wrapped(paragraph: str, columns: int) -> list[str]:
    longest = max(20, min(columns, _PROSE_WIDTH))
    return textwrap.wrap(printable(paragraph), longest, break_on_hyphens=False)


def _text_lines(table: Table, columns: int) -> list[str]:
    cells = [list(map(printable, row)) for row in (table.header, *table.rows)]
    header, *rows = ("  ".join(row) for row in _pad(cells, table.align))
    lines = [printable(table.title), ""] if table.title else []
    for paragraph in table.opening:
        lines += [*_wrapped(paragraph, columns), ""]
    lines += [header.rstrip(), "━" * width(header)]
    for number, row in enumerate(rows):
        if number in table.rules:
            lines.append("─" * width(header))
        lines.append(row.rstrip())
    if table.signatures:
        lines += ["", *map(printable, table.signatures)]
    for note in table.notes:
        lines += ["", *_wrapped(note, columns)]
    return lines


def _markdown_lines(table: Table) -> list[str]:
    cells = _marked_up_cells(table, for_markdown, "**{}**")
    header, *rows = _pad(cells, table.align)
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


def _latex_lines(table: Table) -> list[str]:
    cells = _marked_up_cells(table, for_latex, r"\textbf{{{}}}")
    header, *rows = (" & ".join(row) + r" \\" for row in _pad(cells, table.align))
    lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{table.align}}}"]
    lines += [r"\toprule", header, r"\midrule"]
    for number, row in enumerate(rows):
        if number in table.rules:
            lines.append(r"\midrule")
        lines.append(row)
    sentences = [f"{table.title or 'Scores'}.", *table.opening, *table.notes]
    caption = list(map(for_latex, sentences))
    for signature in table.signatures:
        breakable = for_latex(signature).replace(r"\textbar{}", r"|\allowbreak{}")
        caption.append(rf"\texttt{{{breakable}}}")
    return [
        *lines,
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{' '.join(caption)}}}",
        r"\end{table}",
    ]
