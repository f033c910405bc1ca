"""What TSV, CSV, JSON Lines and TMX share: rows, from which columns are picked."""

from collections.abc import Iterator, Sequence
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.messages import listed
from scoring.formats.common.model import Selection
from scoring.formats.parsed import GivenAs
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.columns import Column, Layout, lay_out

MOST_COLUMNS = 1000
SAMPLE_ROWS = 200

Cells = list[str | None]
# The line that each row starts on, and the rows, indexed by `Column.at`.
Rows = tuple[Sequence[int], Sequence[Any]]


class Record(dict[str, str]):
    """A row by field name, with None for a field that it lacks."""

    def __missing__(self, key: str) -> None:
        return None


class TableReader:
    format: str
    columns: list[Column]
    header: bool | None = None
    quoted: bool | None = None

    def __init__(self, content: Content) -> None:
        self.content = content
        self.warnings: list[str] = []

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        raise NotImplementedError

    def suggest(self, role: GivenAs, selection: Selection) -> Layout:
        return lay_out(self.columns, role, selection, self.content.label)

    def layout(self, role: GivenAs, selection: Selection) -> Layout:
        """As suggested, where that is more than a guess."""
        layout, label = self.suggest(role, selection), self.content.label
        among = listed([column.title for column in layout.guessed_from], 10)
        if role is GivenAs.OUTPUT and among:
            raise InputError(
                f"{label}: the output could be in {among}. Name its column or field "
                "“hypothesis”, or, if this is plain text, give it the suffix .txt."
            )
        if among and not layout.is_pair:
            raise InputError(
                f"{label} has text in {among}. Choose the source and the references "
                "(--source-column, --reference-column)."
            )
        if not (layout.source if role.is_source else layout.sides):
            raise InputError(f"{label} holds no {'source' if role.is_source else 'references'}.")
        if among:
            first, second = (column.title for column in layout.guessed_from)
            self.warnings.append(
                f"{label}: {first} is taken as the source, and {second} as the reference. "
                "To choose, use --source-column and --reference-column."
            )
        return layout

    def cells(
        self, columns: Sequence[Column], progress: Progress | None = None
    ) -> Iterator[tuple[Sequence[int], list[Cells]]]:
        count = 0
        for lines, rows in self.rows(progress):
            count += len(rows)
            self.content.limit_segments(count)
            picked = [self._column(rows, column.at, lines) for column in columns]
            if rows:
                yield lines, picked

    def _column(self, rows: Sequence[Any], at: int | str, lines: Sequence[int]) -> Cells:
        cells: Cells = [(cell := row[at]) and cell.rstrip() for row in rows]
        if max(map(len, filter(None, cells)), default=0) > self.content.limits.segment_chars:
            for cell, line in zip(cells, lines, strict=True):
                self.content.limit_length(len(cell or ""), line)
        return cells

    def _name_fields(self, *, scan: bool) -> None:
        """Find the columns of records. With `scan`, also those that only later records have."""
        sample: list[Record] = []
        names: dict[str, None] = {}
        count = 0
        for lines, rows in self.rows():
            count += len(rows)
            self.content.limit_segments(count)
            sample += rows[: SAMPLE_ROWS - len(sample)]
            for line, row in zip(lines, rows, strict=True):
                names.update(row)
                if len(names) > MOST_COLUMNS:
                    raise too_wide(self.content, line)
            if not scan and count >= 10 * SAMPLE_ROWS:
                break
        if not names:
            raise InputError(f"{self.content.label} holds no text.")
        self.columns = [Column(n, n, n, [row[n] or "" for row in sample]) for n in names]


def too_wide(content: Content, line: int) -> InputError:
    return InputError(f"{content.at(line)}: more than {MOST_COLUMNS:,} columns or fields.")
