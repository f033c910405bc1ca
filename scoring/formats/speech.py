"""A test set for a leaderboard, whose source may be audio or may be missing."""

from dataclasses import replace

from scoring.errors import InputError
from scoring.formats.assembly import is_audio
from scoring.formats.common import audio
from scoring.formats.common.limits import Limits
from scoring.formats.common.messages import counted
from scoring.formats.common.model import NO_SELECTION, Selection, TestSetText, UnclearColumnsError
from scoring.formats.detection import detect
from scoring.formats.matching import arrange
from scoring.formats.matching.orders import texts_in
from scoring.formats.matching.sizes import fitted
from scoring.formats.parsed import GivenAs, TargetSide
from scoring.formats.reading import GivenFile
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File

_SOURCE_LEFT_OUT = (
    "The references come with a source text, which participants will not get. To hand it out, give "
    "that file as the source."
)
_SOURCE_IS_REFERENCE = "The text beside the audio is the reference, and participants would get it."
_ABOUT_TALKS = (
    "With resegmentation, each is a document. Without it, give their names as the documents, so "
    "that intervals and the hidden part go by recording."
)


def without_source_text(selection: Selection) -> Selection:
    """Return the selection for files that are all given as references.

    A transcript in them is not to be handed out, unless its column is chosen.
    """
    return selection if selection.source else replace(selection, source_is="audio")


def as_handed_out(text: TestSetText, *, is_source_given: bool) -> TestSetText:
    """Return a test set that was just read, as a leaderboard is to keep it."""
    if not is_source_given and text.audio and not audio.may_name_audio(text.audio):
        return replace(text, audio=None, warnings=[*text.warnings, _SOURCE_LEFT_OUT])
    has_unused_audio = any(map(audio.are_audio_files, [text.ids or [], *text.keys.values()]))
    if has_unused_audio and text.sources in text.references:
        raise UnclearColumnsError(_SOURCE_IS_REFERENCE, "Choose the audio with --source-column.")
    if text.audio and not text.documents and (talks := audio.talks(text.audio)):
        reading = f"The segments share {counted(len(set(talks)), 'recording')}. {_ABOUT_TALKS}"
        return replace(text, readings=[*text.readings, reading])
    return text


def for_resegmenting(text: TestSetText, selection: Selection = NO_SELECTION) -> TestSetText:
    """Return the test set as one for speech, where each recording is a document if it has none.

    Any links or ids in its source are then those of audio, unless they were said to be text.
    """
    if text.sources and not selection.source_is and audio.may_name_audio(text.sources):
        text = replace(text, sources=None, audio=text.sources)
    talks = audio.talks(text.audio) if text.audio and not text.documents else None
    return replace(text, documents=talks) if talks else text


def with_source(text: TestSetText, file: File, selection: Selection, limits: Limits) -> TestSetText:
    """Return the test set with the source in this file, whose rows go by their ids or in order."""
    content = Content(file, limits)
    parsed = GivenFile(content, detect(content), GivenAs.SOURCE, selection).read()
    parsed = fitted(parsed, text.size, "")
    # Only ids decide the order. The old source must not, as the new one may correct its order.
    outline = replace(text, sources=None, audio=None, references=[], scored=None)
    order = arrange(parsed, outline).order
    lines = texts_in(order, TargetSide(None, parsed.source or []))
    source = [line or "" for line in lines]
    if not any(source):
        raise InputError(f"{parsed.label} holds no source.")
    is_more_audio = not text.sources and not selection.source_is and audio.may_name_audio(source)
    if is_more_audio or is_audio(parsed, selection):
        return replace(text, sources=None, audio=source, warnings=parsed.warnings)
    return replace(text, sources=source, audio=None, warnings=parsed.warnings)


def identity(text: TestSetText) -> list[str] | None:
    """Return the lines by which test sets of the same source know each other, if there are any."""
    if text.audio and audio.only_count(text.audio):
        return None
    return text.source_lines
