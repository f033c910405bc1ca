"""A table's column of documents is found by its values, whatever it is called."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scoring.formats import Selection, TestSetText, UnclearColumnsError
from scoring.formats.parsed import GivenAs, ParsedFile
from scoring.formats.tables.choosing.layout import named
from scoring.formats.tables.columns import Column, matches, words_of_name
from scoring.formats.tables.grids.reader import GridReader
from scoring.formats.tables.parsing import parse_table
from scoring.formats.tables.reader import TableReader
from scoring.resegmentation.names import KnownDocuments

_NAME_OF_DOCUMENTS = re.compile(r"(doc|document|talk|wav|audio|recording|file)(id|name|path|file)?")
_NAME_OF_AN_ORDER = re.compile(r"(seg|segment)?(id|idx|index)|(start|begin|offset)(time|ms|s)?")


def parse_by_document(
    table: TableReader, selection: Selection, test_set: TestSetText, documents: KnownDocuments
) -> ParsedFile:
    """Return a table of outputs, with the `documents` of any column that names the test set's."""
    if isinstance(table, GridReader):
        table = _with_right_header(table, documents)
    column = _column_of_documents(table, selection, documents)
    if column:
        is_chosen = column in matches(table.columns, selection.id or "")
        selection = replace(selection, document=column.key, id=None if is_chosen else selection.id)
    parsed = parse_table(table, GivenAs.OUTPUT, selection, test_set)
    if column and parsed.size != documents.size:
        parsed.warnings += _order_warnings(table, column)
    return parsed


def _with_right_header(table: GridReader, documents: KnownDocuments) -> GridReader:
    """Return the table with its first row as a header only if that names no document.

    A row that names one is text beyond doubt, so it gets no warning that it may be a header.
    """
    if len(table.columns) == 1:
        return table
    if table.header:
        names = [column.name for column in table.columns if not _means_documents(column.name)]
        return table.with_header(False) if any(map(documents.find, names)) else table
    first_row = [cell for column in table.columns for cell in column.sample[:1]]
    if any(map(documents.find, first_row)):
        return table.with_header(False)
    return table.with_header(True) if any(map(_means_documents, first_row)) else table


def _means_documents(name: str) -> bool:
    """Return whether a column's name says that it holds documents."""
    return bool(_NAME_OF_DOCUMENTS.fullmatch("".join(words_of_name(name))))


def _column_of_documents(
    table: TableReader, selection: Selection, documents: KnownDocuments
) -> Column | None:
    """Return the column that names the test set's documents, or None if none does."""
    possible = [column for column in table.columns if any(map(documents.find, column.sample))]
    if len(table.columns) == 1 or not possible:
        return None
    by_choice = matches(table.columns, selection.id or "")
    by_name = [column for column in possible if _means_documents(column.name)]
    values = _all_values(table, possible)
    found = by_name or [one for one in possible if _names_documents(values[one], documents)]
    found = [column for column in found if column in by_choice] or found
    readings = {tuple(map(documents.find, values[column])) for column in found}
    if len(readings) > 1:
        raise UnclearColumnsError(
            f"{table.content.label}: the documents could be in {named(found, 'or')}.",
            "Choose one with --id-column.",
        )
    return found[0] if found else None


def _all_values(table: TableReader, columns: Sequence[Column]) -> dict[Column, list[str]]:
    values: dict[Column, list[str]] = {column: [] for column in columns}
    for _lines, batch in table.cells(columns):
        for column, cells in zip(columns, batch, strict=True):
            values[column] += (cell.strip() for cell in cells if cell)
    return values


def _names_documents(values: Sequence[str], documents: KnownDocuments) -> bool:
    """Return whether values are documents' names. Numbers may be anything, so all must fit."""
    known = sum(documents.find(value) is not None for value in values)
    if all(value.isdecimal() for value in values):
        return known == len(values)
    return known >= len(values) / 2


def _order_warnings(table: TableReader, documents: Column) -> list[str]:
    """Return a warning if the first rows' numbers or times fall within a document."""
    for column in table.columns:
        if not _NAME_OF_AN_ORDER.fullmatch("".join(words_of_name(column.name))):
            continue
        numbers = defaultdict(list)
        for document, value in zip(documents.sample, column.sample, strict=True):
            if value.replace(".", "", 1).isdecimal():
                numbers[document].append(float(value))
        if any(own != sorted(own) for own in numbers.values()):
            return [
                f"{table.content.label}: the numbers in {column.described} are not in order. A "
                "document's rows are joined as they stand in the file, so sort them first."
            ]
    return []
