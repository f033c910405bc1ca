"""A file's rows are gathered by the names that it gives their documents."""

import re
from collections import Counter
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats import TestSetText
from scoring.formats.common.messages import counted, listed
from scoring.formats.parsed import ParsedFile, TargetSide
from scoring.resegmentation.documents import segments_by_document

# This has the rows of a file that make up each document, in the order of the documents.
RowsByDocument = list[Sequence[int]]

_AROUND_A_RECORDING = re.compile(r"(?i)^.*[/\\]|\.(wav|flac|mp3|ogg|opus|m4a|mp4|sph|webm)$")


class KnownDocuments:
    """A test set's documents. One may be named with or without an audio file's folder and suffix.

    A test set that names no documents has one, and knows no name.
    """

    def __init__(self, test_set: TestSetText) -> None:
        self.size = test_set.size
        self.segments = segments_by_document(test_set.documents, self.size)
        self.are_named = bool(test_set.documents)
        self._scored = dict.fromkeys(test_set.only_scored(test_set.documents or []))
        stems = {document: _stem(document) for document in self.segments if document}
        uses = Counter(stems.values())
        self._by_stem = {stem: document for document, stem in stems.items() if uses[stem] == 1}
        self._by_name = {" ".join(document.split()): document for document in stems}

    def __len__(self) -> int:
        return len(self.segments)

    def find(self, name: str) -> str | None:
        """Return the id of the document that a name stands for, or None if it is unknown."""
        return self._by_name.get(name) or self._by_stem.get(_stem(name))

    def rows_by_name(self, parsed: ParsedFile, names: Sequence[str]) -> RowsByDocument:
        """Return each document's rows, given the name in each row. Unknown names are refused."""
        found = {name: self.find(name) for name in dict.fromkeys(names)}
        rows: dict[str, list[int]] = {document: [] for document in self.segments}
        unknown: dict[str, int] = {}
        for row, name in enumerate(names):
            if document := found[name]:
                rows[document].append(row)
            elif not parsed.scored or parsed.scored[row]:  # Extra test suites harm no score.
                unknown.setdefault(name, row)
        if unknown:
            raise InputError(
                f"{parsed.place(min(unknown.values()))}: {counted(len(unknown), 'document')} that "
                f"the test set does not have: {listed(list(unknown))}. It has "
                f"{listed(list(self.segments))}."
            )
        self._refuse_two_names(parsed, found)
        return list(rows.values())

    def refuse_missing(self, parsed: ParsedFile, side: TargetSide, rows: RowsByDocument) -> None:
        """Refuse an output that has no row, not even an empty one, for a scored document."""
        missing = [
            document
            for document, own in zip(self.segments, rows, strict=True)
            if document in self._scored and all(side.texts[row] is None for row in own)
        ]
        if missing:
            whose = f", system {listed([side.name])}," if side.name else ""
            raise InputError(
                f"{parsed.label}{whose} lacks {counted(len(missing), 'document')}: "
                f"{listed(missing)}. Where there is no output, give the document an empty text."
            )

    def _refuse_two_names(self, parsed: ParsedFile, found: dict[str, str | None]) -> None:
        """Refuse names such as dev/a.wav and test/a.wav, whose texts would be joined."""
        first_names: dict[str, str] = {}
        for name, document in found.items():
            if document and first_names.setdefault(document, name) != name:
                raise InputError(
                    f"{parsed.label}: {listed([first_names[document], name])} both stand for the "
                    f"document {listed([document])}. Give it one name."
                )


def _stem(name: str) -> str:
    return _AROUND_A_RECORDING.sub("", name)
