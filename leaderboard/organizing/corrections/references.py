"""The corrections that add, replace, edit or remove a reference. All count from 1."""

from dataclasses import dataclass, replace

from django.conf import settings

from leaderboard.evaluation import versions
from leaderboard.models import TestSet, Version
from leaderboard.organizing.corrections.base import Corrected, Correction, NoChangeError
from leaderboard.rules import unclear_columns
from scoring import formats
from scoring.errors import InputError

# A correction has no page for choosing columns, so the file itself must say how it is read.
_NAME_THE_COLUMNS = (
    "To choose, name the columns of the references “reference1”, “reference2” and so on. "
    "Name a list of several references “references”, and join a list of sentences into one text."
)
_OTHER_REMEDIES = {
    "--quoted": "To make that plain, save it as CSV or JSON Lines.",
    "--id-column": "Correct the ids, or remove their column to keep the rows' order.",
}


@dataclass(frozen=True)
class ReferenceUpload(Correction):
    """Adds the references in `file`, or puts its one reference in the place of number `replaces`.

    With `drop_blank`, the segments whose references are then all blank are no longer scored.
    """

    kind = "upload"

    file: formats.File
    replaces: int | None = None
    drop_blank: bool = False

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        uploaded = _read_references(latest.test_set, self.file)
        if self.replaces is None:
            corrected = self._add(text, uploaded)
        else:
            corrected = self._swap(text, uploaded, self.replaces)
        return _without_blanks(corrected) if self.drop_blank else corrected

    def _add(self, text: formats.TestSetText, uploaded: formats.TestSetText) -> Corrected:
        new = [one for one in uploaded.references if one not in text.references]
        repeats = [
            f"{self.file.name} holds the text that is already reference {number}"
            for number, reference in enumerate(text.references, 1)
            if reference in uploaded.references
        ]
        if not new:
            raise NoChangeError(f"{repeats[0]}, so that would change nothing.")
        warnings = [*uploaded.warnings, *(f"{one}, which is not added again." for one in repeats)]
        scored = text.scored
        # The first references may lack some segments, which then cannot be scored.
        if not text.references and uploaded.scored:
            so_far = text.scored or [True] * text.size
            scored = [was and has for was, has in zip(so_far, uploaded.scored, strict=True)]
        references = [*text.references, *new]
        return Corrected(
            replace(text, references=references, scored=scored, warnings=warnings),
            "Added a reference." if len(new) == 1 else f"Added {len(new)} references.",
            uploaded=tuple(range(len(text.references) + 1, len(references) + 1)),
        )

    def _swap(
        self, text: formats.TestSetText, uploaded: formats.TestSetText, number: int
    ) -> Corrected:
        _require_reference(text, number)
        if (count := len(uploaded.references)) > 1:
            raise InputError(f"{self.file.name} holds {count} references, not one.")
        references = list(text.references)
        references[number - 1] = uploaded.references[0]
        swapped = replace(text, references=references, warnings=uploaded.warnings)
        return Corrected(swapped, f"Replaced reference {number}.", uploaded=(number,))


@dataclass(frozen=True)
class ReferenceEdit(Correction):
    """Gives one segment of one reference a new wording."""

    kind = "edit"

    reference: int
    segment: int
    wording: str

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        if len(self.wording) > settings.LIMITS.segment_chars:
            raise settings.LIMITS.refusal("segment_chars", "The new text")
        _require_reference(text, self.reference)
        if not 1 <= self.segment <= text.size:
            raise InputError(
                f"There is no segment {self.segment}; they run from 1 to {text.size:,}."
            )
        wording = self.wording.replace("\r\n", "\n").rstrip()
        references = [list(segments) for segments in text.references]
        references[self.reference - 1][self.segment - 1] = wording
        what = f"Corrected a segment of reference {self.reference}."
        return Corrected(replace(text, references=references), what)


@dataclass(frozen=True)
class ReferenceRemoval(Correction):
    """Removes a reference, even the only one. Those after it move up by one number."""

    kind = "remove"

    reference: int
    drop_blank: bool = False

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        _require_reference(text, self.reference)
        references = list(text.references)
        del references[self.reference - 1]
        what = f"Removed reference {self.reference}."
        corrected = Corrected(replace(text, references=references), what)
        return _without_blanks(corrected) if self.drop_blank else corrected


def _without_blanks(corrected: Corrected) -> Corrected:
    return replace(corrected, text=formats.drop_blank_segments(corrected.text))


def _read_references(test_set: TestSet, file: formats.File) -> formats.TestSetText:
    """Read `file` beside the source that participants download, as at the first upload."""
    handed_out = versions.handed_out(test_set)
    data, suffix = formats.write_source(handed_out, test_set.source_formats[0])
    source = formats.File.from_bytes(f"the source{suffix}", data)
    source_is = "text" if handed_out.sources else "audio"
    selection = formats.Selection(lang=test_set.target_lang, source_is=source_is)
    with unclear_columns.advising(_NAME_THE_COLUMNS, _OTHER_REMEDIES):
        text = formats.read_test_set(source, [file], selection=selection, limits=settings.LIMITS)
    if not text.references or text.size != handed_out.size:
        raise InputError(f"{file.name} holds no reference for this test set.")
    return replace(text, warnings=list(map(_with_own_advice, text.warnings)))


def _with_own_advice(warning: str) -> str:
    """Replace the last sentence of a warning, if that says to choose the references' columns."""
    finding, _, advice = warning.rpartition(". ")
    return f"{finding}. {_NAME_THE_COLUMNS}" if "--reference-column" in advice else warning


def _require_reference(text: formats.TestSetText, number: int) -> None:
    if not 1 <= number <= len(text.references):
        raise InputError(f"There is no reference {number}; there are {len(text.references)}.")
