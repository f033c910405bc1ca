"""Words as a reader sees them, and those in which two outputs differ."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# A word keeps its marks and joiners, so that no highlight breaks a letter or a ligature.
# Scripts without spaces go by the character.
_WORD = regex.compile(rf"[\w--[{_UNSPACED}]]+|(?=\S)\X", regex.VERSION1)
_NEEDS_NO_SPACE = regex.compile(rf"(?<=[{_UNSPACED}。，、！？：；]\p{{M}}*) | (?=[{_UNSPACED}])")
# Past this many words their order is ignored, as aligning them takes the square in bits.
_ALIGNED_WORDS = 10_000


class Piece(NamedTuple):
    text: str
    differs: bool
    in_reference: bool


def split(text: str) -> list[str]:
    words: list[str] = _WORD.findall(text)
    return words


def join(words: Iterable[str]) -> str:
    return str(_NEEDS_NO_SPACE.sub("", " ".join(words)))


def differences(a: str, b: str, references: Sequence[str]) -> tuple[list[Piece], list[Piece]]:
    """Both texts in pieces that join to the text again."""
    words_a, words_b = split(a), split(b)
    if max(len(words_a), len(words_b)) > _ALIGNED_WORDS:
        same_a, same_b = _shared(words_a, set(words_b)), _shared(words_b, set(words_a))
    else:
        same_a, same_b = _aligned(words_a, words_b)
    known = {word for reference in references for word in split(reference)}
    return _pieces(a, same_a, known), _pieces(b, same_b, known)


def _shared(words: Sequence[str], others: set[str]) -> set[int]:
    return {at for at, word in enumerate(words) if word in others}


def _aligned(a: Sequence[str], b: Sequence[str]) -> tuple[set[int], set[int]]:
    """The places of a longest common subsequence, by the columns of `scoring.metrics.lcs`.

    `difflib` takes cubic time on the repetitions of a system that is caught in a loop.
    """
    masks: dict[str, int] = {}
    for at, word in enumerate(a):
        masks[word] = masks.get(word, 0) | 1 << at
    columns = [(1 << len(a)) - 1]
    for word in b:
        matched = columns[-1] & masks.get(word, 0)
        columns.append(((columns[-1] + matched) | (columns[-1] ^ matched)) & columns[0])
    same_a, same_b, i, j = set(), set(), len(a), len(b)
    while i and j:
        if a[i - 1] == b[j - 1]:
            i, j = i - 1, j - 1
            same_a.add(i)
            same_b.add(j)
        elif columns[j] >> (i - 1) & 1:
            i -= 1
        else:
            j -= 1
    return same_a, same_b


def _pieces(text: str, same: set[int], known: set[str]) -> list[Piece]:
    runs: list[tuple[int, int, bool]] = []  # of differing words, alike in being known or not
    last = -2
    for at, match in enumerate(_WORD.finditer(text)):
        if at not in same:
            is_known = match[0] in known
            start = runs.pop()[0] if last == at - 1 and runs[-1][2] == is_known else match.start()
            runs.append((start, match.end(), is_known))
            last = at
    pieces, done = [], 0
    for start, end, is_known in runs:
        pieces += [Piece(text[done:start], False, False), Piece(text[start:end], True, is_known)]
        done = end
    return [piece for piece in (*pieces, Piece(text[done:], False, False)) if piece.text]
