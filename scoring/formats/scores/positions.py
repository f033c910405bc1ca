"""Finding the rows of scores that have no labels, and of paragraphs that make up one segment."""

from collections import Counter

from scoring.errors import InputError
from scoring.formats.common.messages import counted, shown
from scoring.formats.scores.document_ids import DocumentFinder
from scoring.formats.scores.model import NumberedScores, SegmentLayout
from scoring.formats.scores.numbering import FoundRows

_WHOLE_DOCUMENTS = "by their document id, and each takes the scores of all its paragraphs"


def in_order(part: NumberedScores, size: int) -> FoundRows:
    """Return the rows of scores that follow the test set's order, and so must be as many."""
    for (system, _document), length in part.lengths.items():
        if length != size:
            raise InputError(
                f"{part.label} has {counted(length, 'score')} for “{shown(system, 60)}”, but the "
                f"test set has {counted(size, 'segment')}. They go by their order, so there must "
                "be one for each."
            )
    return FoundRows("by their order", {name: int(name.label) - 1 for name in part.places})


def are_paragraphs(part: NumberedScores, index: DocumentFinder) -> bool:
    """Return whether each segment of the test set is a document that the file scores in pieces."""
    if not index.rows or len(index.rows) < len(index.of_row):
        return False
    pieces = Counter(name.document for name in part.places)
    # Where the format numbers a document's pieces, a single one may be any of them.
    are_numbered = part.numbering.restarts and not part.numbering.by_position
    in_pieces = [document for document, count in pieces.items() if count > 1 or are_numbered]
    return "" not in pieces and any(map(index.find, in_pieces))


def by_document(part: NumberedScores, index: DocumentFinder) -> FoundRows:
    """Return the row of each paragraph's document."""
    known = _known_documents(part, index)
    rows = {name: known[name.document][0] for name in part.places if name.document in known}
    return FoundRows(_WHOLE_DOCUMENTS, rows)


def in_order_of_document(part: NumberedScores, index: DocumentFinder) -> FoundRows:
    """Return the rows of scores that follow the order of each document."""
    known = _known_documents(part, index)
    for (system, document), length in part.lengths.items():
        if document in known and length != len(known[document]):
            raise InputError(
                f"{part.label} has {counted(length, 'score')} for “{shown(system, 60)}” in the "
                f"document “{shown(document)}”, which has "
                f"{counted(len(known[document]), 'segment')} in the test set."
            )
    rows = {
        name: known[name.document][int(name.label) - 1]
        for name in part.places
        if name.document in known
    }
    return FoundRows("by their document id, and their order in the document", rows)


def in_order_of_file(part: NumberedScores, layout: SegmentLayout) -> FoundRows:
    """Return rows for a test set without document ids, if it has as many segments as the file."""
    by_system: dict[str, list[tuple[str, int]]] = {}
    for (system, document), length in part.lengths.items():
        by_system.setdefault(system, []).append((document, length))
    first, *others = by_system.values()
    paragraphs = sum(length for _document, length in first)
    if any(other != first for other in others) or layout.size not in (len(first), paragraphs):
        raise InputError(
            f"{part.label} scores {counted(paragraphs, 'paragraph')} of "
            f"{counted(len(first), 'document')}, and the test set has no document ids to find "
            f"them by among its {counted(layout.size, 'segment')}. Give it those ids."
        )
    is_by_document = layout.size != paragraphs
    documents = [one for one, length in first for _ in range(1 if is_by_document else length)]
    index = DocumentFinder(SegmentLayout(layout.size, documents=documents))
    found = by_document(part, index) if is_by_document else in_order_of_document(part, index)
    found.how = "by their order"
    found.warnings.append(
        f"The test set has no document ids, so it is taken to have the order of {part.label}."
    )
    return found


def _known_documents(part: NumberedScores, index: DocumentFinder) -> dict[str, list[int]]:
    """Return the test set's rows for each document of the file that it has."""
    documents = dict.fromkeys(name.document for name in part.places)
    known = {one: index.rows[found] for one in documents if (found := index.find(one))}
    if not known:
        raise InputError(
            f"{part.label} names none of the test set's documents. It has ids like "
            f"“{shown(next(iter(documents)))}”, and the test set like “{shown(index.of_row[0])}”."
        )
    return known
