"""Choosing among the places for a boundary that give equally few errors.

About four boundaries in ten have such a choice, and it moves the scores. It rests only on the
characters beside each place, so the system's own line breaks change nothing.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import category

from scoring.resegmentation.documents import takes_no_space

# These end a sentence in the Latin, Armenian, Arabic, Indic, Tibetan, Myanmar, Ethiopic, Khmer and
# East Asian scripts.
_STOPS = ".!?…։؟۔।॥།။።។。！？．｡"
_SENTENCE_END = re.compile(rf"""[{_STOPS}]["'“”‘’«»‹›)\]」』）】》]*\Z""")
# These belong to the text before them, and so do the marks of the categories Pe and Pf.
_FOLLOWERS = f"{_STOPS},;:，、；："
_CHARACTERS_SEEN = 12
_COST_WITHIN_A_SENTENCE = 2


class _Awkwardness(NamedTuple):
    """What speaks against a place. An earlier field outweighs all later ones."""

    splits_a_word: bool
    strands_punctuation: bool
    unlike_the_reference: int
    distance_from_the_middle: int


def likeliest_boundary(
    text: str, offsets: Sequence[int], ending: Sequence[str], starting: Sequence[str]
) -> int:
    """Return the index of the offset at which the system most likely began a new segment.

    `ending` and `starting` are the references of the segments before and after the boundary.
    """

    def awkwardness(index: int) -> _Awkwardness:
        offset = offsets[index]
        before, first = text[max(0, offset - _CHARACTERS_SEEN) : offset], text[offset : offset + 1]
        adjacent, before = before[-1:], before.rstrip()
        unlikeness = min(_unlikeness(before[-1:], one[-1]) for one in ending)
        unlikeness += min(_unlikeness(first, one[0]) for one in starting)
        if not _SENTENCE_END.search(before):
            unlikeness += _COST_WITHIN_A_SENTENCE
        return _Awkwardness(
            _splits_a_word(adjacent, first),
            _strands_punctuation(adjacent, first),
            unlikeness,
            abs(index - len(offsets) // 2),
        )

    return min(range(len(offsets)), key=awkwardness)


def _splits_a_word(last: str, first: str) -> bool:
    """Return whether two adjacent characters are of one word or number, or are a letter's parts."""
    if _kind(first) == "mark":
        return True
    return last.isalnum() and first.isalnum() and not takes_no_space(last + first)


def _strands_punctuation(last: str, first: str) -> bool:
    """Return whether one of two adjacent characters is punctuation that belongs to the other."""
    if not last.strip() or not first:
        return False
    return first in _FOLLOWERS or category(first) in ("Pe", "Pf") or category(last) == "Ps"


def _unlikeness(character: str, due: str) -> int:
    """Return 0 for the character that is due, 1 for another of its kind, and else 2."""
    return (character != due) + (_kind(character) != _kind(due))


def _kind(character: str) -> str:
    """Return a character's Unicode category, with all punctuation as one and all marks as one."""
    name = category(character) if character else ""
    return {"P": "punctuation", "M": "mark"}.get(name[:1], name)
