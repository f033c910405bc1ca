"""The first rows of a table, for choosing its columns."""

from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.model import NO_SELECTION, Preview, Selection
from scoring.formats.reading import given_files
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File

_ROWS = 5
_CELL_CHARS = 300


def preview(
    file: File, *, selection: Selection = NO_SELECTION, limits: Limits = DEFAULT_LIMITS
) -> Preview | None:
    """None where there is nothing to choose. Reads only the start, so it suits a corpus too."""
    [source] = given_files([Content(file, limits, streamed=True)], selection, has_source=True)
    table = source.table()
    if not table:
        return None
    layout = table.suggest(source.role, selection)
    if table.format == "jsonl" and selection == NO_SELECTION and not layout.guessed_from:
        return None
    samples = zip(*(column.sample[:_ROWS] for column in table.columns), strict=True)
    return Preview(
        table.format,
        [(column.key, column.title) for column in table.columns],
        [[_cut(cell) for cell in row] for row in samples],
        Selection(
            table=table.format if table.format in ("tsv", "csv") else None,
            header=table.header,
            quoted=table.quoted if table.format == "tsv" else None,
            source=layout.source.key if layout.source else None,
            references=tuple(column.key for column in layout.sides),
            document=layout.document.key if layout.document else None,
            domain=layout.domain.key if layout.domain else None,
        ),
    )


def _cut(text: str) -> str:
    return text if len(text) <= _CELL_CHARS else text[: _CELL_CHARS - 1] + "…"
