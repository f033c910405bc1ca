"""Tokenizers for BLEU and chrF++. They give sacreBLEU's tokens, for many segments in one pass."""

import string
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.characters import CharacterKinds
from scoring.metrics.words import Lines, Words

Tokenizer = Callable[[Sequence[str]], Words]

# These are the kinds of character, and `_split` relies on their order. An EDGE is the start or the
# end of a line. ALONE is always a token; a STOP or a HYPHEN is one depending on digits beside it.
_SPACE, _EDGE, _OTHER, _DIGIT, _ALONE, _STOP, _HYPHEN = range(1, 8)

_ENTITIES = (("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"))
_ASCII_KINDS = {
    **dict.fromkeys(string.punctuation, _ALONE),
    **dict.fromkeys(string.digits, _DIGIT),
    **{".": _STOP, ",": _STOP, "-": _HYPHEN, "'": _OTHER},
}
# sacreBLEU's zh in effect splits these ranges. The first was meant to be Han above U+FFFF,
# which stays whole instead. Published scores depend on both accidents.
_ZH_RANGES = (
    (0x2001, 0x2A6D),
    (0x2E80, 0x2FDF),
    (0x2FF0, 0x303F),
    (0x3100, 0x312F),
    (0x31A0, 0x31EF),
    (0x3200, 0x4DB5),
    (0x4E00, 0x9FBB),
    (0xF900, 0xFA2D),
    (0xFA30, 0xFA6A),
    (0xFA70, 0xFAD9),
    (0xFE10, 0xFE1F),
    (0xFE30, 0xFE4F),
    (0xFF00, 0xFFEF),
)


@CharacterKinds
def _13a_kinds(character: str) -> int:
    # 13a pads a line with spaces, so its edges are like any other space.
    return _SPACE if character.isspace() else _ASCII_KINDS.get(character, _OTHER)


@CharacterKinds
def _zh_kinds(character: str) -> int:
    if character.isspace():
        return _EDGE if character == "\n" else _SPACE
    if any(low <= ord(character) <= high for low, high in _ZH_RANGES):
        return _ALONE
    return _ASCII_KINDS.get(character, _OTHER)


@CharacterKinds
def _intl_kinds(character: str) -> int:
    # sacreBLEU asks this package, whose Unicode tables are newer than Python's.
    import regex

    if character.isspace():
        return _EDGE if character == "\n" else _SPACE
    for category, kind in ((r"\p{N}", _DIGIT), (r"\p{S}", _ALONE), (r"\p{P}", _STOP)):
        if regex.match(category, character):
            return kind
    return _OTHER


@CharacterKinds
def _plain_kinds(character: str) -> int:
    if character.isspace():
        return _SPACE
    return _ALONE if character in string.punctuation else _OTHER


def tokenize_13a(segments: Sequence[str]) -> Words:
    return _split(Lines(list(map(_clean_13a, segments))), _13a_kinds)


def tokenize_zh(segments: Sequence[str]) -> Words:
    return _split(Lines([text.strip() for text in segments]), _zh_kinds)


def tokenize_intl(segments: Sequence[str]) -> Words:
    return _split(Lines([text.rstrip() for text in segments]), _intl_kinds)


def tokenize_char(segments: Sequence[str]) -> Words:
    lines = Lines(segments)
    kept = _plain_kinds(lines.points) != _SPACE
    return lines.words(kept, np.zeros_like(kept))


def tokenize_none(segments: Sequence[str]) -> Words:
    lines = Lines(segments)
    kept = _plain_kinds(lines.points) != _SPACE
    return lines.words(kept, kept)


def tokenize_chrf(segments: Sequence[str]) -> Words:
    """Return chrF++'s words. One punctuation mark is split off each: the last or else the first."""
    lines = Lines(segments)
    kinds = _plain_kinds(lines.points)
    kept = kinds != _SPACE
    whole = lines.words(kept, kept)
    lasts = whole.ends - 1
    candidates = np.where(kinds[lasts] == _ALONE, lasts, whole.starts)
    joining = kept.copy()
    joining[candidates] = kinds[candidates] != _ALONE
    return lines.words(kept, joining)


BUILT_IN_TOKENIZERS: dict[str, Tokenizer] = {
    "13a": tokenize_13a,
    "zh": tokenize_zh,
    "intl": tokenize_intl,
    "char": tokenize_char,
    "none": tokenize_none,
}


def _clean_13a(text: str) -> str:
    """Undo the markup and the line breaks that mteval-v13a undoes."""
    if "<" in text or "\n" in text:
        text = text.rstrip().replace("<skipped>", "").replace("-\n", "").replace("\n", " ")
    if "&" in text:
        for entity, character in _ENTITIES:
            text = text.replace(entity, character)
    return text


def _split(lines: Lines, kinds_of: CharacterKinds) -> Words:
    """Split at white space, and around each mark that mteval's rules make a token of its own."""
    kinds = kinds_of(lines.points)
    marks = np.flatnonzero(kinds >= _ALONE)
    mark_kinds = kinds[marks]

    # A hyphen stays in its word unless it follows a digit, and so do some stops.
    stays_in_word = (mark_kinds == _HYPHEN) & (kinds[marks - 1] != _DIGIT)
    stops = np.flatnonzero(mark_kinds == _STOP)
    stays_in_word[stops[_attached_stops(kinds, marks[stops])]] = True

    kept = kinds > _EDGE
    joining = kept.copy()
    joining[marks] = stays_in_word
    return lines.words(kept, joining)


def _attached_stops(kinds: NDArray[np.uint8], stops: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the indexes, in `stops`, of those that get no spaces of their own, as in `3.5`.

    mteval splits off a stop after a non-digit, and then one before a non-digit. Each match of
    the first rule uses up two characters, so in a run of stops it finds every other one. Only
    a run's last stop can escape both rules: if a digit follows, and the run's length is odd
    after a digit or even after anything else. A line's edge is no non-digit either.
    """
    before, after = kinds[stops - 1], kinds[stops + 1]
    first, last = np.flatnonzero(before != _STOP), np.flatnonzero(after != _STOP)
    digit_before = (before[first] == _DIGIT) | (before[first] == _EDGE)
    digit_after = (after[last] == _DIGIT) | (after[last] == _EDGE)
    odd_length = (last - first + 1) % 2 == 1
    attached: NDArray[np.intp] = last[digit_after & (odd_length == digit_before)]
    return attached
