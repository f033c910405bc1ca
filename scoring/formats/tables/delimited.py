"""The reader of TSV and CSV files."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from scoring.errors import InputError
from scoring.formats.common.messages import counted
from scoring.formats.common.model import Selection
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables import dialects
from scoring.formats.tables.columns import Column
from scoring.formats.tables.reader import MOST_COLUMNS, SAMPLE_ROWS, Rows, TableReader, too_wide

_ROWS_SEARCHED_FOR_A_HEADER = 6
_BATCH_CHARS = 1 << 18
_MOST_SAMPLE_CHARS = 40 * _BATCH_CHARS
_MOST_ROWS_SEARCHED_FOR_A_SAMPLE = 50 * SAMPLE_ROWS
_DELIMITER_NAMES = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}

# These are the line that each row starts on, and the cells of each row.
_SplitRows = tuple[Sequence[int], list[list[str]]]


class DelimitedReader(TableReader):
    def __init__(self, content: Content, format: str, selection: Selection) -> None:
        super().__init__(content)
        self.format = format
        # This limit is the whole process's. Ours, on a row, is held while lines are fed in.
        csv.field_size_limit(2**31 - 1)
        self._delimiter = "\t" if format == "tsv" else dialects.csv_delimiter(content)
        self.quoted = self._is_quoted(selection)
        lines, rows = self._sample()
        titles = 0 if selection.header is False else _count_title_rows(rows)
        first, below = rows[titles], rows[titles + 1 :]
        self.header = self._has_header(first, below, selection, lines[0])
        if self.header:
            self._header_row: list[str] | None = first
            self._first_line = lines[titles] + 1
            self.columns = _columns(first, below)
        else:
            states_delimiter = self._delimiter != "\t" and content.start.startswith("sep=")
            self._header_row = None
            self._first_line = 2 if states_delimiter else 1
            self.columns = _columns(None, rows)

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        width = len(self.columns)
        for lines, rows in self._split(progress):
            if lines[0] < self._first_line:
                skipped = sum(line < self._first_line for line in lines)
                lines, rows = lines[skipped:], rows[skipped:]
            if set(map(len, rows)) - {width}:
                rows = list(map(self._checked_width, rows, lines))
            if self._header_row and width > 1 and self._header_row in rows:
                line = lines[rows.index(self._header_row)]
                raise InputError(f"{self.content.at(line)}: the header is repeated. Remove it.")
            yield lines, rows

    def _is_quoted(self, selection: Selection) -> bool:
        if self.format == "csv":
            return True
        if selection.quoted is not None:
            return selection.quoted
        quoting = dialects.tsv_quoting(self.content)
        if not quoting.is_sure:
            self.warnings.append(
                f"{self.content.label}: quotation marks around whole cells are taken for a "
                "spreadsheet's, and removed. To keep them, use --no-quoted."
            )
        return quoting.is_quoted

    def _sample(self) -> _SplitRows:
        """Return the first rows that hold text, without a first line such as "sep=;"."""
        numbered_rows = chain.from_iterable(zip(*batch, strict=True) for batch in self._split())
        lines: list[int] = []
        rows: list[list[str]] = []
        size = 0
        for line, row in islice(numbered_rows, _MOST_ROWS_SEARCHED_FOR_A_SAMPLE):
            if len(row) > MOST_COLUMNS:
                raise too_wide(self.content, line)
            if not _used_width(row) or (not rows and row[0].startswith("sep=")):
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
        chosen_names = {key.lower() for key in keys if key and not key.isdigit()}
        holds_chosen_name = any(cell.strip().lower() in chosen_names for cell in first)
        if holds_chosen_name or dialects.is_header(first, below):
            return True
        if dialects.may_be_header(first, below):
            self.warnings.append(
                f"{self.content.at(line)} is read as a segment. If it names the columns, use "
                "--header."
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
            f"{counted(width, 'column')}. A cell that holds a {_DELIMITER_NAMES[self._delimiter]} "
            "or a line break must be in quotation marks. If this is plain text, give it the "
            "suffix .txt."
        )

    def _split(self, progress: Progress | None = None) -> Iterator[_SplitRows]:
        return self._split_quoted(progress) if self.quoted else self._split_at_tabs(progress)

    def _split_at_tabs(self, progress: Progress | None) -> Iterator[_SplitRows]:
        first_line = 1
        for batch in self.content.raw_lines(progress):
            yield range(first_line, first_line + len(batch)), [line.split("\t") for line in batch]
            first_line += len(batch)

    def _split_quoted(self, progress: Progress | None) -> Iterator[_SplitRows]:
        content, longest_row = self.content, self.content.longest_record
        row_line = 1  # The row that is being read starts on this line.
        batch_chars = chars_before_row = 0

        def feed_lines() -> Iterator[str]:
            nonlocal batch_chars
            for batch in content.raw_lines(progress, any_end=True):
                for line in batch:
                    batch_chars += len(line) + 1
                    if batch_chars - chars_before_row > longest_row:
                        raise content.limits.refusal("segment_chars", content.at(row_line))
                    # The csv module would refuse a space after the last quoted cell.
                    yield (line.rstrip(" ") if line.endswith('" ') else line) + "\n"

        reader = csv.reader(
            feed_lines(), delimiter=self._delimiter, skipinitialspace=True, strict=True
        )
        lines: list[int] = []
        rows: list[list[str]] = []
        try:
            for row in reader:
                lines.append(row_line)
                rows.append(row)
                if batch_chars > _BATCH_CHARS:
                    yield lines, rows
                    lines, rows, batch_chars = [], [], 0
                row_line = reader.line_num + 1
                chars_before_row = batch_chars
        except csv.Error:
            raise self._open_quotation(row_line) from None
        if rows:
            yield lines, rows

    def _open_quotation(self, line: int) -> InputError:
        message = (
            f"{self.content.at(line)}: a cell opens with a quotation mark, and does not end "
            'with one. Inside a quoted cell, write " as "".'
        )
        if self.format == "tsv":
            message += " If the cells are not quoted, use --no-quoted."
        return InputError(message)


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
            return at if dialects.is_header(row, rows[at + 1 :]) else 0
    return 0
