"""The column of a table that names each segment's audio, which then stands for the source."""

import re

from scoring.formats.common.audio import names_audio
from scoring.formats.common.model import Selection
from scoring.formats.parsed import GivenAs
from scoring.formats.tables.choosing.layout import Layout, named
from scoring.formats.tables.choosing.meanings import Meanings
from scoring.formats.tables.choosing.values import holds_audio
from scoring.formats.tables.columns import Column, is_name_of_a_place

_OTHER_FILE = r"\.[A-Za-z]{2,5}\Z"


def audio_column(meanings: Meanings, role: GivenAs, selection: Selection) -> Column | None:
    """Return the column that may stand for the source, unless a source was chosen or is text."""
    if not role.takes_source or selection.source or selection.source_is == "text":
        return None
    free = [one for one in meanings.having("id", "label", "minor") if any(one.sample)]
    if found := next(filter(holds_audio, free), None):
        return found
    if found := next(filter(_names_files_without_text, free), None):
        return found
    # A column such as "url" or "id" may be about anything, so it is taken only for want of text.
    if selection.source_is != "audio" and not _lacks_source_text(meanings):
        return None
    places = [one for one in free if is_name_of_a_place(one.name)]
    ids = [*meanings.having("id"), *meanings.having("document")] if role.is_source else []
    return next(iter([*places, *ids]), None)


def has_source_text(meanings: Meanings) -> bool:
    """Return whether one of the texts beside a column of audio may be the source.

    A table's only text is what was said, or its translation, and so must not be handed out.
    """
    if _lacks_source_text(meanings):
        return False
    others = [one for one in meanings.texts if one not in meanings.having("reference")]
    is_named_source = any(one in meanings.having("source") for one in others)
    return is_named_source or (len(meanings.texts) > 1 and bool(others))


def is_unwanted_text(layout: Layout, role: GivenAs, selection: Selection) -> bool:
    """Return whether a file of references offers a text as the source, where audio is due."""
    if selection.source_is != "audio" or role.is_source or selection.source:
        return False
    return bool(layout.source and not layout.has_audio and not names_audio(layout.source.sample))


def unused_audio_warning(audio: Column, source: Column, label: str) -> str:
    return (
        f"{label}: {named([source])} is read as the source, which participants get. If they are "
        f"to get only the audio in {named([audio])}, choose that as the source (--source-column)."
    )


def _names_files_without_text(column: Column) -> bool:
    """Return whether a column such as "path" has links or ids, and none of a text or a picture."""
    is_named_so = is_name_of_a_place(column.name) and column.has_word("(file)?(path|name)?")
    is_other_kind = any(re.search(_OTHER_FILE, value) for value in column.sample)
    return is_named_so and names_audio(column.sample) and not is_other_kind


def _lacks_source_text(meanings: Meanings) -> bool:
    """Return whether the table has no text, or none but what is named as a reference."""
    return not meanings.has_text or all(one.has_word("ref(erence)?s?") for one in meanings.texts)
