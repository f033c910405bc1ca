"""Rows that name no document are gathered by their positions, if only one way fits."""

from dataclasses import dataclass
from itertools import groupby

from scoring.errors import InputError
from scoring.formats.checks.structure import layout_warning
from scoring.formats.common.messages import counted
from scoring.formats.matching.sizes import least_size
from scoring.formats.parsed import ParsedFile
from scoring.resegmentation.names import KnownDocuments, RowsByDocument


@dataclass(frozen=True)
class Gathering:
    """One way to make documents of a file's rows."""

    rows: RowsByDocument
    choice: str  # This says how, as in "one line for each document". It may be empty.
    assumes_segments: bool = False  # Whether only their number made the rows the test set's.


def gather_by_position(parsed: ParsedFile, documents: KnownDocuments) -> Gathering:
    """Return the one way to gather the rows that fits their number, or refuse the file."""
    noun = "line" if parsed.format == "text" else "row"
    if len(documents) == 1:
        return Gathering([range(parsed.size)], f"all {noun}s as one document")
    fitting = []
    sizes = range(least_size(parsed), parsed.size + 1)
    if len(documents) in sizes:
        rows: RowsByDocument = [[row] for row in range(len(documents))]
        fitting.append(Gathering(rows, f"one {noun} for each document"))
    paragraphs = _paragraphs(parsed) if parsed.format == "text" else []
    if len(paragraphs) == len(documents):
        fitting.append(Gathering(paragraphs, "documents parted by blank lines"))
    if documents.size in sizes and documents.size != len(documents):
        choice = f"one {noun} for each of the test set's {documents.size} segments"
        fitting.append(Gathering(list(documents.segments.values()), choice, assumes_segments=True))
    if not fitting:
        raise InputError(_nothing_fits(parsed, documents, noun, len(paragraphs)))
    if any(_filled(parsed, other) != _filled(parsed, fitting[0]) for other in fitting[1:]):
        raise InputError(
            f"{parsed.label} could have {', or '.join(one.choice for one in fitting)}. "
            f"{_how_to_name(parsed)}"
        )
    return fitting[0]


def _paragraphs(parsed: ParsedFile) -> RowsByDocument:
    """Return the runs of lines that are not blank."""
    texts = parsed.sides[0].texts
    runs = groupby(range(parsed.size), lambda row: bool(texts[row]))
    return [list(rows) for has_text, rows in runs if has_text]


def _filled(parsed: ParsedFile, gathering: Gathering) -> RowsByDocument:
    texts = parsed.sides[0].texts
    return [[row for row in rows if texts[row]] for rows in gathering.rows]


def _how_to_name(parsed: ParsedFile) -> str:
    if parsed.format == "text":
        return "Start each line with its document's id and a tab."
    return "Give each row its document's id, in a column or field named doc_id."


def _nothing_fits(parsed: ParsedFile, documents: KnownDocuments, noun: str, parts: int) -> str:
    """Return the refusal of a file whose rows cannot be told apart by document."""
    found = counted(least_size(parsed), noun)
    if parts > 1:
        found += f" in {parts} parts between blank lines"
    finding = (
        f"{parsed.label} has {found}, and does not say which of the test set's "
        f"{len(documents)} documents each {noun} is from."
    )
    texts = [text or "" for text in parsed.sides[0].texts]
    if layout := layout_warning(texts, is_output=True):
        return f"{finding} {layout}"
    other_ways = f"Or give one {noun} for each document"
    if parsed.format == "text":
        other_ways += ", or a blank line between documents"
    return f"{finding} {_how_to_name(parsed)} {other_ways}, in the test set's order."
