"""What TSV, CSV and sheets share: rows of cells, below any titles and a header."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import chain, islice
from typing import Self

from scoring.errors import InputError
from scoring.formats.common.messages import counted, listed
from scoring.formats.common.model import Selection
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.columns import (
    Column,
    is_audio_column,
    is_name_of_a_place,
    is_name_of_audio,
    language_of_name,
    meaning_of_name,
)
from scoring.formats.tables.reader import MOST_COLUMNS, SAMPLE_ROWS, Rows, TableReader, too_wide

_ROWS_SEARCHED_FOR_A_HEADER = 6
_MOST_SAMPLE_CHARS = 10 << 20
_MOST_ROWS_SEARCHED_FOR_A_SAMPLE = 50 * SAMPLE_ROWS
_LONGEST_COLUMN_NAME = 40
_MOST_WORDS_IN_A_NAME = 5
_SENTENCE_ENDS = (".", "!", "?", "。")

# These are the line that each row starts on, and the cells of each row.
GridRows = tuple[Sequence[int], list[list[str]]]


class GridReader(TableReader):
    """Finds the header and the columns of a grid of cells. A subclass only yields `grid`.

    `__init__` reads the first rows, so a subclass sets what `grid` needs before it calls that.
    """

    # This follows the refusal of a row with too many or too few cells.
    advice_on_width = ""

    def __init__(self, content: Content, selection: Selection) -> None:
        super().__init__(content)
        self._selection = selection
        self._sampled = lines, rows = self._sample()
        titles = 0 if selection.header is False else _count_title_rows(rows)
        has_header = self._has_header(rows[titles], rows[titles + 1 :], selection, lines[0])
        self._find_columns(titles if has_header else None)

    def grid(self, progress: Progress | None = None) -> Iterator[GridRows]:
        """Yield every row from the top, in batches. Each call starts again, and lines rise."""
        raise NotImplementedError

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        width = len(self.columns)
        for lines, rows in self.grid(progress):
            if lines and lines[0] < self._first_line:
                skipped = sum(line < self._first_line for line in lines)
                lines, rows = lines[skipped:], rows[skipped:]
            if set(map(len, rows)) - {width}:
                rows = list(map(self._checked_width, rows, lines))
            if self._header_row and width > 1 and self._header_row in rows:
                line = lines[rows.index(self._header_row)]
                raise InputError(f"{self.content.at(line)}: the header is repeated. Remove it.")
            yield lines, rows

    def alternatives(self, first_text: str) -> Iterator[tuple[TableReader, str]]:
        """Yield the table with its first row taken the other way, if that row could be either."""
        lines, (first, *below) = self._sampled
        if self._selection.header is not None or not below:
            return
        starts_with_few_words = bool(first_text) and _could_be_names([first_text])
        if self.header:
            if starts_with_few_words and _could_be_a_heading(first):
                yield self.with_header(False), f"line {lines[0]}: a segment"
            return
        # Where the test set starts with a few words, so must the segments of this file.
        has_next_first_segment = any(cell and _could_be_names([cell]) for cell in below[0][-1:])
        if _could_be_names(first) and (has_next_first_segment or not starts_with_few_words):
            names = listed([f"“{cell.strip()}”" for cell in first if cell.strip()])
            yield self.with_header(True), f"line {lines[0]}: a header ({names})"

    def with_header(self, has_header: bool) -> Self:
        """Return a reader of the same table, whose first row is a header or is none."""
        other = copy(self)
        other.warnings = [one for one in self.warnings if one not in self._of_this_header]
        other._of_this_header = []
        other._find_columns(0 if has_header else None)
        return other

    def _find_columns(self, header_at: int | None) -> None:
        """Set the columns, given which of the sampled rows is the header, if any is."""
        lines, rows = self._sampled
        self.header = header_at is not None
        self._header_row = None if header_at is None else rows[header_at]
        self._first_line = 1 if header_at is None else lines[header_at] + 1
        body = rows if header_at is None else rows[header_at + 1 :]
        self.columns = _columns(self._header_row, body)

    def _sample(self) -> GridRows:
        """Return the first rows that hold text."""
        numbered_rows = chain.from_iterable(zip(*batch, strict=True) for batch in self.grid())
        lines: list[int] = []
        rows: list[list[str]] = []
        size = 0
        for line, row in islice(numbered_rows, _MOST_ROWS_SEARCHED_FOR_A_SAMPLE):
            if len(row) > MOST_COLUMNS:
                raise too_wide(self.content, line)
            if not _used_width(row):
                continue
            lines.append(line)
            rows.append(row)
            size += sum(map(len, row))
            if len(rows) > SAMPLE_ROWS or size > _MOST_SAMPLE_CHARS:
                break
        if not rows:
            raise InputError(f"{self.content.label} holds no text.")
        return lines, rows

    def _has_header(
        self, first: list[str], below: list[list[str]], selection: Selection, line: int
    ) -> bool:
        if selection.header is not None:
            return selection.header
        keys = [selection.source, *selection.references, selection.document, selection.domain]
        keys += [selection.id, selection.output]
        chosen_names = {key.lower() for key in keys if key and not key.isdigit()}
        holds_chosen_name = any(cell.strip().lower() in chosen_names for cell in first)
        if holds_chosen_name or _is_header(first, below):
            return True
        if _may_be_header(first, below):
            self._warn_under_this_header(
                f"{self.content.at(line)} is read as a segment. If it names the columns, remove it "
                "or, in a test set, say so (--header)."
            )
        return False

    def _checked_width(self, row: list[str], line: int) -> list[str]:
        """Return a row with a cell for each column. It may be blank, or end in blank cells."""
        width, used = len(self.columns), _used_width(row)
        if not used:
            return [""] * width
        if used <= width and len(row) >= width:
            return row
        raise InputError(
            f"{self.content.at(line)}: {counted(len(row), 'cell')}, where the table has "
            f"{counted(width, 'column')}. {self.advice_on_width}".rstrip()
        )


def _columns(header: list[str] | None, body: list[list[str]]) -> list[Column]:
    """Return the columns of a table, given its header if it has one, and its first other rows."""
    if header is None:
        names = [""] * _usual_width(body)
    else:
        # Delimiters that only some rows end with make no column.
        width = max(_used_width(header), _usual_width(body or [header]))
        names = [" ".join(cell.split()) for cell in header[:width]]
    columns = []
    for at, name in enumerate(names):
        sample = [row[at].strip() if at < len(row) else "" for row in body]
        columns.append(Column(key=str(at + 1), name=name, at=at, sample=sample))
    return columns


def _usual_width(rows: list[list[str]]) -> int:
    [(width, _count)] = Counter(map(len, rows)).most_common(1)
    return width


def _used_width(row: list[str]) -> int:
    """Return the number of cells in a row, not counting the blank ones at its end."""
    return next((width for width in range(len(row), 0, -1) if row[width - 1].strip()), 0)


def _count_title_rows(rows: list[list[str]]) -> int:
    """Return how many rows of a single cell, or of a comment, stand above a header."""
    for at, row in enumerate(rows[:_ROWS_SEARCHED_FOR_A_HEADER]):
        has_several_cells = sum(bool(cell.strip()) for cell in row) > 1
        if has_several_cells and not row[0].startswith("#"):
            return at if _is_header(row, rows[at + 1 :]) else 0
    return 0


def _is_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Return whether a row clearly names the columns of the rows below it."""
    names = [cell.strip() for cell in row if cell.strip()]
    if not names:
        return False
    if any(len(name) > _LONGEST_COLUMN_NAME or name.endswith(_SENTENCE_ENDS) for name in names):
        return False
    known = sum(bool(meaning_of_name(name) or language_of_name(name)) for name in names)
    if known >= 2 or known == len(names):
        return True
    if known and all(re.fullmatch(r"[a-z][a-z0-9_]*", name) for name in names):
        return True
    # A data frame numbers its columns from 0 where they have no names.
    if len(names) > 1 and names == [str(number) for number in range(len(names))]:
        return True
    return _stands_above_numbers(row, below) or _stands_above_audio(row, below)


