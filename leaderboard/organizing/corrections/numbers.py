"""Lists of segments such as "3, 10-12", as organizers type them and as the log names them."""

import re
from collections.abc import Sequence
from itertools import groupby

from scoring.errors import InputError
from scoring.wording import plural

_MOST_RANGES = 50


def parse_numbers(text: str, segment_count: int) -> set[int]:
    """Return the segments that a list such as "3, 10-12" names."""
    numbers: set[int] = set()
    with_plain_dashes = re.sub(r"\s*[-–]\s*", "-", text)
    reached = 0
    for item in sorted(with_plain_dashes.replace(",", " ").split(), key=_parse_range):
        first, last = _parse_range(item)
        if first < 1 or last > segment_count:
            raise InputError(f"“{item}” is out of range: segments run from 1 to {segment_count:,}.")
        numbers.update(range(max(first, reached + 1), last + 1))  # Overlaps cost no time.
        reached = max(reached, last)
    if not numbers:
        raise InputError("Name at least one segment.")
    return numbers


def _parse_range(item: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", item):
        first, last = int(match[1]), int(match[2] or match[1])
        if first <= last:
            return first, last
    raise InputError(f"“{item}” is not a segment number or a range such as 10-12.")


def name_segments(numbers: Sequence[int]) -> str:
    """Return a phrase such as "segments 3, 10-12". A long list ends in "and 7 more"."""
    ranges: list[str] = []
    named = 0
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        if len(ranges) == _MOST_RANGES:
            break
        first, *others = [number for _, number in run]
        ranges.append(f"{first}-{others[-1]}" if others else str(first))
        named += 1 + len(others)
    rest = f" and {len(numbers) - named:,} more" if named < len(numbers) else ""
    return f"{plural('segment', len(numbers))} {', '.join(ranges)}{rest}"
