"""A table's columns as a source, references or an output."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.messages import counted, numbered
from scoring.formats.common.model import Selection
from scoring.formats.parsed import GivenAs, ParsedFile, TargetSide, as_label, limit_texts
from scoring.formats.tables.columns import Column, Layout, meaning
from scoring.formats.tables.reader import Cells, TableReader

# WMT25's labels, which are handed out where they are the same in every record.
_SHARED_LABELS = ("dataset_id", "collection_id", "src_lang", "tgt_lang")


def parse_table(table: TableReader, role: GivenAs, selection: Selection) -> ParsedFile:
    layout, content = table.layout(role, selection), table.content
    labels = {c.name: c for c in table.columns if c.name in _SHARED_LABELS}
    texts = [column for column in (layout.source, *layout.sides) if column]
    named = [column for column in (layout.id, layout.document, layout.domain) if column]
    lines: list[int] = []
    cells: dict[Column, Cells] = {column: [] for column in (*texts, *named, *labels.values())}
    for numbers, batch in table.cells(list(cells)):
        lines += numbers
        limit_texts(content, len(cells), len(lines))
        for values, more in zip(cells.values(), batch, strict=True):
            values += more
    part = ParsedFile(content.label, table.format, 0, warnings=table.warnings)
    if table.format == "tmx" or (table.format != "jsonl" and len(table.columns) > 1):
        keep = _rows_to_keep(table, layout, cells, lines, part)
        lines = list(compress(lines, keep))
        cells = {column: list(compress(values, keep)) for column, values in cells.items()}
    if not lines:
        raise InputError(f"{content.label} holds no segments.")
    part.size, part.lines = len(lines), lines

    def names(column: Column | None, *, required: bool) -> list[str] | None:
        if not column or not any(cells[column]):
            return None
        pairs = zip(cells[column], lines, strict=True)
        found = [as_label(cell or "", content, line) for cell, line in pairs]
        if required and not all(found):
            raise InputError(f"{part.place(found.index(''))}: nothing in {column.title}.")
        return found

    part.ids = names(layout.id, required=True)
    if part.ids and all(id.endswith(".0") and id[:-2].isdigit() for id in part.ids):
        part.ids = [id[:-2] for id in part.ids]  # as pandas writes whole numbers
    part.documents = names(layout.document, required=True)
    part.domains = names(layout.domain, required=False)
    if layout.source:
        part.source = _whole(cells[layout.source], layout.source, part)
    for column in layout.sides:
        part.sides.append(
            TargetSide(None if role is GivenAs.OUTPUT else column.title, cells[column])
        )
    part.may_be_source = role is GivenAs.OUTPUT and meaning(layout.sides[0]) == "source"
    if part.may_be_source:
        part.warnings.append(f"{part.label}: {layout.sides[0].title} is read as the output.")
    shared = {name: names(column, required=False) or [""] for name, column in labels.items()}
    _apply_wmt25(part, layout, shared.get("collection_id", []))
    part.meta = _meta(layout, shared)
    return part


def _rows_to_keep(
    table: TableReader,
    layout: Layout,
    cells: dict[Column, Cells],
    lines: list[int],
    part: ParsedFile,
) -> list[bool]:
    keep = [any(row) for row in zip(*cells.values(), strict=True)]
    why = "with no text"
    if table.format == "tmx":
        # An empty <seg> is a segment, so that a source with blanks reads back whole.
        keep, why = [True] * len(lines), "without both languages"
        for group in ([layout.source] if layout.source else [], layout.sides):
            for at, row in enumerate(zip(*(cells[column] for column in group), strict=True)):
                keep[at] = keep[at] and any(cell is not None for cell in row)
    end = len(keep)
    while table.format != "tmx" and end and not keep[end - 1]:
        end -= 1
    if left := [line for line, kept in zip(lines[:end], keep, strict=False) if not kept]:
        part.warnings.append(
            f"{part.label}: left out {counted(len(left), 'row')} {why}, "
            f"in {numbered('line', left)}."
        )
    return keep


def _whole(cells: Cells, column: Column, part: ParsedFile) -> list[str]:
    if None in cells:
        raise InputError(f"{part.place(cells.index(None))}: this record has no {column.title}.")
    return [cell or "" for cell in cells]


def _apply_wmt25(part: ParsedFile, layout: Layout, collections: Sequence[str]) -> None:
    """There a document is a segment, and test suites and some others have no reference."""
    if not part.ids and part.documents and "_#_" in part.documents[0]:
        part.ids = part.documents
    if len(collections) == part.size:
        part.scored = [name != "testsuites" for name in collections]
    if layout.sides and all(column.name.startswith("refs.") for column in layout.sides):
        rows = zip(*(side.texts for side in part.sides), strict=True)
        translated = [any(text is not None for text in row) for row in rows]
        pairs = list(zip(part.scored or [True] * part.size, translated, strict=True))
        part.scored = [scored and has for scored, has in pairs]
        if left := list(compress(part.lines or (), [scored and not has for scored, has in pairs])):
            part.warnings.append(
                f"{part.label}: no reference for {counted(len(left), 'record')}, which will be "
                f"handed out but not scored: {numbered('line', left)}."
            )


def _meta(layout: Layout, shared: dict[str, list[str]]) -> dict[str, Any]:
    fields = {what: getattr(layout, what) for what in ("id", "document", "domain", "source")}
    return {
        "fields": {what: column.name for what, column in fields.items() if column and column.name},
        "labels": {name: v[0] for name, v in shared.items() if v[0] and len(set(v)) == 1},
    }
