"""Taking a table's columns as a source, references or an output."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import compress

from scoring.errors import InputError
from scoring.formats.common.messages import counted, numbered
from scoring.formats.common.model import Selection, TestSetText
from scoring.formats.parsed import GivenAs, ParsedFile, TargetSide, as_label, limit_texts
from scoring.formats.streams.content import Content
from scoring.formats.tables.choosing import Layout
from scoring.formats.tables.columns import Column
from scoring.formats.tables.reader import Cells, TableReader
from scoring.formats.tables.segments import are_segments, may_have_gaps

# These are WMT25's labels. They are handed out where they are the same in every record.
_SHARED_LABELS = ("dataset_id", "collection_id", "src_lang", "tgt_lang")


@dataclass
class _PickedColumns:
    """All the cells of the columns that are used, and the line that each row starts on."""

    content: Content
    lines: list[int]
    cells: dict[Column, Cells]

    def keep_rows(self, keep: list[bool]) -> None:
        self.lines = list(compress(self.lines, keep))
        self.cells = {column: list(compress(cells, keep)) for column, cells in self.cells.items()}

    def labels(self, column: Column | None, *, required: bool) -> list[str] | None:
        """Return a column's ids or names, or None if there is no such column or it is empty."""
        if not column or not any(self.cells[column]):
            return None
        labels = [
            as_label(cell or "", self.content, line)
            for cell, line in zip(self.cells[column], self.lines, strict=True)
        ]
        if required and not all(labels):
            place = self.content.at(self.lines[labels.index("")])
            raise InputError(f"{place}: nothing in {column.title}.")
        return labels

    def texts(self, column: Column) -> list[str]:
        """Return the texts of a column that every row must have."""
        cells = self.cells[column]
        if None in cells:
            place = self.content.at(self.lines[cells.index(None)])
            raise InputError(f"{place}: this record has no {column.title}.")
        return [cell or "" for cell in cells]


def parse_table(
    table: TableReader, role: GivenAs, selection: Selection, test_set: TestSetText | None = None
) -> ParsedFile:
    """Return the columns that `role` asks for. `test_set` is the one that an output is for."""
    layout = table.layout(role, selection, test_set)
    shared = {column.name: column for column in table.columns if column.name in _SHARED_LABELS}
    picked = _pick(table, [*layout.texts, *layout.labels, *layout.keys, *shared.values()])
    if may_have_gaps(table):
        _drop_gaps(table, layout, picked)
    if not picked.lines:
        raise InputError(f"{table.content.label} holds no segments.")

    parsed = ParsedFile(
        table.content.label,
        table.format,
        size=len(picked.lines),
        lines=picked.lines,
        unit=table.content.unit,
        ids=_as_whole_numbers(picked.labels(layout.id, required=True)),
        documents=picked.labels(layout.document, required=True),
        domains=picked.labels(layout.domain, required=False),
        source=picked.texts(layout.source) if layout.source else None,
        sides=[
            TargetSide(None if role is GivenAs.OUTPUT else column.title, picked.cells[column])
            for column in layout.sides
        ],
        keeps_order=selection.id == "",
        may_be_source=layout.may_be_source,
        has_audio_column=layout.has_audio,
        warnings=table.warnings,
        choices=layout.choices,
        keys={
            column.title: [cell or "" for cell in picked.cells[column]] for column in layout.keys
        },
    )
    labels = {name: picked.labels(column, required=False) for name, column in shared.items()}
    _apply_wmt25(parsed, layout, labels)
    parsed.meta = {"fields": _field_names(layout), "labels": _same_in_every_row(labels)}
    if layout.source and (language := layout.source.language):
        parsed.meta["source_lang"] = language
    if layout.sides and (language := layout.sides[0].language):
        parsed.meta["target_lang"] = language
    parsed.alternatives = partial(_alternatives, table, role, selection, test_set)
    return parsed


def _alternatives(
    table: TableReader,
    role: GivenAs,
    selection: Selection,
    test_set: TestSetText | None,
    first_text: str,
) -> Iterator[ParsedFile]:
    for other, choice in table.alternatives(first_text):
        with suppress(InputError):  # The file cannot be read in this way after all.
            parsed = parse_table(other, role, selection, test_set)
            parsed.choices.append(f"{choice}, as the number of segments shows")
            yield parsed


def _pick(table: TableReader, columns: list[Column]) -> _PickedColumns:
    picked = _PickedColumns(table.content, [], {column: [] for column in columns})
    for lines, batch in table.cells(list(picked.cells)):
        picked.lines += lines
        limit_texts(table.content, len(picked.cells), len(picked.lines))
        for cells, more in zip(picked.cells.values(), batch, strict=True):
            cells.extend(more)
    return picked


def _drop_gaps(table: TableReader, layout: Layout, picked: _PickedColumns) -> None:
    """Drop the rows that are no segments. Warn of all but the blank rows at the end."""
    keep = are_segments(table, layout, picked.cells)
    dropped = [line for line, is_kept in zip(picked.lines, keep, strict=True) if not is_kept]
    picked.keep_rows(keep)
    if table.format == "tmx":
        why = "without both languages"
    else:
        why = "with no text"
        last_line = picked.lines[-1] if picked.lines else 0
        dropped = [line for line in dropped if line < last_line]
    if dropped:
        table.warnings.append(
            f"{table.content.label}: left out {counted(len(dropped), 'row')} {why}, "
            f"in {numbered(table.content.unit, dropped)}."
        )


def _as_whole_numbers(ids: list[str] | None) -> list[str] | None:
    """Return 7 for 7.0, if all the ids are written so, as pandas writes whole numbers."""
    if ids and all(id.endswith(".0") and id.removesuffix(".0").isdigit() for id in ids):
        return [id.removesuffix(".0") for id in ids]
    return ids


def _apply_wmt25(parsed: ParsedFile, layout: Layout, labels: dict[str, list[str] | None]) -> None:
    """Follow WMT25, where a document is a segment, and test suites are not scored."""
    if not parsed.ids and parsed.documents and "_#_" in parsed.documents[0]:
        parsed.ids = parsed.documents
    if collections := labels.get("collection_id"):
        parsed.scored = [name != "testsuites" for name in collections]
    if layout.sides and all(column.name.startswith("refs.") for column in layout.sides):
        _leave_untranslated_unscored(parsed)


def _leave_untranslated_unscored(parsed: ParsedFile) -> None:
    scored = parsed.scored or [True] * parsed.size
    untranslated_lines = []
    rows = zip(*(side.texts for side in parsed.sides), strict=True)
    for at, (line, references) in enumerate(zip(parsed.lines or (), rows, strict=True)):
        if scored[at] and all(text is None for text in references):
            scored[at] = False
            untranslated_lines.append(line)
    parsed.scored = scored
    if untranslated_lines:
        parsed.warnings.append(
            f"{parsed.label}: no reference for {counted(len(untranslated_lines), 'record')}, which "
            f"will be handed out but not scored: {numbered(parsed.unit, untranslated_lines)}."
        )


def _field_names(layout: Layout) -> dict[str, str]:
    """Return the organizer's name for each column that is handed out."""
    columns = {
        "id": layout.id,
        "document": layout.document,
        "domain": layout.domain,
        "source": layout.source,
    }
    return {what: column.name for what, column in columns.items() if column and column.name}


def _same_in_every_row(labels: dict[str, list[str] | None]) -> dict[str, str]:
    return {
        name: values[0]
        for name, values in labels.items()
        if values and values[0] and len(set(values)) == 1
    }
