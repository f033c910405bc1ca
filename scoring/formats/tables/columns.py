"""The columns of a table: what their names say, and how a user names one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.formats.common import audio
from scoring.formats.common.languages import is_language, same_language
from scoring.formats.common.messages import listed, shown
from scoring.formats.common.model import UnclearColumnsError

_TEXT = r"(_?(text|sentence|segment))?s?"
# The names by which each kind of column is known. The first that fits holds. A label is anything
# to leave aside. A result is a reference or an output, whichever the file was given as.
_MEANINGS = {
    "document": r"doc(ument)?_?(id|name)|doc",
    "domain": r"domain|genre",
    "label": r"(.*_)?lang(uage)?(_.*)?|lp|(dataset|collection|system|sys|model|team|set)(_?id)?"
    r"|(.*_)?(speaker|spk|translator|annotator|author|rater|worker|client|user)_?id|speaker|author"
    r"|(.*_)?prompts?(_.*)?|video|screenshot|url|date|scores?(_.*)?|comments?|notes?|origlang|split",
    "id": r"(.*_)?id|(seg|segment|sent|sentence|line|tu|u|gu|uu)id|key|idx|index",
    "source": rf"(source|src|input|original|article|dialogue){_TEXT}",
    "reference": rf"(reference|ref|target|tgt|trg|gold){_TEXT}(_?[a-z]|_?\d+)?"
    r"|(refs|references|targets)_.*|(reference|gold)_(summary|translation)(_?\d+)?"
    r"|highlights|abstract",
    "output": rf"(hypothesis|hyp|output|prediction|pred|mt|candidate|generated|translated){_TEXT}"
    r"|(system|model|generated|predicted|machine)_(output|summary|translation)"
    r"|hypotheses|filtered_resps",
    "result": r"(translation|summary)(_?\d+)?|translations|summaries",
    "text": r"(text|sentence|segment)s?|content|document",
}
_PLACE = r"(file_?)?(path|name)|file|url|uri|link"
_AUDIO = rf"((src|source)_)?(audio|wav|recording)s?(_?({_PLACE}|id))?"
# This matches what may stand around a language in a name, as in translation.de or de_text.
_AROUND_A_LANGUAGE = re.compile(
    r"(?i)^.*\.|^(text|sentence|translation|source|src|target|tgt|reference|ref)_|_(text|sentence)$"
)
_LIST_POSITIONS = re.compile(r"(?<!\d)(\.\d+)+$")  # In claude-3.5, the 5 is none.
EACH_ITEM = ".*"  # After the name of a list, this chooses each of its items.


@dataclass(frozen=True, eq=False)
class Column:
    """A column of a table, a field of JSON records, or a language of a TMX file."""

    key: str  # What a `Selection` calls it.
    name: str  # Empty where there is no header.
    at: int | str  # Its index in a row.
    sample: Sequence[str] = ()  # Its first values.
    meaning: str | None = None  # What it holds, where the format itself tells.
    # For a list of texts, these are the columns of its items. Its own text is their lines.
    items: Sequence["Column"] = ()

    @property
    def title(self) -> str:
        return shown(self.name) or f"column {self.key}"

    @property
    def described(self) -> str:
        """The phrase by which a message names it, such as "column “summary”" or "column 2"."""
        if self.items:
            return f"the list “{self.title}” as one text"
        return f"column “{self.title}”" if self.name else self.title

    @property
    def field_name(self) -> str:
        """Its name without any position in a list, so "summary" for summary.1."""
        return _LIST_POSITIONS.sub("", self.name)

    @property
    def language(self) -> str | None:
        """The language that it is named after, unless its name means something else."""
        if self.meaning:  # This is TMX, where a second text in a language is named as "de (2)".
            return self.name.partition(" (")[0]
        has_listed_name = meaning_of_name(self.name) not in (None, "id")
        return None if has_listed_name else language_of_name(self.name)

    def has_word(self, pattern: str) -> bool:
        """Return whether any word of its name matches the pattern."""
        return any(re.fullmatch(pattern, word) for word in words_of_name(self.name))


def words_of_name(name: str) -> list[str]:
    """Return the words of a column's name, in small letters."""
    return re.findall(r"[^\W_]+", name.lower())


def meaning_of_name(name: str) -> str | None:
    """Return what a column of this name holds, or None if the name is not known."""
    name = "_".join(words_of_name(name))
    return next((what for what, names in _MEANINGS.items() if re.fullmatch(names, name)), None)


def is_audio_column(name: str, sample: Sequence[str]) -> bool:
    """Return whether a column names audio. The less its name says so, the more its values must."""
    if is_name_of_audio(name):
        return audio.may_name_audio(sample)
    if is_name_of_a_place(name):
        return audio.names_audio(sample) or audio.end_as_audio_files(sample)
    # In data sets of translation, a video only illustrates the source text.
    return name.lower() != "video" and audio.are_audio_files(sample)


def is_name_of_audio(name: str) -> bool:
    """Return whether a name is one such as audio, wav or audio_url."""
    return bool(re.fullmatch(_AUDIO, "_".join(words_of_name(name))))


def is_name_of_a_place(name: str) -> bool:
    """Return whether a name is one such as path, file or url, which may be that of audio."""
    return name.lower() != "name" and bool(re.fullmatch(_PLACE, "_".join(words_of_name(name))))


def language_of_name(name: str) -> str | None:
    """Return the language in a name such as de, text_de or translation.de, if there is one."""
    language = _AROUND_A_LANGUAGE.sub("", name)
    return language if is_language(language) else None


def in_language(columns: Sequence[Column], lang: str) -> list[Column]:
    """Return the columns that are named after exactly this language, or else after any region's."""
    words = words_of_name(lang)
    exactly = [
        one for one in columns if words_of_name(_AROUND_A_LANGUAGE.sub("", one.name)) == words
    ]
    return exactly or [one for one in columns if one.language and same_language(one.language, lang)]


def matches(columns: Sequence[Column], key: str) -> list[Column]:
    """Return the columns that a user may mean: by key, by name, by last name, or by language."""
    wanted = key.strip().lower()
    if not words_of_name(key):
        return [column for column in columns if column.key == key]
    return (
        [column for column in columns if column.key == key]
        or [column for column in columns if column.name.lower() == wanted]
        or [column for column in columns if column.name.lower().startswith(f"{wanted}-")]
        or [column for column in columns if wanted in _short_names(column)]
        or in_language(columns, key)
    )


def _short_names(column: Column) -> tuple[str, str]:
    """Return "de" for translation.de, and "summary" for summary.1, the one item of a list."""
    name = column.field_name.lower()
    return name, name.rpartition(".")[2]


def find(columns: Sequence[Column], key: str, label: str) -> Column:
    """Return the one column that a user means by `key`, or refuse. `label` names the file."""
    found = matches(columns, key)
    if len(found) != 1:
        raise UnclearColumnsError(
            f"{label} has {'more than one' if found else 'no'} column, field or language "
            f"“{shown(key)}”. It has {listed([column.title for column in found or columns], 20)}."
        )
    return found[0]
