"""An Excel workbook as a table, read as the same sheet would be if it were saved as CSV."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.common.model import Selection, TestSetText
from scoring.formats.parsed import GivenAs
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.choosing import Layout
from scoring.formats.tables.columns import Column
from scoring.formats.tables.excel.survey import column_letters
from scoring.formats.tables.excel.workbook import load_sheet
from scoring.formats.tables.excel.writing import workbook_of
from scoring.formats.tables.grids.reader import GridReader, GridRows
from scoring.formats.tables.reader import Cells
from scoring.formats.tables.whole import read_whole

_BATCH_ROWS = 1000


class ExcelReader(GridReader):
    format = "excel"

    def __init__(self, content: Content, selection: Selection) -> None:
        content.unit = "row"
        with read_whole(content, "A workbook") as whole:
            self._sheet = load_sheet(whole)
        self._faults_by_row: dict[int, dict[int, str]] = {}
        for (row, column), fault in self._sheet.faults.items():
            self._faults_by_row.setdefault(row, {})[column - 1] = fault
        self._width = max(
            [
                self._sheet.columns_before + max(map(len, self._sheet.values), default=0),
                *(column for _row, column in self._sheet.faults),
            ]
        )
        self._used_columns: list[int] = []
        self._columns_warned_of: set[int] = set()
        super().__init__(content, selection)
        if self._sheet.is_one_of_several:
            self.warnings.append(
                f"{content.label}: only “{shown(self._sheet.name)}” is read, as the other sheets "
                "are hidden or only describe it."
            )

    def grid(self, progress: Progress | None = None) -> Iterator[GridRows]:
        sheet = self._sheet
        # Calamine leaves out a row at the edge that has only formulas without a result.
        edges = [sheet.rows_before + 1, sheet.rows_before + len(sheet.values), *self._faults_by_row]
        first, last = min(edges), max(edges)
        for start in range(first, last + 1, _BATCH_ROWS):
            numbers = range(start, min(start + _BATCH_ROWS, last + 1))
            if progress:
                progress(numbers[-1] / last)
            yield numbers, list(map(self._texts_of_row, numbers))

    def excerpt(self, numbers: Sequence[int]) -> bytes:
        """Return a workbook of the header and the rows with these numbers, all as text."""
        header = [[column.name for column in self.columns]] if self.header else []
        return workbook_of([*header, *map(self._texts_of_row, numbers)])

    def _values_of_row(self, number: int) -> list[Any]:
        sheet = self._sheet
        at = number - 1 - sheet.rows_before
        values = [""] * sheet.columns_before + (
            sheet.values[at] if 0 <= at < len(sheet.values) else []
        )
        return values + [""] * (self._width - len(values))

    def _texts_of_row(self, number: int) -> list[str]:
        texts = list(map(_as_text, self._values_of_row(number)))
        for at, fault in self._faults_by_row.get(number, {}).items():
            texts[at] = fault
        if any("\0" in text for text in texts):
            raise InputError(f"{self.content.at(number)}: a NUL character. Remove it.")
        return texts

    def layout(
        self, role: GivenAs, selection: Selection, test_set: TestSetText | None = None
    ) -> Layout:
        layout = super().layout(role, selection, test_set)
        used = (*layout.texts, layout.id, layout.document, layout.domain)
        self._used_columns = [int(column.at) for column in used if column]
        return layout

    def cells(
        self, columns: Sequence[Column], progress: Progress | None = None
    ) -> Iterator[tuple[Sequence[int], list[Cells]]]:
        """Also check the cells of the columns that are used. A fault in any other does no harm."""
        for numbers, cells in super().cells(columns, progress):
            for number in numbers:
                self._check_row(number)
            yield numbers, cells

    def _check_row(self, number: int) -> None:
        faults, values = self._faults_by_row.get(number, {}), self._values_of_row(number)
        for column in self._used_columns:
            if column in faults:
                raise InputError(f"{self._cell(number, column)} {_described(faults[column])}")
            if column not in self._columns_warned_of:
                self._warn_if_converted(values[column], number, column)

    def _warn_if_converted(self, value: object, number: int, column: int) -> None:
        """Warn of a value that Excel may have made of a text such as 3/4 or 50%."""
        is_whole_number = isinstance(value, float) and value.is_integer()
        if not isinstance(value, str | int) and not is_whole_number:
            self._columns_warned_of.add(column)
            self.warnings.append(
                f"{self._cell(number, column)} is not stored as text, and is read as "
                f"“{_as_text(value)}”. If Excel shows something else, format the column as text."
            )

    def _cell(self, number: int, column: int) -> str:
        return f"{self.content.at(number)}: the cell {column_letters(column + 1)}{number}"


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Excel itself keeps 15 digits.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)


def _described(fault: str) -> str:
    if fault == "=":
        return (
            "is a formula whose result is not stored. Open the workbook in Excel and save it, or "
            "store the cell as text."
        )
    return (
        f"holds the error {shown(fault, 20)}. Excel takes a text that starts with =, + or - for "
        "a formula, unless an apostrophe is typed before it."
    )
