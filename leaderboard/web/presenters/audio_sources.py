"""How the pages speak of a source that is audio, and link to it. They never embed it."""

from collections.abc import Iterable
from typing import Protocol

from django.utils.safestring import SafeString

from leaderboard.models import TestSet, Version
from scoring.comparison.audio_links import audio_html

_REMARKS = {
    Version.SourceKind.AUDIO: "The source is audio",
    Version.SourceKind.NONE: "The source is audio, handed out separately",
}
_DOWNLOADS = {Version.SourceKind.AUDIO: "Audio list", Version.SourceKind.NONE: "Segment list"}


class ShownSegment(Protocol):
    source: str
    audio: str


def source_remark(test_set: TestSet) -> str:
    """Return a phrase on a source that is not text, or else nothing."""
    return _REMARKS.get(Version.SourceKind(test_set.version.source_kind), "")


def download_name(test_set: TestSet) -> str:
    """Return what to call the file that participants line their output up with."""
    return _DOWNLOADS.get(Version.SourceKind(test_set.version.source_kind), "Source")


def source_heading(rows: Iterable[ShownSegment]) -> str:
    """Return the heading of the sources' column in a table of these rows, if it needs one."""
    headings = ("Audio" if row.audio else "Source" for row in rows if row.audio or row.source)
    return next(headings, "")


def audio_link(name: str) -> SafeString:
    return SafeString(audio_html(name))
