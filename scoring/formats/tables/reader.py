"""What all tables share: rows, from which columns are picked."""

from collections.abc import Iterator, Sequence
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.model import Selection, TestSetText
from scoring.formats.parsed import GivenAs
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.choosing import Layout, lay_out
from scoring.formats.tables.columns import Column
from scoring.formats.tables.lists import joined, with_lists

MOST_COLUMNS = 1000
SAMPLE_ROWS = 200
# In a corpus, only about this many records are searched for the names of fields.
_STREAMED_RECORDS_SEARCHED = 10 * SAMPLE_ROWS

# These are the values of one column. None stands for a record that lacks the field.
Cells = list[str | None]
# These are the line that each row starts on, and the rows, which `Column.at` indexes.
Rows = tuple[Sequence[int], Sequence[Any]]


class Record(dict[str, str]):
    """A row by field name, with None for a field that it lacks."""

    def __missing__(self, key: str) -> None:
        return None


class TableReader:
    """Reads a file as rows. A subclass for each format finds `columns` and yields `rows`."""

    format: str
    columns: list[Column]
    # These two are None where the format has no header, or no quoting.
    header: bool | None = None
    quoted: bool | None = None

    def __init__(self, content: Content) -> None:
        self.content = content
        self.warnings: list[str] = []
        self._of_this_header: list[str] = []  # These warnings lapse if the header changes.

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        """Yield all the rows below any header, in batches."""
        raise NotImplementedError

    def alternatives(self, first_text: str) -> Iterator[tuple["TableReader", str]]:
        """Yield each reading that has other rows and is possible too, with words for its choice.

        The number of segments decides among them. `first_text` is that of the test set.
        """
        return iter(())

    def suggest(
        self, role: GivenAs, selection: Selection, test_set: TestSetText | None = None
    ) -> Layout:
        """Return the likeliest layout, even if another fits as well."""
        return lay_out(self.columns, role, selection, self.content.label, test_set)

    def layout(
        self, role: GivenAs, selection: Selection, test_set: TestSetText | None = None
    ) -> Layout:
        """Return the layout to read by, or refuse the file if another fits as well."""
        layout = self.suggest(role, selection, test_set)
        if layout.doubt and selection.is_settled:
            self.warnings.append(layout.doubt.doubt)
        elif layout.doubt:
            raise layout.doubt
        if role.is_source and not layout.source:
            raise InputError(f"{self.content.label} holds no source.")
        if not role.is_source and not layout.sides:
            raise InputError(f"{self.content.label} holds no references.")
        self._warn_under_this_header(*layout.warnings)
        return layout

    def _warn_under_this_header(self, *warnings: str) -> None:
        self.warnings += warnings
        self._of_this_header += warnings

    def cells(
        self, columns: Sequence[Column], progress: Progress | None = None
    ) -> Iterator[tuple[Sequence[int], list[Cells]]]:
        """Yield batches of the lines that rows start on, and the cells of each given column."""
        count = 0
        for lines, rows in self.rows(progress):
            count += len(rows)
            self.content.limit_segments(count)
            if rows:
                yield lines, [self._cells_of(column, rows, lines) for column in columns]

    def all_texts(self) -> Iterator[list[str]]:
        """Yield batches of the cells of every column, without the empty ones."""
        for _lines, columns in self.cells(self.columns):
            yield [cell for column in columns for cell in column if cell]

    def _cells_of(self, column: Column, rows: Sequence[Any], lines: Sequence[int]) -> Cells:
        at = column.at
        if column.items:
            rows = [{at: joined(row, at, column.items)} for row in rows]
        cells: Cells = [None if (cell := row[at]) is None else cell.rstrip() for row in rows]
        longest = max(map(len, filter(None, cells)), default=0)
        if longest > self.content.limits.segment_chars:
            for cell, line in zip(cells, lines, strict=True):
                self.content.limit_length(len(cell or ""), line)
        return cells

    def _columns_of_records(self) -> list[Column]:
        """Return a column for each field of a file whose rows are `Record`s.

        A field may first occur in a late record, so all are searched, unless this is a corpus.
        """
        sample: list[Record] = []
        names: dict[str, object] = {}  # Only the keys matter, in the order of their first use.
        count = 0
        for lines, records in self.rows():
            count += len(records)
            self.content.limit_segments(count)
            sample += records[: SAMPLE_ROWS - len(sample)]
            for line, record in zip(lines, records, strict=True):
                names.update(record)
                if len(names) > MOST_COLUMNS:
                    raise too_wide(self.content, line)
            if self.content.streamed and count >= _STREAMED_RECORDS_SEARCHED:
                break
        if not names:
            raise InputError(f"{self.content.label} holds no text.")
        columns = [
            Column(key=name, name=name, at=name, sample=[record[name] or "" for record in sample])
            for name in names
        ]
        return with_lists(columns, sample)


def too_wide(content: Content, line: int) -> InputError:
    return InputError(f"{content.at(line)}: more than {MOST_COLUMNS:,} columns or fields.")
