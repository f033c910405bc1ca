"""The first rows of a table, for choosing its columns."""

from dataclasses import replace
from typing import TYPE_CHECKING

from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import shortened
from scoring.formats.common.model import (
    NO_SELECTION,
    RECORD_FORMATS,
    Preview,
    Selection,
    TestSetText,
)
from scoring.formats.outputs import output_file
from scoring.formats.reading import given_files
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File

if TYPE_CHECKING:
    from scoring.formats.tables.columns import Column
    from scoring.formats.tables.reader import TableReader

_ROWS = 5
_CELL_CHARS = 300


def preview(
    file: File, *, selection: Selection = NO_SELECTION, limits: Limits = DEFAULT_LIMITS
) -> Preview | None:
    """Return the first rows of a file, or None if it has no columns to choose among.

    Only the start of the file is read, so this suits a corpus too.
    """
    [source] = given_files([Content(file, limits, streamed=True)], selection, has_source=True)
    table = source.table()
    if not table:
        return None
    layout = table.suggest(source.role, selection)
    is_inferred = replace(selection, lang=None) == NO_SELECTION
    if table.format in RECORD_FORMATS and is_inferred and not layout.doubt and not layout.warnings:
        return None
    suggested = Selection(
        source=_key(layout.source),
        references=tuple(column.key for column in layout.sides),
        id=_key(layout.id),
        document=_key(layout.document),
        domain=_key(layout.domain),
    )
    return _first_rows(table, suggested)


def preview_output(
    file: File,
    test_set: TestSetText | None = None,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> Preview | None:
    """Return the first rows of a system's output for a test set, or None if it is no table."""
    given = output_file(Content(file, limits), selection)
    table = given.table()
    if not table:
        return None
    layout = table.suggest(given.role, selection, test_set)
    id = _key(layout.id) or selection.id
    return _first_rows(table, Selection(output=layout.sides[0].key, id=id))


def _key(column: "Column | None") -> str | None:
    return column.key if column else None


def _first_rows(table: "TableReader", columns: Selection) -> Preview:
    """Return the preview that suggests these columns, and the way in which the table was read."""
    rows = zip(*(column.sample[:_ROWS] for column in table.columns), strict=True)
    return Preview(
        format=table.format,
        columns=[
            (column.key, f"{column.title} (as one text)" if column.items else column.title)
            for column in table.columns
        ],
        rows=[[shortened(cell, _CELL_CHARS) for cell in row] for row in rows],
        suggested=replace(
            columns,
            table=table.format if table.format in ("tsv", "csv") else None,
            header=table.header,
            quoted=table.quoted if table.format == "tsv" else None,
        ),
    )
