"""The corrections that add, replace or remove the source. The segments stay the same."""

from dataclasses import dataclass, replace

from django.conf import settings

from leaderboard.evaluation import versions
from leaderboard.evaluation.screening import bare
from leaderboard.models import TestSet, Version
from leaderboard.organizing.corrections.base import Corrected, Correction
from leaderboard.rules import unclear_columns
from scoring import formats
from scoring.errors import InputError
from scoring.formats import speech
from scoring.formats.common.audio import may_name_audio

_FIRST_LINES = 20
_NAME_THE_COLUMN = "To choose, name the column “source” or “audio”, and remove other texts."
_OTHER_REMEDIES = {
    "--id-column": "Correct the ids, or remove their column to keep the rows' order."
}


@dataclass(frozen=True)
class SourceUpload(Correction):
    """Takes the text, or the names of the audio, in `file` as the source.

    `source_is` says which of the two it holds, where that is not to be worked out.
    """

    kind = "source"

    file: formats.File
    source_is: str | None = None

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        selection = formats.Selection(lang=latest.test_set.target_lang, source_is=self.source_is)
        with unclear_columns.advising(_NAME_THE_COLUMN, _OTHER_REMEDIES):
            new = speech.with_source(text, self.file, selection, settings.LIMITS)
        if latest.resegment and not text.audio:
            new = speech.for_resegmenting(new, selection)
        # Where the task is to correct a text, the old source may be much like a reference too.
        if _is_a_reference(new) and not _is_a_reference(text):
            raise InputError(
                f"{self.file.name} is mostly a reference, and participants would get it."
            )
        sentences = ["Replaced the source." if text.source_lines else "Added a source."]
        if new.documents != text.documents:
            sentences.append("Made each recording a document.")
        return Corrected(new, " ".join(sentences))


@dataclass(frozen=True)
class SourceRemoval(Correction):
    """Removes the source, so that participants get only the segments' ids and documents."""

    kind = "remove-source"

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        return Corrected(replace(text, sources=None, audio=None), "Removed the source.")


def may_be_for_speech(test_set: TestSet) -> bool:
    """Return whether some version has no source text, or the source begins as if it were none."""
    if not all(version.has_source_text for version in test_set.history):
        return True
    first = [one.source for one in versions.segments(test_set.version, range(1, _FIRST_LINES + 1))]
    return may_name_audio(first) or all(line.isascii() and " " not in line for line in first)


def _is_a_reference(text: formats.TestSetText) -> bool:
    """Return whether the source is a reference, as a transcript is in speech recognition."""
    lines = list(map(bare, text.source_lines or [""] * text.size))
    for reference in text.references:
        pairs = zip(lines, map(bare, reference), strict=True)
        if sum(line == wording for line, wording in pairs if line) > text.size / 2:
            return True
    return False
