"""The first rows of a table, for choosing its columns."""

from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import shortened, shown
from scoring.formats.common.model import (
    NO_SELECTION,
    RECORD_FORMATS,
    Preview,
    Selection,
    TestSetText,
    UnclearColumnsError,
)
from scoring.formats.outputs import output_file
from scoring.formats.reading import given_files
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File
from scoring.formats.streams.sides import ArchivedSide, ChosenSides, direction, sides_in

if TYPE_CHECKING:
    from scoring.formats.tables.choosing import Layout
    from scoring.formats.tables.columns import Column
    from scoring.formats.tables.reader import TableReader

_ROWS = 5
_CELL_CHARS = 300
_MOST_SIDES_SHOWN = 6


def preview(
    file: File,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
    is_source: bool = True,
) -> Preview | None:
    """Return the first rows of a file, or None if it has no columns to choose among.

    Only the start of the file is read, so this suits a corpus too. But a tar is passed through.
    Unless the file `is_source`, it holds the first references of a test set that has none.
    """
    sides = sides_in(file, limits, streamed=True)
    if len(sides) > 1:
        return _preview_of_archive(sides, shown(file.name, 300), selection, limits)
    [source] = given_files([Content(file, limits, streamed=True)], selection, has_source=is_source)
    table = source.table()
    if not table:
        return None
    layout = table.suggest(source.role, selection)
    is_inferred = replace(selection, lang=None, source_is=None) == NO_SELECTION
    if table.format in RECORD_FORMATS and is_inferred and not layout.doubt and not layout.warnings:
        return None
    suggested = Selection(
        source=_key(layout.source),
        references=() if layout.doubt else tuple(column.key for column in layout.sides),
        id=_key(layout.id),
        document=_key(layout.document),
        domain=_key(layout.domain),
    )
    return replace(_first_rows(table, layout, suggested), may_lack_source=not is_source)


def _preview_of_archive(
    sides: list[ArchivedSide], label: str, selection: Selection, limits: Limits
) -> Preview:
    """Return the first lines of an archive's files, as if each were a column."""
    try:
        taken, doubt = direction(sides, selection, label), ""
    except UnclearColumnsError as error:
        taken, doubt = ChosenSides(None, []), error.doubt
    shown_sides = sides if len(sides) <= _MOST_SIDES_SHOWN else []
    columns = [_first_lines(side.file, limits) for side in shown_sides]
    return Preview(
        format="archive",
        columns=[(side.path, shown(side.path)) for side in sides],
        rows=[list(row) for row in zip_longest(*columns, fillvalue="")],
        suggested=Selection(
            table=selection.table,
            source=taken.source.path if taken.source else None,
            references=tuple(side.path for side in taken.references),
        ),
        doubt=doubt,
        cautions=[taken.warning] if taken.warning else [],
    )


def _first_lines(file: File, limits: Limits) -> list[str]:
    # A file that cannot be read is refused only if it is chosen.
    with suppress(InputError):
        lines = next(Content(file, limits, streamed=True).lines(), [])
        return [shortened(line, _CELL_CHARS) for line in lines[:_ROWS]]
    return []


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
    output = None if layout.doubt else layout.sides[0].key
    id = _key(layout.id) or selection.id
    return _first_rows(table, layout, Selection(output=output, id=id))


def _key(column: "Column | None") -> str | None:
    return column.key if column else None


def _first_rows(table: "TableReader", layout: "Layout", columns: Selection) -> Preview:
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
        doubt=layout.doubt.doubt if layout.doubt else "",
        cautions=layout.warnings,
    )
