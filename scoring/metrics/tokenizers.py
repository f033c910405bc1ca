"""BLEU's common tokenizers. They give sacreBLEU's tokens, for many segments in one pass."""

import string
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.characters import CharacterKinds, decode, encode, spaces_around

Tokenizer = Callable[[Sequence[str]], list[list[str]]]

# ALONE is always a token; a STOP or a HYPHEN is one depending on the digits beside it.
_OTHER, _DIGIT, _EDGE, _ALONE, _STOP, _HYPHEN = range(1, 7)

_ENTITIES = (("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"))
_ASCII_KINDS = {
    **dict.fromkeys(string.punctuation, _ALONE),
    **dict.fromkeys(string.digits, _DIGIT),
    **{".": _STOP, ",": _STOP, "-": _HYPHEN, "'": _OTHER, "\n": _EDGE},
}
# The ranges that sacreBLEU's zh splits in effect. The first was meant to be Han above U+FFFF,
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
    # 13a pads a line with spaces, so its edges are like any other character.
    return _OTHER if character == "\n" else _ASCII_KINDS.get(character, _OTHER)


@CharacterKinds
def _zh_kinds(character: str) -> int:
    if any(low <= ord(character) <= high for low, high in _ZH_RANGES):
        return _ALONE
    return _ASCII_KINDS.get(character, _OTHER)


@CharacterKinds
def _intl_kinds(character: str) -> int:
    # sacreBLEU asks this package, whose Unicode tables are newer than Python's.
    import regex

    found = regex.match(r"(\p{N})|(\n)|(\p{S})|(\p{P})", character)
    return (_DIGIT, _EDGE, _ALONE, _STOP)[found.lastindex - 1] if found else _OTHER


def tokenize_13a(segments: Sequence[str]) -> list[list[str]]:
    text = "\n".join(map(_clean_13a, segments))
    return _split(text, _13a_kinds)


def tokenize_zh(segments: Sequence[str]) -> list[list[str]]:
    return _split("\n".join(text.strip().replace("\n", " ") for text in segments), _zh_kinds)


def tokenize_intl(segments: Sequence[str]) -> list[list[str]]:
    return _split("\n".join(text.rstrip().replace("\n", " ") for text in segments), _intl_kinds)


def tokenize_char(segments: Sequence[str]) -> list[list[str]]:
    return [list("".join(text.split())) for text in segments]


def tokenize_none(segments: Sequence[str]) -> list[list[str]]:
    return [text.split() for text in segments]


BUILT_IN_TOKENIZERS: dict[str, Tokenizer] = {
    "13a": tokenize_13a,
    "zh": tokenize_zh,
    "intl": tokenize_intl,
    "char": tokenize_char,
    "none": tokenize_none,
}


def _clean_13a(text: str) -> str:
    if "<" in text or "\n" in text:
        text = text.rstrip().replace("<skipped>", "").replace("-\n", "").replace("\n", " ")
    if "&" in text:
        for entity, character in _ENTITIES:
            text = text.replace(entity, character)
    return text


def _split(lines: str, kinds_of: CharacterKinds) -> list[list[str]]:
    points = encode(f"\n{lines}\n")
    kinds = kinds_of(points)
    marks = np.flatnonzero(kinds >= _ALONE)
    kind = kinds[marks]
    alone = (kind != _HYPHEN) | (kinds[marks - 1] == _DIGIT)
    stops = np.flatnonzero(kind == _STOP)
    alone[stops[_attached_stops(kinds, marks[stops])]] = False
    spaced = decode(spaces_around(points, marks[alone]))
    return [line.split() for line in spaced.split("\n")[1:-1]]


def _attached_stops(kinds: NDArray[np.uint8], stops: NDArray[np.intp]) -> NDArray[np.intp]:
    """Which of the stops get no spaces of their own, as in `3.5`.

    mteval splits off a stop after a non-digit, and then one before a non-digit. Each match of
    the first rule uses up two characters, so in a run of stops it finds every other one. Only
    a run's last stop can escape both rules: if a digit follows, and the run's length is odd
    after a digit or even after anything else. A line's edge is no non-digit either.
    """
    before, after = kinds[stops - 1], kinds[stops + 1]
    first, last = np.flatnonzero(before != _STOP), np.flatnonzero(after != _STOP)
    digit_before = (before[first] == _DIGIT) | (before[first] == _EDGE)
    digit_after = (after[last] == _DIGIT) | (after[last] == _EDGE)
    odd = (last - first) % 2 == 0
    attached: NDArray[np.intp] = last[digit_after & (odd == digit_before)]
    return attached
