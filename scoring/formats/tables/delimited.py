"""The reader of TSV and CSV files."""

import csv
from collections.abc import Iterator

from scoring.errors import InputError
from scoring.formats.common.model import Selection
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables import dialects
from scoring.formats.tables.grid import GridReader, GridRows

_BATCH_CHARS = 1 << 18
_DELIMITER_NAMES = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}


class DelimitedReader(GridReader):
    def __init__(self, content: Content, format: str, selection: Selection) -> None:
        self.format = format
        # This limit is the whole process's. Ours, on a row, is held while lines are fed in.
        csv.field_size_limit(2**31 - 1)
        self._delimiter = "\t" if format == "tsv" else dialects.csv_delimiter(content)
        self.advice_on_width = (
            f"A cell that holds a {_DELIMITER_NAMES[self._delimiter]} or a line break must be in "
            "quotation marks. If this is plain text, give it the suffix .txt."
        )
        stated = True if format == "csv" else selection.quoted
        quoting = dialects.tsv_quoting(content) if stated is None else dialects.Quoting(stated)
        self.quoted = quoting.is_quoted
        super().__init__(content, selection)
        if not quoting.is_sure:
            self.warnings.append(
                f"{content.label}: quotation marks around whole cells are taken for a "
                "spreadsheet's, and removed. To keep them, use --no-quoted."
            )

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
