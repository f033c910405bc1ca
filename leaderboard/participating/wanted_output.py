"""What a test set takes as an output: its own segments, or with resegmentation any by document.

Nothing here holds a reference, so no error or warning can give one away.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

from django.conf import settings

from leaderboard.evaluation import metric_warnings, versions
from leaderboard.evaluation.resegmenting import signatures
from leaderboard.models import TestSet, Version
from scoring import formats, resegmentation
from scoring.errors import InputError
from scoring.formats import Selection, SystemOutput, TestSetText, routing
from scoring.formats.common.messages import shown
from scoring.resegmentation.documents import join_documents
from scoring.resegmentation.reading import arrange_by_document

# It reads one file, or some of its records, beside the given text.
_Reader = Callable[[TestSetText], list[SystemOutput]]


@dataclass(frozen=True)
class OutputByDocument(SystemOutput):
    """Its `segments` are a text for each document. `documents` has each segment's document id."""

    documents: list[str] = field(kw_only=True)

    @classmethod
    def of(cls, output: SystemOutput, text: TestSetText) -> Self:
        """Return an output that has been read by the documents of this text."""
        documents = text.documents or [""] * text.size
        return cls(
            output.name, output.segments, output.warnings, output.reading, documents=documents
        )


def documents_of(output: SystemOutput) -> list[str] | None:
    """Return what `Output.documents` is to hold for this output."""
    return output.documents if isinstance(output, OutputByDocument) else None


@dataclass(frozen=True)
class WantedOutput:
    handed_out: TestSetText
    lang: str
    unit: resegmentation.Unit | None = None  # None if the test set has no resegmentation
    documents: list[str] | None = None  # They differ from those handed out after a correction.
    version: Version | None = None  # None if the test set is not stored yet

    @classmethod
    def of(cls, test_set: TestSet) -> Self:
        version = test_set.version
        unit = signatures.unit_of(version)
        documents = version.columns("document").get("document") if unit else None
        return cls(versions.handed_out(test_set), test_set.target_lang, unit, documents, version)

    @classmethod
    def of_new(cls, text: TestSetText, lang: str, *, resegment: bool) -> Self:
        """Return what a test set will take that has yet to be made of this text."""
        unit = resegmentation.choose_unit(lang, text.references) if resegment else None
        return cls(replace(text, references=[]), lang, unit, text.documents)

    def read(self, file: formats.File, selection: Selection) -> list[SystemOutput]:
        """Return the output of each system in a file."""
        selection = replace(selection, lang=self.lang or None)
        by_segment, by_document = (
            partial(reader, file, selection=selection, limits=settings.LIMITS)
            for reader in (formats.read_outputs, resegmentation.read_by_document)
        )
        return self._read(by_segment, by_document, shown(file.name, 300))

    def read_portion(self, portion: routing.Portion) -> list[SystemOutput]:
        """Do as `read` does, for a file or some records of an upload for several test sets."""
        if self.unit and not portion.records:
            return self.read(portion.file, portion.selection)
        by_segment = partial(portion.read, lang=self.lang)
        return self._read(by_segment, partial(_records_by_document, portion), portion.label)

    def with_warnings(self, output: SystemOutput) -> SystemOutput:
        """Return the output with the warnings added that a look at it beside the source gives."""
        if self.unit:  # Even as many lines as the source has need not be in step with it.
            documents = documents_of(output) or self._current
            source = replace(self.handed_out, documents=documents if any(documents) else None)
            found = resegmentation.check_by_document(self._texts(output), source, lang=self.lang)
        else:
            found = formats.check_output(output.segments, self.handed_out, lang=self.lang)
            if self.version:  # These are about line breaks, which a cut does not keep.
                found += metric_warnings.for_participant(self.version, output.segments)
        return replace(output, warnings=list(dict.fromkeys([*output.warnings, *found])))

    def _read(self, by_segment: _Reader, by_document: _Reader, label: str) -> list[SystemOutput]:
        """Read by document, but keep the segments of a file that has just the test set's.

        Such an entry can then be scored as it came, if resegmentation is ever turned off.
        """
        if not self.unit:
            return by_segment(self.handed_out)
        try:
            in_segments = by_segment(self.handed_out)
        except InputError:
            in_segments = []
        try:
            outputs: list[SystemOutput] = list(self._by_known_documents(by_document))
        except InputError:
            if not in_segments:
                raise
            outputs = in_segments
        if len(outputs) == len(in_segments) and all(map(self._is_joined, outputs, in_segments)):
            outputs = in_segments
        for output in outputs:
            ids = dict.fromkeys(documents_of(output) or self._current)
            resegmentation.check_lengths(ids, self._texts(output), self.unit, label)
        return outputs

    def _by_known_documents(self, by_document: _Reader) -> list[OutputByDocument]:
        """Read by the current documents, or else by those that the source's download still has."""
        try:
            return self._by(by_document, self.documents)
        except InputError as error:
            if self.handed_out.documents in (None, self.documents):
                raise
            try:
                return self._by(by_document, self.handed_out.documents)
            except InputError:
                raise error from None

    def _by(self, by_document: _Reader, documents: list[str] | None) -> list[OutputByDocument]:
        source = replace(self.handed_out, documents=documents)
        return [OutputByDocument.of(output, source) for output in by_document(source)]

    def _is_joined(self, output: SystemOutput, in_segments: SystemOutput) -> bool:
        """Return whether an output by document is just the other one, with its segments joined."""
        known = self._current, self.handed_out.documents or self._current
        return any(output.segments == _joined(in_segments.segments, one) for one in known)

    @cached_property
    def _current(self) -> list[str]:
        return self.documents or [""] * self.handed_out.size

    def _texts(self, output: SystemOutput) -> list[str]:
        """Return the output's text for each document."""
        return output.segments if documents_of(output) else _joined(output.segments, self._current)


def _records_by_document(portion: routing.Portion, source: TestSetText) -> list[SystemOutput]:
    assert portion.parsed is not None  # Only a file that was parsed is divided into records.
    return arrange_by_document(portion.parsed, source)


def _joined(segments: Sequence[str], documents: list[str]) -> list[str]:
    return join_documents(segments, resegmentation.segments_by_document(documents, len(segments)))
