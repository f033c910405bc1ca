"""The column of a table that names each segment's audio, which then stands for the source."""

from collections.abc import Iterator

from scoring.formats.common.audio import may_name_audio
from scoring.formats.common.model import Selection
from scoring.formats.parsed import GivenAs
from scoring.formats.tables.choosing.layout import Layout, named
from scoring.formats.tables.choosing.meanings import Meanings
from scoring.formats.tables.choosing.values import holds_audio
from scoring.formats.tables.columns import Column, is_name_of_a_place


def audio_column(meanings: Meanings, role: GivenAs, selection: Selection) -> Column | None:
    """Return the column that may stand for the source, unless a source was chosen or is text."""
    if not role.takes_source or selection.source or selection.source_is == "text":
        return None
    if not role.is_source and not meanings.has_text:
        return None  # Its last column is then the reference.
    free = [one for one in meanings.having("id", "label", "minor") if any(one.sample)]
    if found := next(filter(holds_audio, free), None):
        return found
    # A column such as "url" or "id" may be about anything, so it is taken only for want of another.
    if selection.source_is != "audio" and not (role.is_source and _has_only_references(meanings)):
        return None
    places = [one for one in free if is_name_of_a_place(one.name)]
    ids = [*meanings.having("id"), *meanings.having("document")] if role.is_source else []
    return next(iter([*places, *ids]), None)


def has_source_text(meanings: Meanings, role: GivenAs) -> bool:
    """Return whether one of the texts beside a column of audio may be the source.

    With no file of references, a table's only text is what was said, or its translation, and so
    must not be handed out.
    """
    if not meanings.has_text or _has_only_references(meanings):
        return False
    others = [one for one in meanings.texts if one not in meanings.having("reference")]
    if any(one in meanings.having("source") for one in others):
        return True
    if len(meanings.texts) > 1:
        return bool(others)
    return role is GivenAs.SOURCE and not meanings.having("reference", "result")


def is_unwanted_text(layout: Layout, role: GivenAs, selection: Selection) -> bool:
    """Return whether a file of references offers a text as the source, where audio is due."""
    if selection.source_is != "audio" or role.is_source or selection.source:
        return False
    return bool(layout.source and not layout.has_audio and not may_name_audio(layout.source.sample))


def audio_warnings(audio: Column, layout: Layout, meanings: Meanings) -> Iterator[str]:
    """Warn where a text beside the audio is the source or the reference, and no name says so."""
    if layout.source is audio:
        if layout.sides and layout.sides[0] not in meanings.having("reference", "result"):
            yield (
                f"{meanings.label}: {named(layout.sides)} is read as the reference, and "
                f"participants get only the audio in {named([audio])}. If they are to get that "
                "text, choose it as the source (--source-column)."
            )
    elif layout.source and layout.source not in meanings.having("source"):
        yield (
            f"{meanings.label}: {named([layout.source])} is read as the source, which participants "
            f"get. If they are to get only the audio in {named([audio])}, choose that as the "
            "source (--source-column)."
        )


def _has_only_references(meanings: Meanings) -> bool:
    return meanings.has_text and all(one.has_word("ref(erence)?s?") for one in meanings.texts)
