"""Telling how a file's labels count a test set's segments, by checking each way that they could."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.scores.cells import is_whole_number, segment_label
from scoring.formats.scores.document_ids import DocumentFinder
from scoring.formats.scores.model import (
    NumberedScores,
    SegmentLayout,
    SegmentName,
    UnclearNumberingError,
)


@dataclass
class FoundRows:
    """The row of each segment under one reading. A segment of another document has none."""

    how: str  # This follows "Segments go".
    rows: dict[SegmentName, int] = field(default_factory=dict)
    first: int | None = None
    misfits: list[SegmentName] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def restarts_in_documents(part: NumberedScores) -> bool:
    """Return whether the file itself shows that a label needs its document to name a segment."""
    if part.numbering.restarts is not None:
        return part.numbering.restarts
    return len({name.label for name in part.places}) < len(part.places)


class LabelMatcher:
    """Finds the rows of labelled segments: by id, or by number from 0 or 1, overall or anew."""

    def __init__(self, part: NumberedScores, layout: SegmentLayout, index: DocumentFinder) -> None:
        self._part, self._layout, self._index = part, layout, index
        documents = {name.document for name in part.places if name.document}
        self._document_of = {one: found for one in documents if (found := index.find(one))}
        # The file's documents may be the test set's under other names.
        self._has_other_names = bool(documents and index.rows and not self._document_of)
        self._row_of_id = {segment_label(one): row for row, one in enumerate(layout.ids or ())}

    def find(self, first_segment: int | None) -> FoundRows:
        """Return the only reading that fits, or refuse. `first_segment` is the user's choice."""
        found = self._choose(first_segment)
        if self._document_of:
            found.how += ", which fits their document ids"
        elif self._has_other_names:
            found.warnings.append(
                f"{self._part.label} names none of the test set's documents, though it parts the "
                "segments alike. Is it for this test set?"
            )
        return found

    def _choose(self, first_segment: int | None) -> FoundRows:
        part = self._part
        are_numbers = all(is_whole_number(name.label) for name in part.places)
        if self._row_of_id and (first_segment is None or not are_numbers):
            by_id = self._tried("by the test set's ids", self._by_id)
            if not by_id.misfits:
                return by_id
        readings = list(self._readings((1, 0) if first_segment is None else (first_segment,)))
        fitting: list[FoundRows] = []
        for reading in readings:
            if not reading.misfits and all(reading.rows != other.rows for other in fitting):
                fitting.append(reading)
        if not fitting:
            raise self._refusal(readings)
        if part.has_zero:
            fitting = [reading for reading in fitting if reading.first == 0] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if not self._document_of and part.numbering.usual_first == fitting[0].first:
            fitting[0].warnings.append(
                f"{part.label} names neither a segment 0 nor the last one, {self._layout.size:,}, "
                "so its numbers are taken to start at 1. If they start at 0, every score is one "
                "segment off. To settle it, choose the numbering (--first-segment)."
            )
            return fitting[0]
        raise self._doubt(fitting)

    def _readings(self, firsts: tuple[int, ...]) -> Iterator[FoundRows]:
        may_restart = self._part.numbering.restarts is not False and bool(self._document_of)
        if restarts_in_documents(self._part) and not may_restart:
            lack = "has none of these documents" if self._index.rows else "has no document ids"
            raise InputError(
                f"{self._part.label} numbers the segments anew in each document, but the test set "
                f"{lack}. Give it the same ids, or number the segments through the whole test set."
            )
        if not self._part.numbering.restarts:
            for first in firsts:
                yield self._tried(f"by their number, from {first}", self._overall, first)
        if may_restart:
            for first in firsts:
                how = f"by their number in their document, from {first}"
                yield self._tried(how, self._in_document, first)

    def _tried(
        self, how: str, row_of: Callable[[SegmentName, int], int | None], first: int | None = None
    ) -> FoundRows:
        found = FoundRows(how, first=first)
        # For documents under other names, these keep the two sides one to one.
        theirs: dict[str, str] = {}
        ours: dict[str, str] = {}
        for name in self._part.places:
            is_foreign = name.document and name.document not in self._document_of
            if is_foreign and row_of == self._in_document:
                continue
            row = row_of(name, first or 0)
            if row is None:
                found.misfits.append(name)
                continue
            found.rows[name] = row
            if not name.document or not self._index.rows:
                continue
            actual = self._index.of_row[row]
            if self._has_other_names:
                fits = theirs.setdefault(name.document, actual) == actual
                fits = fits and ours.setdefault(actual, name.document) == name.document
            else:
                fits = self._document_of.get(name.document) == actual
            if not fits:
                found.misfits.append(name)
        return found

    def _by_id(self, name: SegmentName, _first: int) -> int | None:
        return self._row_of_id.get(name.label)

    def _overall(self, name: SegmentName, first: int) -> int | None:
        return _position(name.label, first, self._layout.size)

    def _in_document(self, name: SegmentName, first: int) -> int | None:
        rows = self._index.rows[self._document_of[name.document]] if name.document else []
        position = _position(name.label, first, len(rows))
        return None if position is None else rows[position]

    def _refusal(self, readings: list[FoundRows]) -> InputError:
        """Return the error that names the first misfit of the reading that fits best."""
        best = min(
            readings, key=lambda one: len(self._part.places) - len(one.rows) + len(one.misfits)
        )
        strays = [name for name in best.misfits if name.label not in self._row_of_id]
        if not strays and not self._document_of and self._row_of_id:
            return InputError(f"{self._part.label} names some segments by id and others by number.")
        name = (strays or best.misfits)[0]
        place, label = self._part.places[name], shown(name.label, 60)
        if name in best.rows:
            actual = self._index.of_row[best.rows[name]]
            return InputError(
                f"{place}: if segments go {best.how}, segment {label} is in the test set's "
                f"document “{shown(actual)}”, not in “{shown(name.document)}”. "
                + ("No other numbering fits. " if len(readings) > 1 else "")
                + "Are the scores for this test set?"
            )
        if self._document_of:
            return InputError(
                f"{place}: if segments go {best.how}, there is no segment “{label}” in the "
                f"document “{shown(name.document)}”. Are the scores for this test set?"
            )
        first = best.first or 0
        or_by_id = ", or by the test set's own ids" if self._row_of_id else ""
        return InputError(
            f"{place}: there is no segment “{label}”. Segments go by their number, from {first} to "
            f"{self._layout.size - 1 + first:,}{or_by_id}."
        )

    def _doubt(self, fitting: list[FoundRows]) -> InputError:
        one = fitting[0]
        other = next((found for found in fitting if found.first != one.first), fitting[1])
        evidence = "The document ids fit both" if self._document_of else "Nothing tells which"
        doubt = f"{self._part.label}: segments may go {one.how}, or {other.how}. {evidence}."
        if one.first != other.first:
            return UnclearNumberingError(doubt)
        return InputError(
            f"{doubt} Call the column globalSegId for the first, or docSegId for the second."
        )


def _position(label: str, first: int, size: int) -> int | None:
    """Return the place, from 0, of a number among `size` that start at `first`, if it has one."""
    if is_whole_number(label) and first <= int(label) < size + first:
        return int(label) - first
    return None
