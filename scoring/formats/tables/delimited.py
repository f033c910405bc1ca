"""TSV and CSV."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from scoring.errors import InputError
from scoring.formats.common.messages import counted
from scoring.formats.common.model import Selection
from scoring.formats.streams.content import SEGMENTS_IN_A_RECORD, Content, Progress
from scoring.formats.tables import dialects
from scoring.formats.tables.columns import Column
from scoring.formats.tables.reader import MOST_COLUMNS, SAMPLE_ROWS, Rows, TableReader, too_wide

_TITLE_ROWS = 6
_BATCH_CHARS = 1 << 18


class Delimited(TableReader):
    def __init__(self, content: Content, format: str, selection: Selection) -> None:
        super().__init__(content)
        self.format = format
        # The limit is the process's. Ours, on a whole row, is held while lines are fed in.
        csv.field_size_limit(2**31 - 1)
        self._delimiter = "\t" if format == "tsv" else dialects.csv_delimiter(content)
        self.quoted = format == "csv" or selection.quoted
        if self.quoted is None:
            self.quoted, is_sure = dialects.tsv_quoting(content)
            if not is_sure:
                self.warnings.append(
                    f"{content.label}: quotation marks around whole cells are taken for a "
                    "spreadsheet's, and removed. To keep them, use --no-quoted."
                )
        rows = chain.from_iterable(zip(*batch, strict=True) for batch in self._split())
        sample: list[tuple[int, list[str]]] = []
        size = 0
        for line, row in islice(rows, 50 * SAMPLE_ROWS):
            if len(row) > MOST_COLUMNS:
                raise too_wide(content, line)
            if any(map(str.strip, row)) and (sample or not row[0].startswith("sep=")):
                sample.append((line, row))
                size += sum(map(len, row))
            if len(sample) > SAMPLE_ROWS or size > 40 * _BATCH_CHARS:
                break
        if not sample:
            raise InputError(f"{content.label} holds no text.")
        self._find_columns(sample, selection)

    def _find_columns(self, sample: list[tuple[int, list[str]]], selection: Selection) -> None:
        rows = [row for _, row in sample]
        top = _title_rows(rows) if selection.header is not False else 0
        first, below = rows[top], rows[top + 1 :]
        chosen = [selection.source, *selection.references, selection.document, selection.domain]
        self.header = selection.header
        if self.header is None:
            cells = {cell.strip().lower() for cell in first}
            is_named = any(key and not key.isdigit() and key.lower() in cells for key in chosen)
            self.header = is_named or dialects.is_header(first, below)
            if not self.header and dialects.may_be_header(first, below):
                self.warnings.append(
                    f"{self.content.at(sample[0][0])} is read as a segment. If it names the "
                    "columns, use --header."
                )
        self._names = first if self.header else None
        self._first_line = sample[top][0] + 1 if self.header else 1
        if not self.header and self._delimiter != "\t" and self.content.start.startswith("sep="):
            self._first_line = 2
        body = below if self.header else rows
        usual = Counter(map(len, body)).most_common(1)[0][0] if body else len(first)
        # Delimiters that only some rows end with make no column.
        self._width = max(_used(first), min(len(first), usual)) if self.header else usual
        self.columns = [
            Column(
                str(at + 1),
                " ".join(first[at].split()) if self.header else "",
                at,
                [row[at].strip() if at < len(row) else "" for row in body],
            )
            for at in range(self._width)
        ]

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        for lines, rows in self._split(progress):
            if lines[0] < self._first_line:
                skipped = sum(line < self._first_line for line in lines)
                lines, rows = lines[skipped:], rows[skipped:]
            if set(map(len, rows)) - {self._width}:
                rows = list(map(self._evened, rows, lines))
            if self._names and self._width > 1 and self._names in rows:
                line = lines[rows.index(self._names)]
                raise InputError(f"{self.content.at(line)}: the header is repeated. Remove it.")
            yield lines, rows

    def _evened(self, row: list[str], line: int) -> list[str]:
        used = _used(row)
        if not used:
            return [""] * self._width
        if used <= self._width <= len(row):
            return row
        name = {"\t": "tab", ",": "comma", ";": "semicolon"}.get(self._delimiter, "bar")
        raise InputError(
            f"{self.content.at(line)}: {counted(len(row), 'cell')}, where the table has "
            f"{counted(self._width, 'column')}. A cell that holds a {name} or a line break must "
            "be in quotation marks. If this is plain text, give it the suffix .txt."
        )

    def _split(
        self, progress: Progress | None = None
    ) -> Iterator[tuple[Sequence[int], list[list[str]]]]:
        if self.quoted:
            yield from self._split_quoted(progress)
            return
        done = 0
        for batch in self.content.raw_lines(progress):
            yield range(done + 1, done + len(batch) + 1), [line.split("\t") for line in batch]
            done += len(batch)

    def _split_quoted(
        self, progress: Progress | None
    ) -> Iterator[tuple[list[int], list[list[str]]]]:
        start, size, row_start = 1, 0, 0
        longest = SEGMENTS_IN_A_RECORD * self.content.limits.segment_chars

        def feed() -> Iterator[str]:
            nonlocal size
            for batch in self.content.raw_lines(progress, any_end=True):
                for line in batch:
                    size += len(line) + 1
                    if size - row_start > longest:
                        raise self.content.limits.refusal("segment_chars", self.content.at(start))
                    yield line.rstrip(" ") + "\n" if line.endswith('" ') else line + "\n"

        reader = csv.reader(feed(), delimiter=self._delimiter, skipinitialspace=True, strict=True)
        lines: list[int] = []
        rows: list[list[str]] = []
        try:
            for row in reader:
                lines.append(start)
                rows.append(row)
                if size > _BATCH_CHARS:
                    yield lines, rows
                    lines, rows, size = [], [], 0
                start, row_start = reader.line_num + 1, size
        except csv.Error:
            advice = " If the cells are not quoted, use --no-quoted." * (self.format == "tsv")
            raise InputError(
                f"{self.content.at(start)}: a cell opens with a quotation mark, and does not end "
                f'with one. Inside a quoted cell, write " as "".{advice}'
            ) from None
        if rows:
            yield lines, rows


def _used(row: list[str]) -> int:
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def _title_rows(rows: list[list[str]]) -> int:
    """How many rows of one cell stand above a header of several."""
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        if sum(bool(cell.strip()) for cell in row) > 1 and not rows[at][0].startswith("#"):
            return at if dialects.is_header(row, rows[at + 1 :]) else 0
    return 0
