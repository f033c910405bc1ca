"""Words as a reader sees them, and those in which two outputs differ."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# A word keeps its marks and joiners, so that no highlight breaks a letter or a ligature.
# Scripts without spaces go by the character.
_WORD = regex.compile(rf"[\w--[{_UNSPACED}]]+|(?=\S)\X", regex.VERSION1)
_NEEDS_NO_SPACE = regex.compile(rf"(?<=[{_UNSPACED}。，、]\p{{M}}*) | (?=[{_UNSPACED}])")
# Past this many words, the matcher skips the commonest, or its time would grow as their square.
_EXACT_WORDS = 1000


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
    matcher = SequenceMatcher(None, words_a, words_b, autojunk=len(words_b) > _EXACT_WORDS)
    blocks = matcher.get_matching_blocks()
    same_a = {block.a + at for block in blocks for at in range(block.size)}
    same_b = {block.b + at for block in blocks for at in range(block.size)}
    known = {word for reference in references for word in split(reference)}
    return _pieces(a, same_a, known), _pieces(b, same_b, known)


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
