"""The compared segments in blocks, so that neither counting nor searching holds them all at once.

A block comes in three forms. Each is bytes, with a line for each segment, and so can be stored.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from scoring.comparison.search import fold
from scoring.comparison.tokens import Phrase, Tokenization

_SEGMENTS_A_BLOCK = 250
_CHARACTERS_A_BLOCK = 300_000


class BlockForm(StrEnum):
    """In the last two forms a tab parts the texts of a line, so that no hit can span two texts."""

    SHOWN = "shown"  # each `ComparedSegment` as JSON
    FOLDED = "folded"  # all texts, as a search for text reads them
    TOKENS = "tokens"  # both outputs and the references, with a space around each token


@dataclass(frozen=True)
class ComparedSegment:
    """All that a page shows of one segment."""

    number: int
    domain: str | None
    source: str | None
    audio: str | None
    references: list[str]
    a: str
    b: str
    score_a: float
    score_b: float
    lead: float

    @property
    def translations(self) -> list[str]:
        return [self.a, self.b, *self.references]


def block_bounds(lengths: Iterable[int]) -> list[int]:
    """Given each segment's characters, return where each block starts and where the last ends."""
    bounds, characters, count = [0], 0, 0
    for count, length in enumerate(lengths, 1):
        characters += length
        if count - bounds[-1] == _SEGMENTS_A_BLOCK or characters >= _CHARACTERS_A_BLOCK:
            bounds.append(count)
            characters = 0
    return bounds if bounds[-1] == count else [*bounds, count]


def write_block(
    form: BlockForm, segments: Sequence[ComparedSegment], tokenization: Tokenization
) -> bytes:
    lines: Iterable[str]
    if form == BlockForm.SHOWN:
        lines = (json.dumps(vars(segment), ensure_ascii=False) for segment in segments)
    elif form == BlockForm.FOLDED:
        lines = ("\t".join(map(fold, [*one.translations, one.source or ""])) for one in segments)
    else:
        sides = zip(*(segment.translations for segment in segments), strict=True)
        rows = zip(*map(tokenization.spaced, sides), strict=True)
        lines = ("\t".join(f" {tokens} " for tokens in row) for row in rows)
    return "\n".join(lines).encode()


def read_segments(shown: bytes, lines: Iterable[int]) -> list[ComparedSegment]:
    """Return the segments in these lines of a block, which count from 0."""
    all_lines = shown.split(b"\n")
    return [ComparedSegment(**json.loads(all_lines[line])) for line in lines]


def read_sides(tokens: bytes) -> list[Sequence[str]]:
    """Return the tokenized texts of a block: those of both outputs, and of each reference."""
    rows = (line.split("\t") for line in tokens.decode().split("\n"))
    return list(zip(*rows, strict=True))


def as_whole_tokens(phrase: Phrase) -> str:
    """Return what a block of tokens holds wherever a text has the phrase."""
    return f" {phrase.spaced} "


def lines_with(wanted: bytes, block: bytes) -> list[int]:
    """Return the lines of a block that hold these bytes."""
    if wanted not in block:
        return []
    return [number for number, line in enumerate(block.split(b"\n")) if wanted in line]
