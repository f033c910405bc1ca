"""N-best lists as Moses writes them: `segment ||| text ||| features ||| score`."""

import re
from collections.abc import Collection
from itertools import chain

from scoring.decoding.model import Hypothesis
from scoring.errors import InputError
from scoring.formats import File, Limits
from scoring.formats.streams.content import Content, filled

_LINE = re.compile(r"\s*(?P<segment>[0-9]{1,9})\s*\|\|\|(?P<entry>.*)", re.DOTALL)


def line(segment: int, text: str, hypothesis: Hypothesis) -> str:
    return f"{segment} ||| {text} ||| log_prob={hypothesis.log_prob:.6f} ||| {hypothesis.score:.6f}"


def read(file: File, per_segment: int | None, limits: Limits) -> list[list[str]]:
    """Return each segment's candidates.

    With `per_segment`, the file is plain text with that many lines for each segment.
    """
    content = Content(file, limits)
    lines = [text for batch in content.lines() for text in batch]
    if per_segment:
        return _plain_pools(content, lines, per_segment)
    entries = _entries_by_segment(content, lines)
    _check_numbering(content, entries.keys())
    return _texts([entries[segment] for segment in sorted(entries)])


def _plain_pools(content: Content, lines: list[str], per_segment: int) -> list[list[str]]:
    """Cut the lines into pools. Only blank lines may be left over at the end."""
    used = len(lines) - len(lines) % per_segment
    if used == 0 or used < filled(lines):
        raise InputError(
            f"{content.label} has {len(lines):,} lines, which is not a multiple of {per_segment}."
        )
    return [lines[first : first + per_segment] for first in range(0, used, per_segment)]


def _entries_by_segment(content: Content, lines: list[str]) -> dict[int, list[str]]:
    """Return what follows the segment's number on each line, grouped by that number."""
    entries: dict[int, list[str]] = {}
    for number, text in enumerate(lines, 1):
        if match := _LINE.fullmatch(text):
            entries.setdefault(int(match["segment"]), []).append(match["entry"])
        elif text:
            raise InputError(
                f"{content.at(number)}: an n-best list has lines like “0 ||| text ||| score”. "
                "For plain text, give several files, or --candidates with the lines a segment."
            )
    return entries


def _check_numbering(content: Content, segments: Collection[int]) -> None:
    """Refuse segment numbers that do not run without a gap from 0 or from 1."""
    if not segments:
        raise InputError(f"{content.label} holds no candidate.")
    first = 0 if 0 in segments else 1
    for segment in range(first, first + len(segments)):
        if segment not in segments:
            raise InputError(f"{content.label} has no candidate for segment {segment}.")


def _texts(pools: list[list[str]]) -> list[list[str]]:
    """Return each entry without the fields that follow its text.

    Tools differ in those fields, and a text may itself hold the separator. So the number of
    fields is taken from the entry that has the fewest separators.
    """
    fields = min(entry.count("|||") for entry in chain.from_iterable(pools))
    return [[entry.rsplit("|||", fields)[0].strip() for entry in pool] for pool in pools]