def _stands_above_audio(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Return whether a cell such as "audio" or "path" has the names of audio below it."""
    return any(
        is_audio_column(name, [cells[at] for cells in below if at < len(cells)])
        for at, name in enumerate(row)
        if is_name_of_audio(name) or is_name_of_a_place(name)
    )


def _stands_above_numbers(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Return whether the first cell has no digit, though all those below it are numbers."""
    first_cells = [cells[0].strip() for cells in below if cells and cells[0].strip()]
    is_numbered = len(row) > 1 and len(first_cells) > 1 and all(map(str.isdigit, first_cells))
    return is_numbered and not any(character.isdigit() for character in row[0])


def _could_be_names(row: Sequence[str]) -> bool:
    """Return whether each cell has a few words at most, and is neither a sentence nor a number."""
    if row == ["0"]:
        return True  # A data frame calls its only column so.
    return not any(
        len(cell.split()) > _MOST_WORDS_IN_A_NAME
        or cell.rstrip().endswith(_SENTENCE_ENDS)
        or cell.strip().isdigit()
        or (not cell.isascii() and len(cell) > _LONGEST_COLUMN_NAME)
        for cell in row
    )


def _could_be_a_heading(row: Sequence[str]) -> bool:
    """Return whether a header is an ordinary word that could head a text, as "Summary" is."""
    is_technical = meaning_of_name(row[0]) in ("source", "reference", "output")
    return len(row) == 1 and row[0].strip().istitle() and not is_technical


def _may_be_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Return whether a row has only a few words in each cell, above rows that are much longer."""
    if not below or not _could_be_names(row) or any(len(cell.split()) > 3 for cell in row):
        return False
    lengths = sorted(sum(map(len, cells)) for cells in below)
    median_length = lengths[len(lengths) // 2]
    return 1.5 * sum(map(len, row)) < median_length
