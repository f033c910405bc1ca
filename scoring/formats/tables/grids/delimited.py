"""The reader of TSV and CSV files."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from scoring.errors import InputError
from scoring.formats.common.model import Selection, TestSetText, UnclearColumnsError
from scoring.formats.parsed import GivenAs
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.choosing import Layout
from scoring.formats.tables.grids import dialects
from scoring.formats.tables.grids.quoting import Quoting, could_be_rows, tsv_quoting
from scoring.formats.tables.grids.reader import GridReader, GridRows
from scoring.formats.tables.reader import TableReader

_BATCH_CHARS = 1 << 18
_DELIMITER_NAMES = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}


class DelimitedReader(GridReader):
    def __init__(
        self, content: Content, format: str, selection: Selection, delimiter: str | None = None
    ) -> None:
        self.format = format
        # This limit is the whole process's. Ours, on a row, is held while lines are fed in.
        csv.field_size_limit(2**31 - 1)
        self._delimiter = "\t" if format == "tsv" else delimiter or dialects.csv_delimiter(content)
        self.advice_on_width = (
            f"A cell that holds a {_DELIMITER_NAMES[self._delimiter]} or a line break must be in "
            "quotation marks. If this is plain text, give it the suffix .txt."
        )
        stated = True if format == "csv" else selection.quoted
        self._quoting = tsv_quoting(content) if stated is None else Quoting(stated)
        # While it is unclear, rows are kept apart, and a preview suggests neither reading.
        is_unclear = self._quoting.unclear_lines and not self._quoting.is_quoted
        self.quoted = None if is_unclear else self._quoting.is_quoted
        self._warns_of_joined_lines = stated is None
        super().__init__(content, selection)
        if self._quoting.is_by_commas:
            self.warnings.append(
                f"{content.label}: quotation marks around whole cells are taken for a "
                "spreadsheet's, and removed. To keep them, use --no-quoted."
            )

    def layout(
        self, role: GivenAs, selection: Selection, test_set: TestSetText | None = None
    ) -> Layout:
        """Refuse a quotation that may span rows, unless the test set's size will tell."""
        lines = self._quoting.unclear_lines
        if lines and role is not GivenAs.OUTPUT:
            if not self.quoted:
                raise UnclearColumnsError(
                    f"{self._span(lines)} These may be separate rows whose text has quotation "
                    "marks, or one row with a quoted cell.",
                    "Use --no-quoted for separate rows, or --quoted for one.",
                )
            self._warn_of_joined_lines(lines)
        return super().layout(role, selection, test_set)

    def alternatives(self, first_text: str) -> Iterator[tuple[TableReader, str]]:
        yield from super().alternatives(first_text)
        if lines := self._quoting.unclear_lines:
            selection = replace(self._selection, quoted=not self.quoted)
            other = DelimitedReader(self.content, self.format, selection)
            what = "one row with a quoted cell" if other.quoted else "separate rows"
            choice = f"lines {lines[0]} to {lines[-1]}: {what}"
            yield other, choice
            for reader, header_choice in other.alternatives(first_text):
                yield reader, f"{header_choice}; {choice}"

    def grid(self, progress: Progress | None = None) -> Iterator[GridRows]:
        batches = self._split_quoted(progress) if self.quoted else self._split_at_tabs(progress)
        if dialects.stated_delimiter(self.content):
            lines, rows = next(batches)
            yield lines[1:], rows[1:]
        yield from batches

    def _split_at_tabs(self, progress: Progress | None) -> Iterator[GridRows]:
        first_line = 1
        for batch in self.content.raw_lines(progress):
            yield range(first_line, first_line + len(batch)), [line.split("\t") for line in batch]
            first_line += len(batch)

    def _split_quoted(self, progress: Progress | None) -> Iterator[GridRows]:
        content, longest_row = self.content, self.content.longest_record
        row_line = 1  # The row that is being read starts on this line.
        batch_chars = chars_before_row = 0

        def feed_lines() -> Iterator[str]:
            """Yield each line, and hold back its end until it proves to be inside a cell.

            The csv module would refuse a space after a row's last quoted cell.
            """
            nonlocal batch_chars
            held_back = ""
            all_lines = chain.from_iterable(content.raw_lines(progress, any_end=True))
            for number, line in enumerate(all_lines, 1):
                batch_chars += len(line) + 1
                if batch_chars - chars_before_row > longest_row:
                    raise content.limits.refusal("segment_chars", content.at(row_line))
                text = line.rstrip(" ")
                yield text if number == row_line else f"{held_back}\n{text}"
                held_back = line[len(text) :]

        # People type a space after a comma, but a space after a tab belongs to the text.
        reader = csv.reader(
            feed_lines(),
            delimiter=self._delimiter,
            skipinitialspace=self.format == "csv",
            strict=True,
        )
        lines: list[int] = []
        rows: list[list[str]] = []
        try:
            for row in reader:
                lines.append(row_line)
                rows.append(row)
                if reader.line_num > row_line and self._may_join_rows(row):
                    self._warn_of_joined_lines(range(row_line, reader.line_num + 1))
                if batch_chars > _BATCH_CHARS:
                    yield lines, rows
                    lines, rows, batch_chars = [], [], 0
                row_line = reader.line_num + 1
                chars_before_row = batch_chars
        except csv.Error:
            raise self._open_quotation(row_line) from None
        if rows:
            yield lines, rows

    def _may_join_rows(self, row: list[str]) -> bool:
        """Return whether a row of several lines could be several rows, in a file seen as quoted."""
        is_watched = self._warns_of_joined_lines and len(row) > 1
        return is_watched and could_be_rows("\t".join(row), len(row))

    def _warn_of_joined_lines(self, lines: range) -> None:
        self._warns_of_joined_lines = False  # The first place is enough.
        self.warnings.append(
            f"{self._span(lines)} They are read as one row with a quoted cell. If they are "
            "separate rows, use --no-quoted, or give an output as plain text."
        )

    def _span(self, lines: range) -> str:
        return (
            f"{self.content.label}, lines {lines[0]} to {lines[-1]}: a quotation opens in the "
            "first of these lines and closes in the last."
        )

    def _open_quotation(self, line: int) -> InputError:
        message = (
            f"{self.content.at(line)}: a cell opens with a quotation mark, and does not end "
            'with one. Inside a quoted cell, write " as "".'
        )
        if self.format == "tsv":
            message += " If the cells are not quoted, use --no-quoted."
        return InputError(message)
