"""Whether lines are in another order than their guide as a whole, and not just shifted.

Lengths that do not follow the guide's prove nothing alone, since those of summaries do not either.
Rare words tell the two apart. Where there are too few, the lengths may still fit once sorted.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.formats.checks.lengths import BesideGuide, fit_only_when_sorted
from scoring.formats.checks.shifts import find_shifts

# Chinese and Japanese have no spaces, so a few of their letters stand for a word.
_WORD = r"\d+|[\u3040-\u9fff]{1,3}|[^\W\d\u3040-\u9fff]+"
_LONGEST_START = 1000  # Only so many characters of a line are looked at.
# The first few lines are enough to clear a sound file.
_FIRST_LOOK, _FULL_LOOK = 200, 5000
_FEWEST_LINKS = 5
_LEAST_LINKED_SHARE = 0.25
_MOST_IN_PLACE_SHARE = 0.2


@dataclass(frozen=True)
class _Links:
    """Where the rare words of lines are in the guide. A word is rare if each side has it once."""

    lines: int  # So many lines have several rare words.
    in_place: int  # So many have some rare word in their own line of the guide.
    elsewhere: int  # So many have most of them, and at least two, in one other line.

    @property
    def show_order(self) -> bool:
        return self.in_place > max(2, _MOST_IN_PLACE_SHARE * self.lines)

    @property
    def show_disorder(self) -> bool:
        return self.elsewhere >= max(_FEWEST_LINKS, _LEAST_LINKED_SHARE * self.lines)


def is_in_step(guide: Sequence[str], lines: Sequence[str], *, is_source: bool) -> bool:
    """Return whether nothing shows that the lines are shifted or out of order."""
    beside = BesideGuide(guide, lines)
    return not find_shifts(beside) and not is_out_of_order(beside, is_source=is_source)


def is_out_of_order(beside: BesideGuide, *, is_source: bool) -> bool:
    """Return whether the lines belong to other lines of the guide than their own.

    Against a reference only words count, as two summaries of the same texts have lengths that fit
    once sorted.
    """
    guide, lines = beside.guide, beside.lines
    if len(lines) < _FEWEST_LINKS or beside.lengths_follow:
        return False
    for size in (_FIRST_LOOK, _FULL_LOOK):
        links = _links(guide[:size], lines[:size])
        if links.show_order:
            return False
    return links.show_disorder or (is_source and fit_only_when_sorted(guide, lines))


def _links(guide: Sequence[str], lines: Sequence[str]) -> _Links:
    in_guide = _line_of_each_rare_word(guide)
    places: dict[int, Counter[int]] = {}
    for word, at in _line_of_each_rare_word(lines).items():
        if word in in_guide:
            places.setdefault(at, Counter())[in_guide[word]] += 1
    in_place = sum(at in counts for at, counts in places.items())
    several = {at: counts for at, counts in places.items() if counts.total() > 1}
    elsewhere = sum(
        at not in counts and max(counts.values()) > counts.total() / 2
        for at, counts in several.items()
    )
    return _Links(len(several), in_place, elsewhere)


def _line_of_each_rare_word(texts: Sequence[str]) -> dict[str, int]:
    """Return the index of the line of each word that is in only one line."""
    found: dict[str, int | None] = {}
    for at, text in enumerate(texts):
        for word in set(re.findall(_WORD, text[:_LONGEST_START].lower())):
            found[word] = None if word in found else at
    return {word: at for word, at in found.items() if at is not None}
