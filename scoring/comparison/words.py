"""Words as a reader sees them, and those in which two outputs differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# A grapheme is one character as a reader sees it. In a row of flags, `\X` alone would count back
# to the row's start for each flag, which takes quadratic time.
GRAPHEME = r"(?:\p{Regional_Indicator}{2}(?=\p{Regional_Indicator})|\X)"
# A word keeps its marks and joiners, so that no highlight breaks a letter or a ligature.
# Scripts without spaces go by the character.
_WORD = regex.compile(rf"[\w--[{UNSPACED}]]+|(?=\S){GRAPHEME}", regex.VERSION1)
_NEEDS_NO_SPACE = regex.compile(rf"(?<=[{UNSPACED}。，、！？：；]\p{{M}}*) | (?=[{UNSPACED}])")
# Past this many words their order is ignored, as aligning them takes the square in bits.
_ALIGNED_WORDS = 10_000


class Piece(NamedTuple):
    """A stretch of an output. `in_reference` is set only for one that differs from the other."""

    text: str
    differs: bool = False
    in_reference: bool = False


@dataclass
class _DifferingRun:
    """The characters of neighbouring words that differ, and are all in a reference or all not."""

    start: int
    end: int
    in_reference: bool


def split(text: str) -> list[str]:
    words: list[str] = _WORD.findall(text)
    return words


def join(tokens: Sequence[str]) -> str:
    """Return the tokens as a text. Single characters get spaces only if their script has them."""
    spaced = " ".join(tokens)
    if any(len(token) > 1 for token in tokens):
        return spaced
    return str(_NEEDS_NO_SPACE.sub("", spaced))


def differences(a: str, b: str, references: Sequence[str]) -> tuple[list[Piece], list[Piece]]:
    """Return each text cut into pieces that join to the text again."""
    words_a, words_b = split(a), split(b)
    if max(len(words_a), len(words_b)) > _ALIGNED_WORDS:
        same_a, same_b = _shared(words_a, set(words_b)), _shared(words_b, set(words_a))
    else:
        same_a, same_b = _aligned(words_a, words_b)
    reference_words = {word for reference in references for word in split(reference)}
    return _pieces(a, same_a, reference_words), _pieces(b, same_b, reference_words)


def _shared(words: Sequence[str], others: set[str]) -> set[int]:
    """Return the places of the words that are among `others`."""
    return {at for at, word in enumerate(words) if word in others}


def _aligned(a: Sequence[str], b: Sequence[str]) -> tuple[set[int], set[int]]:
    """Return the places that a longest common subsequence has in `a` and in `b`.

    `difflib` takes cubic time on the repetitions of a system that is caught in a loop.
    """
    columns = _lcs_columns(a, b)
    same_a, same_b = set(), set()
    # Walk back through the table. These count the words that are still to be aligned.
    left_a, left_b = len(a), len(b)
    while left_a and left_b:
        if a[left_a - 1] == b[left_b - 1]:
            left_a -= 1
            left_b -= 1
            same_a.add(left_a)
            same_b.add(left_b)
        elif (columns[left_b] >> (left_a - 1)) & 1:  # This word of `a` adds nothing.
            left_a -= 1
        else:
            left_b -= 1
    return same_a, same_b


def _lcs_columns(a: Sequence[str], b: Sequence[str]) -> list[int]:
    """Return the table of longest common subsequences, with each column in one integer.

    Bit i of column j is 0 where `a[i]` makes the subsequence with `b[:j]` one longer.
    `scoring.metrics.lcs` explains the step from one column to the next.
    """
    places_in_a: dict[str, int] = {}
    for at, word in enumerate(a):
        places_in_a[word] = places_in_a.get(word, 0) | (1 << at)
    all_bits = (1 << len(a)) - 1
    columns = [all_bits]
    for word in b:
        previous = columns[-1]
        matched = previous & places_in_a.get(word, 0)
        columns.append(((previous + matched) | (previous ^ matched)) & all_bits)
    return columns


def _pieces(text: str, same: set[int], reference_words: set[str]) -> list[Piece]:
    """Cut the text into its runs of differing words and what lies between them."""
    pieces = []
    done = 0
    for run in _differing_runs(text, same, reference_words):
        pieces.append(Piece(text[done : run.start]))
        pieces.append(Piece(text[run.start : run.end], differs=True, in_reference=run.in_reference))
        done = run.end
    pieces.append(Piece(text[done:]))
    return [piece for piece in pieces if piece.text]


def _differing_runs(text: str, same: set[int], reference_words: set[str]) -> list[_DifferingRun]:
    """Return the runs of words whose places are not in `same`."""
    runs: list[_DifferingRun] = []
    for at, word in enumerate(_WORD.finditer(text)):
        if at in same:
            continue
        in_reference = word[0] in reference_words
        follows_run = at > 0 and at - 1 not in same
        if follows_run and runs[-1].in_reference == in_reference:
            runs[-1].end = word.end()
        else:
            runs.append(_DifferingRun(word.start(), word.end(), in_reference))
    return runs
