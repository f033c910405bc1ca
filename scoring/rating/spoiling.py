"""Making a copy of an output that is clearly worse, but that does not look like a check.

A third to a half of it gives way to a stretch of another segment's output. The cuts fall between
clauses where they can, so the copy reads well, and only its meaning gives it away.
"""

import math
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import regex

from scoring.comparison.words import GRAPHEME, UNSPACED
from scoring.rating.shown_text import as_shown

# A shorter text would be replaced rather than spoiled. An unspaced character is half a word.
FEWEST_WORDS = 6
_SHORTEST_SHARE, _LONGEST_SHARE = 1 / 3, 1 / 2
# A stretch that has more of the words that it replaces might still be right.
_MOST_WORDS_KEPT = 0.5
_STARTS_TRIED = 12

_LETTER = rf"(?=[\p{{L}}\p{{N}}--[{UNSPACED}]]){GRAPHEME}"
_SPACED_WORD = rf"(?:{_LETTER})+(?:[-'’.,:/_=?&@]++(?:{_LETTER})+)*"
# A vowel that is written first, or a sign that stacks consonants, stays with the next letter.
_UNSPACED_WORD = (
    rf"(?=[\p{{L}}&&[{UNSPACED}]]){GRAPHEME}"
    rf"(?:(?<=[\p{{Logical_Order_Exception}}\u1039\u17d2])(?=\p{{L}}){GRAPHEME})*"
)
_WORD_OR_NOT = regex.compile(
    rf"(?P<spaced>{_SPACED_WORD})|(?P<unspaced>{_UNSPACED_WORD})|{GRAPHEME}", regex.VERSION1
)
# A stretch with one of these would catch the eye, or leave a bracket or a quotation half open.
_CONSPICUOUS = regex.compile(r"[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Bidi_Control}\p{S}\"@#/\n]")
_PAUSE = regex.compile(r"\p{Terminal_Punctuation}")


@dataclass(frozen=True)
class _RunOfWords:
    """Whole words of a text, and what lies between them."""

    start: int
    end: int
    text: str
    words: Sequence[str]
    awkwardness: float  # The lower it is, the less the stretch's cuts and content stand out.


class _CuttableText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [found for found in _WORD_OR_NOT.finditer(text) if found.lastgroup]
        gaps = (text[before.end() : after.start()] for before, after in pairwise(self.words))
        # This has one for the cut before each word, and one for that after the last.
        self._cut_costs = [0, *map(_cost_of_cut, gaps), 0]

    @property
    def length_in_words(self) -> float:
        return sum(0.5 if word["unspaced"] else 1 for word in self.words)

    def stretches(self, fewest: int, most: int, random: Random) -> Iterator[_RunOfWords]:
        """Yield some that have this many words, and that begin and end at the best cuts."""
        cost = [one + random.random() for one in self._cut_costs].__getitem__
        starts = sorted(range(len(self.words) - fewest + 1), key=cost)
        for first in starts[:_STARTS_TRIED]:
            stop = min(range(first + fewest, min(first + most, len(self.words)) + 1), key=cost)
            start, end = self.words[first].start(), self.words[stop - 1].end()
            text = self.text[start:end]
            words = [word[0].casefold() for word in self.words[first:stop]]
            awkwardness = cost(first) + cost(stop) + 4 * bool(_CONSPICUOUS.search(text))
            yield _RunOfWords(start, end, text, words, awkwardness)


def spoil(
    original: str, donors: Sequence[str], random: Random, *, unlike: Collection[str] = ()
) -> str | None:
    """Return a spoiled copy that is none of `unlike`, or None if there can be none.

    That is so if the text is too short, or if no donor has enough other words. The donors are
    outputs for other segments. All texts are `as_shown`.
    """
    text = _CuttableText(original)
    if text.length_in_words < FEWEST_WORDS:
        return None
    fewest = math.ceil(len(text.words) * _SHORTEST_SHARE)
    most = math.floor(len(text.words) * _LONGEST_SHARE)
    removed = min(text.stretches(fewest, most, random), key=lambda one: one.awkwardness)
    offered = [
        stretch
        for donor in donors
        for stretch in _CuttableText(donor).stretches(fewest, most, random)
        if _says_something_else(stretch, removed)
    ]
    for inserted in sorted(offered, key=lambda one: one.awkwardness + _misfit(one, removed)):
        copy = as_shown(original[: removed.start] + inserted.text + original[removed.end :])
        if copy != original and copy not in unlike:
            return copy
    return None


def _cost_of_cut(gap: str) -> int:
    """Return least for a cut between clauses, and most for one that may be inside a word."""
    if _PAUSE.search(gap):
        return 0
    return 1 if gap else 2


def _says_something_else(inserted: _RunOfWords, removed: _RunOfWords) -> bool:
    own = set(removed.words)
    return len(own.intersection(inserted.words)) <= _MOST_WORDS_KEPT * len(own)


def _misfit(inserted: _RunOfWords, removed: _RunOfWords) -> int:
    """Return how much it would stand out by its first letter's case, or by another script."""
    differs_in_case = inserted.text[0].isupper() != removed.text[0].isupper()
    return 2 * differs_in_case + 2 * len(_scripts(inserted) - _scripts(removed))


def _scripts(stretch: _RunOfWords) -> set[str]:
    """Return the first word of the name of each word's first letter, such as "LATIN"."""
    return {unicodedata.name(word[0], "").partition(" ")[0] for word in stretch.words}
