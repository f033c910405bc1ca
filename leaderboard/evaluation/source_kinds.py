"""Recording whether a version's source is text, audio or missing, and whether it has changed."""

from collections.abc import Sequence

from leaderboard.config.json_digests import json_digest
from leaderboard.models import Measure, Version
from scoring.errors import InputError
from scoring.formats import TestSetText
from scoring.formats.assembly import refuse_references_as_labels


def kind_of_source(text: TestSetText) -> Version.SourceKind:
    if text.sources:
        return Version.SourceKind.TEXT
    return Version.SourceKind.AUDIO if text.audio else Version.SourceKind.NONE


def record(version: Version, latest: Version | None, text: TestSetText) -> None:
    """Fill in the source of a new version, and refuse a metric that needs a text which it lacks."""
    version.source_kind = kind_of_source(text)
    reader = next((measure for measure in version.measures if measure.reads_source), None)
    if reader and not version.has_source_text:
        raise InputError(
            f"{reader.label} reads the source text, and the test set would have none. "
            "Leave that metric out, or give the source as text."
        )
    if latest is None:
        return
    first = latest.test_set.history[0].columns("source", "audio")
    source = [text.sources, text.audio]
    if source != [first.get("source"), first.get("audio")]:
        version.source_digest = json_digest(source)
        if version.has_source_text:  # New links change no score.
            version.digest = json_digest([version.digest, version.source_digest])
    if not has_first_text(version):
        refuse_references_as_labels(text, text.references)


def has_first_text(version: Version) -> bool:
    """Return whether the source is a text, and the one that the first version had.

    Otherwise participants also get documents that came later, which may be all they have to go by.
    """
    return version.has_source_text and not version.source_digest


def with_same_source(
    version: Version, measure: Measure, others: Sequence[Version]
) -> list[Version]:
    """Return those of the other versions that give the measure the source that this one does."""
    if not measure.reads_source:
        return list(others)
    return [other for other in others if other.source_digest == version.source_digest]
