"""Whether the quotation marks of a TSV file enclose cells, or belong to the text.

A spreadsheet quotes a cell that holds a tab, a line break or a quotation mark, and doubles the
marks inside. A corpus quotes nothing, so a quotation may open in one row and close in a later one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from scoring.formats.streams.content import Content
from scoring.formats.tables.grids.dialects import usual_width

_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"]++|"")*+)"(?![^\t])')
_LETTER = re.compile(r"[^\W\d]")
_LEAST_CHARS_SEARCHED = 200_000


@dataclass(frozen=True)
class Quoting:
    is_quoted: bool
    # Only commas speak for it: spreadsheets also quote each cell that has one.
    is_by_commas: bool = False
    # These lines are one row if cells are quoted, and several if not. Nothing tells which.
    unclear_lines: range | None = None


@dataclass
class _Signs:
    """What the rows so far have shown."""

    shows_quoted: bool = False
    shows_bare: bool = False
    has_quoted_cell: bool = False
    has_bare_words: bool = False
    only_commas_are_quoted: bool = True
    unclear_lines: range | None = None

    def add(self, line: int, row: str, width: int) -> None:
        """Take note of a row's text, which starts on `line`, in a table of `width` columns."""
        cells = _QUOTED_CELL.findall(row)
        rest = _QUOTED_CELL.sub("\0", row)  # A NUL stands in for each cell, as no text holds one.
        self.has_bare_words = self.has_bare_words or bool(_LETTER.search(rest))
        if "," in rest or not all("," in cell for cell in cells):
            self.only_commas_are_quoted = False
        has_breaks = any("\t" in cell or "\n" in cell for cell in cells)
        may_be_bare = has_breaks and could_be_rows(row, width)
        may_be_quoted = rest.rstrip().count("\t") < width <= rest.count("\t") + 1
        if '"' in rest or (may_be_bare and not may_be_quoted):
            self.shows_bare = True
        elif may_be_bare and "\n" in row and not (width == 1 and '""' in "".join(cells)):
            self.unclear_lines = self.unclear_lines or range(line, line + row.count("\n") + 1)
        elif cells:
            self.has_quoted_cell = True
            self.shows_quoted |= has_breaks or any('""' in cell for cell in cells)

    def quoting(self, width: int) -> Quoting:
        quotes_every_text = self.has_quoted_cell and not self.has_bare_words
        if self.shows_bare or self.shows_quoted or quotes_every_text:
            return Quoting(is_quoted=not self.shows_bare)
        if self.unclear_lines:
            # In a single column, every quoted cell with a line break could be several rows.
            return Quoting(is_quoted=width == 1, unclear_lines=self.unclear_lines)
        is_by_commas = self.has_quoted_cell and self.only_commas_are_quoted
        return Quoting(is_quoted=is_by_commas, is_by_commas=is_by_commas)


def tsv_quoting(content: Content) -> Quoting:
    """Return how a TSV file is quoted. It is read for as long as that stays in doubt."""
    width = usual_width(content, "\t")
    signs, searched = _Signs(), 0
    for line, row in _rows_from_first_mark(content):
        signs.add(line, row, width)
        if signs.shows_bare:
            break
        searched += len(row) + 1
        if searched > _LEAST_CHARS_SEARCHED and signs.has_quoted_cell:
            found = signs.quoting(width)
            if not found.is_by_commas and not found.unclear_lines:
                break
    return signs.quoting(width)


def could_be_rows(text: str, width: int) -> bool:
    """Return whether most lines of the text have a cell for each of `width` columns."""
    lines = [line for line in text.split("\n") if line.strip()]
    return sum(line.count("\t") + 1 >= width for line in lines) > len(lines) / 2


def _rows_from_first_mark(content: Content) -> Iterator[tuple[int, str]]:
    """Yield the first line and the text of each row, as they would be if cells were quoted.

    The rows start with the first batch of lines that holds a quotation mark.
    """
    batches = content.raw_lines(any_end=True)
    first_line = 1
    for batch in batches:
        if '"' in "".join(batch):
            break
        first_line += len(batch)
    else:
        return
    lines: list[str] = []
    marks = size = 0
    for line in chain(batch, chain.from_iterable(batches)):
        lines.append(line)
        marks += line.count('"')
        size += len(line) + 1
        if marks % 2 == 0 or size > content.longest_record:
            yield first_line, "\n".join(lines)
            first_line += len(lines)
            lines, marks, size = [], 0, 0
    if lines:
        yield first_line, "\n".join(lines)
