"""The file that says which document each segment is from: a table, whatever its suffix."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

from scoring.errors import InputError
from scoring.formats.common.messages import counted, shown, what_was_read
from scoring.formats.common.model import NO_SELECTION, Selection
from scoring.formats.detection import detect
from scoring.formats.parsed import GivenAs
from scoring.formats.reading import GivenFile
from scoring.formats.streams.content import Content
from scoring.formats.streams.side_by_side import Columns
from scoring.formats.tables.choosing.documents import Labels, choose_columns, kind_of_name
from scoring.formats.tables.grids.delimited import DelimitedReader
from scoring.formats.tables.grids.dialects import csv_delimiter, splits_evenly
from scoring.formats.tables.grids.reader import GridReader
from scoring.formats.tables.grids.segmentation import SegmentationReader, is_segmentation
from scoring.formats.tables.reader import TableReader

# The columns are told apart by about this many of their first cells.
_CELLS_SEARCHED = 100_000
_LINES_SEARCHED = 10


class DocumentsReader:
    """Reads the document id of each segment, and its domain if the file has domains."""

    def __init__(self, table: TableReader, selection: Selection) -> None:
        self.content, self.format = table.content, table.format
        self._table = table
        self.first_blank_line: int | None = None  # This is known once the file has been read.
        columns = _first_labels(table)
        found = choose_columns(columns, selection, self.content.label)
        chosen = {"document": found.document, "domain": found.domain}
        self._columns = {kind: labels.column for kind, labels in chosen.items() if labels}
        self.kinds = list(self._columns)
        self.choices = [
            f"{kind}s: {column.described}"
            for kind, column in self._columns.items()
            if len(columns) > 1 or column.name
        ]
        doubts = [found.warning, _doubt_of_whole_lines(table), _doubt_of_order(columns, table)]
        self.warnings = [] if selection.is_settled else list(filter(None, doubts))

    @property
    def reading(self) -> str:
        return what_was_read(self.content.label, self.choices)

    def columns(self) -> Iterator[Columns]:
        """Yield batches with a column for each of `kinds`. Blank rows are left out."""
        blank_line = None
        for lines, cells in self._table.cells(list(self._columns.values())):
            columns = [[cell.lstrip() if cell else "" for cell in column] for column in cells]
            if not all(columns[0]):
                for line, document, *domain in zip(lines, *columns, strict=True):
                    if document:
                        self.first_blank_line = blank_line
                    elif any(domain) or not isinstance(self._table, GridReader):
                        raise InputError(f"{self.content.at(line)}: there is no document id.")
                    else:
                        blank_line = blank_line or line
                columns = [list(compress(column, columns[0])) for column in columns]
            else:
                self.first_blank_line = blank_line
            if columns[0]:
                yield columns


@dataclass(frozen=True)
class DocumentLabels:
    """All that a documents file says."""

    documents: list[str]
    domains: list[str] | None
    reader: DocumentsReader

    def require_size(self, size: int, against: str) -> None:
        """Refuse the file unless it has a row for each of the `size` segments of `against`."""
        if len(self.documents) == size:
            return
        blank = self.reader.first_blank_line
        raise InputError(
            f"{self.reader.content.label} has {counted(len(self.documents), 'line')}, but "
            f"{against} has {size}. It must name the document of each segment."
            + (f" Blank lines, such as line {blank}, are not counted." if blank else "")
        )


def open_documents(content: Content, selection: Selection = NO_SELECTION) -> DocumentsReader:
    return DocumentsReader(_table_of(content, selection), selection)


def selection_for_documents(selection: Selection, first_format: str) -> Selection:
    """Return the columns chosen in a documents file. If the first file is a table, they are its."""
    if selection.is_settled:
        return Selection(is_settled=True)
    if first_format not in ("text", "xml", "sgml"):
        return NO_SELECTION
    return Selection(document=selection.document, domain=selection.domain)


def read_documents(
    content: Content, sizes: range, selection: Selection = NO_SELECTION
) -> DocumentLabels:
    """Read a whole documents file. `sizes` are the numbers of segments that it may be for.

    Where the first row could be a header or not, they decide.
    """
    table = _table_of(content, selection)
    if isinstance(table, GridReader) and not selection.is_settled:
        table = _fitted(table, sizes)
    return _all_labels(DocumentsReader(table, selection))


def _fitted(table: GridReader, sizes: range) -> GridReader:
    """Return the table with its first row taken the other way, if only that gives a due size."""
    if not _first_row_stands_alone(table):
        return table
    rows = sum(any(map(str.strip, row)) for _lines, batch in table.rows() for row in batch)
    if table.header:
        # A header such as doc_id is never an id, whatever the number of rows.
        is_plain_word = all(column.name.lower() in ("doc", "id") for column in table.columns)
        fits_otherwise = is_plain_word and rows + 1 in sizes
    else:
        has_digits = any(re.search(r"\d", name) for name in _first_row(table))
        is_data_frame = _first_row(table) == [str(at) for at in range(len(table.columns))]
        fits_otherwise = (is_data_frame or not has_digits) and rows - 1 in sizes
    return table.with_header(not table.header) if fits_otherwise and rows not in sizes else table


def _all_labels(reader: DocumentsReader) -> DocumentLabels:
    by_kind: dict[str, list[str]] = {kind: [] for kind in reader.kinds}
    for columns in reader.columns():
        for labels, more in zip(by_kind.values(), columns, strict=True):
            labels.extend(more)
    return DocumentLabels(by_kind["document"], by_kind.get("domain"), reader)


def _table_of(content: Content, selection: Selection) -> TableReader:
    """Return the file as a table. Its first row is a header only if it names what is looked for."""
    if not content.binary_format and not any(map(str.strip, content.text())):
        raise InputError(f"{content.at(1)}: there is no document id.")
    if selection.is_settled:
        return DelimitedReader(content, "tsv", Selection(header=False, quoted=False))
    if is_segmentation(content):
        return SegmentationReader(content)
    table = None
    if content.binary_format or re.match(r'\s*[{\[]\s*["{]', content.start):
        table = GivenFile(content, detect(content), GivenAs.SOURCE).table()
    if table is None:
        table = _delimited(content)
    if not isinstance(table, GridReader):
        return table
    table.advice_on_width = "Every line must hold a document id, in the same column."
    chosen = [key.lower() for key in (selection.document, selection.domain) if key]
    names = _first_row(table)
    holds_chosen_name = any(name.lower() in chosen and not name.isdigit() for name in names)
    has_header = (holds_chosen_name or _are_column_names(names)) and _first_row_stands_alone(table)
    return table if has_header == table.header else table.with_header(has_header)


def _delimited(content: Content) -> DelimitedReader:
    """Return a reader that splits at commas only where a header or the suffix says so."""
    lines = re.split(r"\s*[\r\n]", content.start.strip(), maxsplit=_LINES_SEARCHED)
    lines = lines[:_LINES_SEARCHED]
    if any("\t" in line for line in lines):
        return DelimitedReader(content, "tsv", NO_SELECTION)
    delimiter = csv_delimiter(content)
    rows = [[cell.strip(' "') for cell in line.split(delimiter)] for line in lines]
    has_header = any(len(row) > 1 and _are_column_names(row) for row in rows)
    has_quotes = any(line.startswith('"') for line in lines)
    is_named_csv = content.suffix == "csv" and (has_quotes or splits_evenly(content, delimiter))
    if has_header or is_named_csv:
        return DelimitedReader(content, "csv", NO_SELECTION)
    return DelimitedReader(content, "tsv", Selection(quoted=False))


def _are_column_names(row: list[str]) -> bool:
    kinds = {kind_of_name(name) for name in row}
    has_id = any(re.fullmatch(r"(?i)((seg|segment|line)_?|[a-z]+_)?id", name) for name in row)
    return has_id or "document" in kinds or "domain" in kinds


def _first_row(table: GridReader) -> list[str]:
    return [column.name if table.header else column.sample[0] for column in table.columns]


def _first_row_stands_alone(table: GridReader) -> bool:
    """Return whether there are rows below the first, and none repeats a word of it."""
    below = [column.sample[0 if table.header else 1 :] for column in table.columns]
    cells = zip(_first_row(table), below, strict=True)
    return all(
        values and (not name or name.isdigit() or name not in values) for name, values in cells
    )


def _first_labels(table: TableReader) -> list[Labels]:
    """Return the first values of each column that has any, without the blank rows."""
    rows: list[list[str]] = []
    for _lines, columns in table.cells(table.columns):
        cells = ([(cell or "").strip() for cell in row] for row in zip(*columns, strict=True))
        rows += filter(any, cells)
        if len(rows) * len(columns) > _CELLS_SEARCHED:
            break
    if not rows:
        raise InputError(f"{table.content.at(1)}: there is no document id.")
    by_column = zip(table.columns, zip(*rows, strict=True), strict=True)
    return [Labels(column, list(values)) for column, values in by_column if any(values)]


def _doubt_of_whole_lines(table: TableReader) -> str:
    """Return a warning if the lines are taken whole, though they seem to have several fields."""
    content = table.content
    if table.format != "tsv" or len(table.columns) > 1:
        return ""
    lines = table.columns[0].sample
    are_distinct_phrases = len(set(lines)) == len(lines) > 1 and all(" " in one for one in lines)
    if not are_distinct_phrases and not splits_evenly(content, csv_delimiter(content)):
        return ""
    return (
        f"{content.label}: each whole line, such as “{shown(table.columns[0].sample[0], 40)}”, is "
        "taken as a document id. If it has columns, part them by tabs."
    )


def _doubt_of_order(columns: list[Labels], table: TableReader) -> str:
    """Return a warning if the first column numbers the segments, but not in their order."""
    first = columns[0]
    if len(columns) == 1 or not first.is_unique or not all(map(str.isdecimal, first.values)):
        return ""
    if first.values == sorted(first.values, key=lambda number: (len(number), number)):
        return ""
    return (
        f"{table.content.label}: the numbers in {first.column.title} are not in order. The rows "
        "are matched with the segments by their position, and not by these numbers."
    )
