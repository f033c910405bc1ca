"""One table, written out in each format. All escaping happens here."""

import csv
import io
import json
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring.errors import InputError
from scoring.tables.text import (
    as_markdown_code,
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


def decimals(scores: Iterable[float]) -> int:
    """Return how many decimals to print: two on a scale of 100, and four on one from 0 to 1."""
    largest = max(map(abs, scores), default=0)
    return 4 if 0 < largest <= 1 else 2


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(width, column)) for column in zip(*rows, strict=True)]


def _pad(rows: Sequence[Sequence[str]], align: str) -> list[list[str]]:
    widths = column_widths(rows)

    def pad(cell: str, side: str, size: int) -> str:
        space = " " * (size - width(cell))
        return cell + space if side == "l" else space + cell

    return [list(map(pad, row, align, widths)) for row in rows]


def _text_lines(table: Table, columns: int) -> list[str]:
    cells = [list(map(printable, row)) for row in (table.header, *table.rows)]
    header, *rows = ("  ".join(row) for row in _pad(cells, table.align))
    lines = [printable(table.title), ""] if table.title else []
    lines += [header.rstrip(), "━" * width(header)]
    for number, row in enumerate(rows):
        if number in table.rules:
            lines.append("─" * width(header))
        lines.append(row.rstrip())
    if table.signatures:
        lines += ["", *map(printable, table.signatures)]
    for note in table.notes:
        lines += ["", *textwrap.wrap(printable(note), max(20, min(columns, _PROSE_WIDTH)))]
    return lines


def _markdown_lines(table: Table) -> list[str]:
    cells = [list(map(for_markdown, row)) for row in (table.header, *table.rows)]
    header, *rows = _pad(cells, table.align)
    dashes = ["-" * max(1, width(cell) - 1) for cell in header]
    rule = [
        f":{run}" if side == "l" else f"{run}:"
        for run, side in zip(dashes, table.align, strict=True)
    ]
    lines = [f"**{for_markdown(table.title)}**", ""] if table.title else []
    lines += [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    for paragraph in (*map(as_markdown_code, table.signatures), *map(for_markdown, table.notes)):
        lines += ["", paragraph]
    return lines


def _latex_lines(table: Table) -> list[str]:
    cells = [list(map(for_latex, row)) for row in (table.header, *table.rows)]
    header, *rows = (" & ".join(row) + r" \\" for row in _pad(cells, table.align))
    lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{table.align}}}"]
    lines += [r"\toprule", header, r"\midrule"]
    for number, row in enumerate(rows):
        if number in table.rules:
            lines.append(r"\midrule")
        lines.append(row)
    caption = [for_latex(f"{table.title or 'Scores'}."), *map(for_latex, table.notes)]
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
