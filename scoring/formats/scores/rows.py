"""A file of any tabular format as a header and rows of cells."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, dropwhile, islice
from statistics import median_high

from scoring.errors import InputError
from scoring.formats.common.model import RECORD_FORMATS, Selection
from scoring.formats.detection import detect
from scoring.formats.parsed import GivenAs
from scoring.formats.reading import GivenFile
from scoring.formats.scores.cells import is_number, is_unrated
from scoring.formats.scores.headings import find_roles
from scoring.formats.streams.content import Content
from scoring.formats.tables.grids.delimited import DelimitedReader
from scoring.formats.tables.grids.reader import GridReader
from scoring.formats.tables.reader import SAMPLE_ROWS, TableReader

# These are the line that a row starts on, and its cells without white space around them.
CellRow = tuple[int, list[str]]
RowSource = Callable[[], Iterator[CellRow]]

_LINES_SEARCHED = 20
_LONGEST_PLAIN_LINE = 10_000
_FENCE = "```"  # This stands around a table that was pasted from a chat.
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


@dataclass(frozen=True)
class CellTable:
    content: Content
    header: list[str] | None
    rows: RowSource  # Each call starts again below the header.
    has_records: bool = False

    def has_more_rows_than(self, most: int) -> bool:
        """Return whether a text has too many rows, in far less time than it takes to read them."""
        if self.content.binary_format or self.has_records:
            return False
        lines, has_quotes = 0, False
        for batch in self.content.raw_lines(any_end=True):
            lines += sum(bool(line.strip(" \t,;|")) for line in batch)
            has_quotes = has_quotes or '"' in "".join(batch)
            if lines > most + _LINES_SEARCHED:  # That many may be titles.
                # A quoted cell may have several lines, so there only the rows can tell.
                return not has_quotes or any(islice(self.rows(), most, None))
        return False

    @cached_property
    def sample(self) -> list[list[str]]:
        return [cells for _line, cells in islice(self.rows(), SAMPLE_ROWS)]

    def first_cells(self, at: int) -> list[str]:
        """Return the first cells of a column that hold anything."""
        return [row[at] for row in self.sample if at < len(row) and not is_unrated(row[at])]


def open_table(content: Content) -> CellTable:
    """Return the file as a table. Text goes by what it holds, whatever its suffix."""
    format = detect(content)
    if format in ("xml", "sgml", "tmx"):
        raise InputError(f"{content.label} is {format.upper()}, which holds texts and no scores.")
    if format not in (*RECORD_FORMATS, "excel"):
        format = _text_format(content)
    if format == "csv" and _is_prose(_first_lines(content)):
        raise InputError(f"{content.label} seems to hold text: its first lines have no score.")
    if format == "words":
        return _grid_of(content, lambda: _words_of_lines(content))
    selection = Selection(header=False)
    reader = (
        DelimitedReader(content, format, selection, _plain_delimiter(_first_lines(content)))
        if format == "csv"
        else GivenFile(content, format, GivenAs.SOURCE, selection).table()
    )
    assert reader is not None
    if isinstance(reader, GridReader):
        grid = reader
        return _grid_of(content, lambda: _cells_of_grid(grid))
    return _of_records(reader)


def numbered_lines(content: Content) -> Iterator[tuple[int, str]]:
    return enumerate(chain.from_iterable(content.raw_lines(any_end=True)), 1)


def _words_of_lines(content: Content) -> Iterator[CellRow]:
    return ((line, text.split()) for line, text in numbered_lines(content))


def _grid_of(content: Content, all_rows: RowSource) -> CellTable:
    """Return the table in these rows, below any titles and a header."""

    def source() -> Iterator[CellRow]:
        return (row for row in all_rows() if len(row[1]) != 1 or not row[1][0].startswith(_FENCE))

    first = list(islice((row for row in source() if any(row[1])), _LINES_SEARCHED))
    if not first:
        raise InputError(f"{content.label} holds no score.")
    top = _count_titles([cells for _line, cells in first])
    top_line, top_cells = first[top]
    header = top_cells if _is_header(top_cells) else None
    is_one_column = all(_filled(cells) == 1 and cells[0] for _line, cells in first[top:])

    def rows() -> Iterator[CellRow]:
        body = dropwhile(lambda row: row[0] < top_line + bool(header), source())
        if is_one_column:
            return _with_inner_blanks(body)
        return (row for row in body if any(row[1]) and row[1] != header)

    return CellTable(content, header, rows)


def _first_lines(content: Content) -> list[str]:
    lines = (match[0] for match in re.finditer(r"[^\r\n]+", content.start))
    return list(islice(filter(str.strip, lines), _LINES_SEARCHED))


def _plain_delimiter(lines: Sequence[str]) -> str | None:
    """Return the comma or the semicolon that parts each line into a system, a segment and a score.

    Another mark may part the lines as evenly, if it is in the name of every system. The same holds
    for Appraise's export.
    """
    if _is_of_appraise(next(csv.reader([lines[0][:_LONGEST_PLAIN_LINE]]))):
        return ","
    most = max(map(lines[0].count, ";,"))
    for delimiter in (one for one in ";," if lines[0].count(one) == most):
        rows = [
            next(csv.reader([line[:_LONGEST_PLAIN_LINE]], delimiter=delimiter)) for line in lines
        ]
        if all(len(row) == 3 and _may_be_a_score(row[2].strip()) for row in rows):
            return delimiter
    return None


def _is_of_appraise(row: Sequence[str]) -> bool:
    """Return whether a row is surely a segment's rating in Appraise's export of documents."""
    is_of_a_segment = len(row) > 8 and row[8].lower() == "false"
    return is_of_a_segment and row[3] in ("TGT", "BAD") and is_number(row[6])


def _may_be_a_score(cell: str) -> bool:
    return is_number(cell) or is_unrated(cell)


def _is_prose(lines: Sequence[str]) -> bool:
    """Return whether many lines with commas have neither a known heading nor a number as a cell."""
    cells = [cell.strip(' "') for line in lines for cell in re.split("[\t,;|]", line)]
    has_cells = any(map(is_number, cells)) or bool(find_roles(cells))
    return len(lines) == _LINES_SEARCHED and not has_cells


def _text_format(content: Content) -> str:
    """Return "tsv", "csv", or "words" for cells that only white space parts."""
    lines = _first_lines(content)
    if not lines:
        return "words"
    for format, delimiters in (("tsv", "\t"), ("csv", "[,;]")):
        if _names_both_keys(re.split(delimiters, lines[0].replace('"', ""))):
            return format
    if sum("\t" in line for line in lines) >= len(lines) / 2:
        return "tsv"
    if any("," in line for line in lines) and _is_column_with_commas(lines):
        return "words"
    parted = sum(bool(re.search("[,;|]", line)) for line in lines)
    return "csv" if parted > len(lines) / 2 or any('"' in line for line in lines) else "words"


def _is_column_with_commas(lines: Sequence[str]) -> bool:
    """Return whether lines such as 0,85 are numbers, and not segments with their scores."""
    if not all(_may_be_a_score(line.strip()) for line in lines[1:] or lines):
        return False
    if not is_number(lines[0].strip()) and "," in lines[0]:
        return False
    wholes = [line.partition(",")[0].strip() for line in lines]
    counts = [list(map(str, range(first, first + len(lines)))) for first in (0, 1)]
    return len(lines) < 3 or wholes not in counts


def _cells_of_grid(reader: GridReader) -> Iterator[CellRow]:
    has_bare_marks = reader.format == "tsv" and not reader.quoted
    for lines, rows in reader.grid():
        is_marked = has_bare_marks and '"' in "".join(chain.from_iterable(rows))
        for line, row in zip(lines, rows, strict=True):
            cells = list(map(str.strip, row))
            yield line, list(map(_unquoted, cells)) if is_marked else cells


def _unquoted(cell: str) -> str:
    """Return a cell without the marks that enclose it. No name or score has them as its own."""
    match = _QUOTED.fullmatch(cell) if cell.startswith('"') else None
    return match[1].replace('""', '"').strip() if match else cell


def _of_records(reader: TableReader) -> CellTable:
    columns = [column for column in reader.columns if not column.items]

    def rows() -> Iterator[CellRow]:
        for lines, cells in reader.cells(columns):
            for line, *row in zip(lines, *cells, strict=True):
                yield line, [(cell or "").strip() for cell in row]

    return CellTable(reader.content, [column.name for column in columns], rows, has_records=True)


def _with_inner_blanks(rows: Iterator[CellRow]) -> Iterator[CellRow]:
    """Yield the rows of a single column, in which a blank one keeps the place of its segment."""
    blanks = range(0)
    for line, cells in rows:
        if any(cells):
            yield from ((blank, [""]) for blank in blanks)
            blanks = range(0)
            yield line, cells
        else:
            blanks = range(blanks.start or line, line + 1)


def _count_titles(rows: Sequence[list[str]]) -> int:
    """Return how many of the first rows stand above the table."""
    width = median_high(map(_filled, rows))
    for at, row in enumerate(rows):
        if _names_both_keys(row) and all(_filled(above) < _filled(row) for above in rows[:at]):
            return at
    for at, row in enumerate(rows):
        is_comment = row[0].startswith("#") and not is_number(row[-1])
        is_narrow = _filled(row) < width and not any(map(is_number, row))
        is_title = is_narrow and (_filled(row) == 1 or any(map(_is_header, rows[at + 1 :])))
        if _names_both_keys(row) or not (is_comment or is_title):
            return at
    return 0


def _names_both_keys(row: Sequence[str]) -> bool:
    return {"system", "segment"} <= find_roles(row).keys()


def _is_header(row: list[str]) -> bool:
    if _counts_columns(row):
        return True
    if _is_of_appraise(row):
        return False  # Its system may be called "model", or its language "id".
    roles = find_roles(row)
    if len(roles) > 1 or (roles == {"segment": 0} and row[0].lower().startswith("seg")):
        return True
    last = row[2] if len(row) > 2 and not any(row[3:]) else row[-1]
    ends_in_a_score = is_number(last) or (is_unrated(last) and (bool(last) or len(row) == 3))
    if roles and len(row) > 3 and all(row):
        return True  # Systems or segments may have numbers for names.
    return not ends_in_a_score and (bool(roles) or not any(map(is_number, row)))


def _counts_columns(row: Sequence[str]) -> bool:
    """Return whether a row is 0, 1, 2 and so on, which pandas writes above unnamed columns."""
    names = row[1:] if not row[0] else row
    return len(row) > 2 + bool(row[0]) and names == list(map(str, range(len(names))))


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))
