"""Loading the one sheet of an Excel workbook that holds its table, within the limits."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from python_calamine import CalamineWorkbook

from scoring.errors import InputError, StorageError
from scoring.formats.common.limits import LimitError
from scoring.formats.common.messages import listed
from scoring.formats.streams.content import Content
from scoring.formats.streams.entries import open_entry
from scoring.formats.streams.files import BLOCK_BYTES
from scoring.formats.tables.excel.survey import SheetSurvey, WorkbookSurvey, column_letters
from scoring.formats.tables.reader import MOST_COLUMNS
from scoring.formats.tables.whole import most_values

_NEEDED_PARTS = re.compile(
    r"_rels/\.rels|xl/_rels/workbook\.xml\.rels|xl/(worksheets/)?[^/]+(?<!calcchain)\.xml"
)
# A sheet of such a name describes the workbook, as a README does an archive.
_ABOUT_THE_FILE = re.compile(r"(?i)read ?me|about|instructions|licen[cs]e")
_TAGS_FOR_A_VALUE = 2
# A sheet is held as a full rectangle. It may have this many empty cells, and some for each other.
_SPARE_CELLS = 1_100_000
_SPARE_CELLS_FOR_A_FILLED_ONE = 20

_Parts = dict[str, zipfile.ZipInfo]


@dataclass
class Sheet:
    """The values of a sheet, from its first row and column that are not empty."""

    name: str
    is_one_of_several: bool
    rows_before: int
    columns_before: int
    values: list[list[Any]]
    faults: dict[tuple[int, int], str]  # See `SheetSurvey`.


def load_sheet(content: Content) -> Sheet:
    """Return the only sheet that holds anything, or else the only visible one that is no README."""
    with _refusing_damage(content):
        archive = zipfile.ZipFile(io.BytesIO(b"".join(content.blocks())))
        entries = {entry.filename.lower(): entry for entry in archive.infolist()}
        parts = {name: entry for name, entry in entries.items() if _NEEDED_PARTS.fullmatch(name)}
        _limit_xml(archive, parts, content)
        survey = WorkbookSurvey(content)
        for name, entry in parts.items():
            survey.add(name, _blocks(archive, entry, content))
        filled = {name: cells for name, cells in survey.sheets().items() if cells.filled}
        name = _only_sheet(list(filled), survey.hidden_sheets, content)
        cells = filled[name]
        _limit_cells(cells, survey, content)
        # Calamine gets a copy with nothing in it that was not surveyed, and with no other sheet.
        kept = [
            parts[part]
            for part, found in survey.parts.items()
            if found is cells or not found.filled
        ]
        with CalamineWorkbook.from_filelike(_copy(archive, kept, content)) as workbook:
            sheet = workbook.get_sheet_by_name(name)
        values = sheet.to_python()
    # A program that cannot calculate stores 0 for each formula, and asks Excel to do it later.
    unset = dict.fromkeys(cells.formulas_of_zero if survey.awaits_calculation else (), "=")
    rows_before, columns_before = sheet.start or (0, 0)
    return Sheet(name, len(filled) > 1, rows_before, columns_before, values, cells.faults | unset)


@contextmanager
def _refusing_damage(content: Content) -> Iterator[None]:
    try:
        yield
    except (InputError, StorageError, MemoryError):
        raise
    except BaseException as error:
        # A panic of Rust comes as a class that is no Exception, and that cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{content.label}: the Excel workbook is damaged or cut short. Save it again, as "
            ".xlsx or as CSV."
        ) from error


def _blocks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, content: Content) -> Iterator[bytes]:
    with open_entry(archive, entry, content.label) as stream:
        while block := stream.read(BLOCK_BYTES):
            yield block


def _copy(archive: zipfile.ZipFile, entries: list[zipfile.ZipInfo], content: Content) -> io.BytesIO:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as copy:
        for entry in entries:
            with copy.open(entry.filename, "w", force_zip64=True) as stream:
                stream.writelines(_blocks(archive, entry, content))
    data.seek(0)
    return data


def _limit_xml(archive: zipfile.ZipFile, parts: _Parts, content: Content) -> None:
    """Refuse a workbook whose XML is too large, before any time goes into parsing it."""
    # The zipfile module never unpacks more than the size that an entry states.
    if sum(entry.file_size for entry in parts.values()) > content.limits.unpacked_bytes:
        raise content.limits.refusal("unpacked_bytes", content.label)
    tags = bytes_without_a_tag = 0
    for entry in parts.values():
        for block in _blocks(archive, entry, content):
            found = block.count(b"<")
            tags += found
            bytes_without_a_tag = 0 if found else bytes_without_a_tag + len(block)
            if bytes_without_a_tag > content.longest_record:
                raise content.limits.refusal("segment_chars", content.label)
    if tags > _TAGS_FOR_A_VALUE * most_values(content.limits):
        raise _too_many_cells(content)


def _only_sheet(names: list[str], hidden: set[str], content: Content) -> str:
    candidates = [name for name in names if name not in hidden] or names
    candidates = [name for name in candidates if not _ABOUT_THE_FILE.fullmatch(name)] or candidates
    if not candidates:
        raise InputError(f"{content.label} holds no text.")
    if len(candidates) > 1:
        raise InputError(
            f"{content.label} has text in the sheets {listed(candidates, 10)}. Hide or delete all "
            "but the one that is meant."
        )
    return candidates[0]


def _limit_cells(cells: SheetSurvey, survey: WorkbookSurvey, content: Content) -> None:
    area = cells.last_row * cells.last_column
    is_sparse = area > _SPARE_CELLS + _SPARE_CELLS_FOR_A_FILLED_ONE * cells.filled
    if is_sparse or cells.last_column > MOST_COLUMNS:
        raise InputError(
            f"{content.label}: the cells reach as far as row {cells.last_row:,} and column "
            f"{column_letters(cells.last_column)}. Delete those that lie outside the table, which "
            f"may have {MOST_COLUMNS:,} columns."
        )
    content.limit_segments(cells.last_row)
    if max(area, survey.declared_strings) > most_values(content.limits):
        raise _too_many_cells(content)
    # A shared string is stored once, but loaded anew for each cell that uses it.
    size = sum(survey.string_lengths[at] * uses for at, uses in cells.uses_of_strings.items())
    if size > content.limits.unpacked_bytes:
        raise content.limits.refusal("unpacked_bytes", content.label)


def _too_many_cells(content: Content) -> InputError:
    return LimitError(
        f"{content.label} has more cells than a workbook may (DEADHEAT_MAX_SEGMENTS). Delete the "
        "sheets and the columns that are not needed, or save the table as CSV."
    )
