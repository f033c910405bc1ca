"""A table of plain text, before it is written in any format."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from scoring.tables.text import width

Cell = tuple[int, int]  # its row and its column

NAME_COLUMN, SCORE_COLUMN = 1, 2  # in the table of a ranking
# A long table repeats its cells, so a writer keeps this many of those that it has escaped.
CELLS_REMEMBERED = 10_000
# A heading is broken into lines of this many characters, or of as many as its cells have.
_STACKED_HEADING = 6
_PIECE_OF_A_HEADING = re.compile(r"[^-_ ]{1,10}[-_ ]?|.")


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
    bold: frozenset[Cell] = frozenset()  # A terminal does without.
    small_print: Mapping[Cell, str] = field(default_factory=dict)  # under a cell, only in LaTeX
    dense: bool = False  # It has so many columns that LaTeX sets it smaller, across the page.
    stacks_headings: bool = False  # A terminal breaks them, as LaTeX does those of a dense table.
    # A table that is too long to be read twice names rows that have each column's widest cell.
    # It has no bold cell and no small print.
    widest_rows: Sequence[Sequence[str]] | None = None

    @property
    def rows_to_measure(self) -> Sequence[Sequence[str]]:
        """Return the rows that decide how wide the columns are."""
        return self.rows if self.widest_rows is None else self.widest_rows

    def stacked_heading(self, column: int) -> list[str]:
        """Return the lines of a heading that is broken so as not to widen its column."""
        longest = max([_STACKED_HEADING, *(len(row[column]) for row in self.rows_to_measure)])
        lines: list[str] = []
        for piece in _PIECE_OF_A_HEADING.findall(self.header[column]):
            if lines and len(lines[-1] + piece.rstrip()) <= longest:
                lines[-1] += piece
            else:
                lines.append(piece)
        return [line.rstrip() for line in lines]

    def header_rows(self) -> list[Sequence[str]]:
        """Return the lines of the header in a terminal. Each heading ends on the last."""
        if not self.stacks_headings:
            return [self.header]
        stacks = [self.stacked_heading(column) for column in range(len(self.header))]
        height = max(map(len, stacks))
        return list(zip(*([""] * (height - len(stack)) + stack for stack in stacks), strict=True))

    def with_column(self, heading: str, align: str, cells: Sequence[str]) -> "Table":
        """Return this table with one more column on its right."""
        rows = [[*row, cell] for row, cell in zip(self.rows, cells, strict=True)]
        return replace(self, header=[*self.header, heading], align=self.align + align, rows=rows)

    def only(self, columns: Sequence[int]) -> "Table":
        """Return this table with only these columns, in this order."""
        moved = {old: new for new, old in enumerate(columns)}
        return replace(
            self,
            header=[self.header[column] for column in columns],
            align="".join(self.align[column] for column in columns),
            rows=[[row[column] for column in columns] for row in self.rows],
            bold=frozenset((row, moved[old]) for row, old in self.bold if old in moved),
            small_print={
                (row, moved[old]): text
                for (row, old), text in self.small_print.items()
                if old in moved
            },
        )


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(width, column)) for column in zip(*rows, strict=True)]


def padded(rows: Iterable[Sequence[str]], align: str, widths: Sequence[int]) -> Iterator[list[str]]:
    def pad(cell: str, side: str, size: int) -> str:
        space = " " * (size - width(cell))
        return cell + space if side == "l" else space + cell

    return (list(map(pad, row, align, widths)) for row in rows)
