"""Which test sentences occur in training data."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from scoring.formats import File, Limits, read_segments
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.detection import detect
from scoring.formats.streams.content import Content
from scoring.testsets.rows import Progress
from scoring.testsets.text import sentence_keys


@dataclass(frozen=True)
class Match:
    segment: int  # 1-based
    side: int  # 0 is the source
    position: int | None  # the first matching line, 1-based; None unless it is plain text
    times: int
    exact: bool  # if not, the texts differ in case, spacing, punctuation or Unicode form


@dataclass(frozen=True)
class Overlap:
    segments: int
    training_texts: int
    seen: list[int]  # the segments with a match on any side
    matches: list[Match]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "matches": [Match(**one) for one in data["matches"]]})


def search_file(
    sides: Sequence[Sequence[str]],
    file: File,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> Overlap:
    """`find_overlap` in a training file of any format."""
    content = Content(file, limits, streamed=True)
    if detect(content) == "text":
        return find_overlap(sides, content.lines(progress))
    # Other formats are read column by column, so a text's number leads nowhere.
    found = find_overlap(sides, read_segments(file, limits=limits))
    return replace(found, matches=[replace(match, position=None) for match in found.matches])


def find_overlap(sides: Sequence[Sequence[str]], training: Iterable[list[str]]) -> Overlap:
    """Look for each side of each test segment among all training texts, streamed in batches.

    A match points at the first exact occurrence, or else at the first near one.
    """
    keys = [sentence_keys(side) for side in sides]
    wanted = {key for side in keys for key in side if key}
    texts = {text.strip() for side in sides for text in side}
    times: dict[str, int] = defaultdict(int)
    first_near: dict[str, int] = {}
    first_exact: dict[str, int] = {}
    read = 0
    for batch in training:
        for at, key in enumerate(sentence_keys(batch)):
            if key in wanted:
                times[key] += 1
                first_near.setdefault(key, read + at + 1)
                if (text := batch[at].strip()) in texts:
                    first_exact.setdefault(text, read + at + 1)
        read += len(batch)

    matches = []
    for row, row_keys in enumerate(zip(*keys, strict=True)):
        for side, key in enumerate(row_keys):
            if key in times:
                exact = first_exact.get(sides[side][row].strip())
                position = exact or first_near[key]
                matches.append(Match(row + 1, side, position, times[key], exact is not None))
    seen = sorted({match.segment for match in matches})
    return Overlap(len(sides[0]) if sides else 0, read, seen, matches)
