"""Reading a file in the system's own segments as one text for each document.

The file's rows are gathered by the documents that they name (`names`, `tables`), or else by the
ids of the test set's segments, or else by their `positions`. The test set's references are never
looked at, so no result and no message gives them away.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from scoring.errors import InputError
from scoring.formats import File, Limits, Selection, SystemOutput, TestSetText
from scoring.formats.assembly import label_warnings
from scoring.formats.checks.order import is_in_step
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.common.messages import listed, what_was_read
from scoring.formats.common.model import NO_SELECTION
from scoring.formats.common.names import system_names
from scoring.formats.matching.ids import order_by_id
from scoring.formats.matching.orders import Order
from scoring.formats.outputs import output_file
from scoring.formats.parsed import ParsedFile, TargetSide
from scoring.formats.streams.content import Content
from scoring.formats.tables.grids.delimited import DelimitedReader
from scoring.resegmentation.documents import join_documents, join_lines
from scoring.resegmentation.names import KnownDocuments, RowsByDocument
from scoring.resegmentation.plain_text import (
    is_table_with_ids,
    warnings_about_lines,
    with_leading_names,
)
from scoring.resegmentation.positions import Gathering, gather_by_position
from scoring.resegmentation.tables import parse_by_document


def read_by_document(
    file: File,
    test_set: TestSetText,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> list[SystemOutput]:
    """Do what `formats.read_outputs` does, but give each output a text for each document."""
    test_set = _without_reference_text(test_set)
    documents = KnownDocuments(test_set)
    parsed = _parse(Content(file, limits), selection, test_set, documents)
    return _arrange(parsed, test_set, documents)


def arrange_by_document(parsed: ParsedFile, test_set: TestSetText) -> list[SystemOutput]:
    """Do what `read_by_document` does, for a file that has been parsed already."""
    test_set = _without_reference_text(test_set)
    return _arrange(parsed, test_set, KnownDocuments(test_set))


def read_systems_by_document(
    files: Sequence[File], test_set: TestSetText, *, selection: Selection, limits: Limits
) -> list[SystemOutput]:
    """Return the outputs in all the files, each with a name of its own."""
    found = [
        (file.name, output)
        for file in files
        for output in read_by_document(file, test_set, selection=selection, limits=limits)
    ]
    names = system_names([(path, output.name) for path, output in found])
    return [replace(output, name=name) for (_, output), name in zip(found, names, strict=True)]


def _parse(
    content: Content, selection: Selection, test_set: TestSetText, documents: KnownDocuments
) -> ParsedFile:
    """Return the file's rows. Plain text whose lines start with ids and tabs is a table."""
    selection = replace(selection, lang=selection.lang or test_set.meta.get("target_lang"))
    given = output_file(content, selection)
    table = given.table()
    if given.format == "text":
        parsed = given.read()
        if named := with_leading_names(parsed, documents):
            return named
        if not is_table_with_ids(parsed, test_set, documents):
            return parsed
        table = DelimitedReader(content, "tsv", selection)
        table.advice_on_width = "Every line must have its id and its text, with a tab between them."
    if not table:
        return given.read()
    return parse_by_document(table, selection, replace(test_set, references=[]), documents)


def _arrange(
    parsed: ParsedFile, test_set: TestSetText, documents: KnownDocuments
) -> list[SystemOutput]:
    gathering = _gather(parsed, test_set, documents)
    return [_output(parsed, side, gathering, test_set, documents) for side in parsed.sides]


def _gather(parsed: ParsedFile, test_set: TestSetText, documents: KnownDocuments) -> Gathering:
    order = _order_of_segments(parsed, test_set)
    if parsed.documents and documents.are_named:
        rows = documents.rows_by_name(parsed, parsed.documents)
        return Gathering(_in_order(rows, order) if order else rows, "")
    if order:
        rows = [
            [row for at in segments if (row := order[at]) is not None]
            for segments in documents.segments.values()
        ]
        return Gathering(rows, "documents: by the ids of their segments")
    if parsed.ids and len(documents) > 1 and not _are_row_numbers(parsed.ids):
        return Gathering(documents.rows_by_name(parsed, parsed.ids), "")
    if len(own := list(dict.fromkeys(parsed.documents or ()))) > 1:
        parsed.warnings.append(
            f"{parsed.label} names the documents {listed(own)}, but the test set has none, so "
            "they are cut as one, in the order of the file."
        )
    return gather_by_position(parsed, documents)


def _order_of_segments(parsed: ParsedFile, test_set: TestSetText) -> Order | None:
    """Return the row of each segment, if the file has the ids of all the test set's own."""
    if parsed.keeps_order or not parsed.ids:
        return None
    with suppress(InputError):  # Its ids are those of the system's own segments.
        order = order_by_id(parsed, test_set)
        if order and len(set(order) - {None}) == parsed.size:
            return order
    return None


def _in_order(rows: RowsByDocument, order: Order) -> RowsByDocument:
    segment_of = {row: at for at, row in enumerate(order)}
    return [sorted(own, key=segment_of.__getitem__) for own in rows]


def _are_row_numbers(ids: Sequence[str]) -> bool:
    return any(all(id == str(at) for at, id in enumerate(ids, first)) for first in (0, 1))


def _output(
    parsed: ParsedFile,
    side: TargetSide,
    gathering: Gathering,
    test_set: TestSetText,
    documents: KnownDocuments,
) -> SystemOutput:
    documents.refuse_missing(parsed, side, gathering.rows)
    lines = [text or "" for text in side.texts]
    texts = [join_lines(lines[row] for row in rows) for rows in gathering.rows]
    sources = test_set.sources
    if parsed.may_be_source and sources and texts == join_documents(sources, documents.segments):
        raise InputError(f"{parsed.label} holds only the source, and no system's output.")
    warnings = [*parsed.warnings, *label_warnings(parsed, test_set.meta)]
    warnings += warnings_about_lines(lines, texts)
    guide = sources if gathering.assumes_segments else None
    if guide and not is_in_step(guide, lines[: len(guide)], is_source=True):
        warnings.append(
            f"{parsed.label} has as many lines as the test set, but they are not in step with "
            "the source's, so some may have gone to the wrong document. Start each line with its "
            "document's id and a tab."
        )
    choices = [*parsed.choices, gathering.choice] if gathering.choice else parsed.choices
    return SystemOutput(side.name, texts, warnings, what_was_read(parsed.label, choices))


def _without_reference_text(test_set: TestSetText) -> TestSetText:
    """Return the test set with one blank reference, which keeps its size if it has no source."""
    return replace(test_set, references=[[""] * test_set.size])
