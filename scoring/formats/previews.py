"""The first rows of a table, for choosing its columns."""

from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import shortened
from scoring.formats.common.model import NO_SELECTION, Preview, Selection
from scoring.formats.outputs import output_file
from scoring.formats.reading import given_files
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File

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
    is_clear_by_names = selection == NO_SELECTION and not layout.guessed_from
    if table.format == "jsonl" and is_clear_by_names:
        return None
    rows = zip(*(column.sample[:_ROWS] for column in table.columns), strict=True)
    return Preview(
        format=table.format,
        columns=[(column.key, column.title) for column in table.columns],
        rows=[[shortened(cell, _CELL_CHARS) for cell in row] for row in rows],
        suggested=Selection(
            table=table.format if table.format in ("tsv", "csv") else None,
            header=table.header,
            quoted=table.quoted if table.format == "tsv" else None,
            source=layout.source.key if layout.source else None,
            references=tuple(column.key for column in layout.sides),
            document=layout.document.key if layout.document else None,
            domain=layout.domain.key if layout.domain else None,
        ),
    )


def preview_output(
    file: File, *, selection: Selection = NO_SELECTION, limits: Limits = DEFAULT_LIMITS
) -> Preview | None:
    """Return the first rows of a system's output, or None if it is no table."""
    given = output_file(Content(file, limits), selection)
    table = given.table()
    if not table:
        return None
    layout = table.suggest(given.role, selection)
    rows = zip(*(column.sample[:_ROWS] for column in table.columns), strict=True)
    return Preview(
        format=table.format,
        columns=[(column.key, column.title) for column in table.columns],
        rows=[[shortened(cell, _CELL_CHARS) for cell in row] for row in rows],
        suggested=Selection(
            table=table.format if table.format in ("tsv", "csv") else None,
            header=table.header,
            quoted=table.quoted if table.format == "tsv" else None,
            output=layout.sides[0].key,
            id=layout.id.key if layout.id else "",
        ),
    )
