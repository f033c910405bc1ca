"""N-best lists as Moses writes them: `segment ||| text ||| features ||| score`."""

import re

from scoring.decoding.model import Hypothesis
from scoring.errors import InputError
from scoring.formats import File, Limits
from scoring.formats.streams.content import Content, filled

_ENTRY = re.compile(r"\s*([0-9]{1,9})\s*\|\|\|(.*)", re.DOTALL)


def line(segment: int, text: str, hypothesis: Hypothesis) -> str:
    return f"{segment} ||| {text} ||| log_prob={hypothesis.log_prob:.6f} ||| {hypothesis.score:.6f}"


def read(file: File, each: int | None, limits: Limits) -> list[list[str]]:
    """Each segment's candidates. With `each`, the file has that many plain lines for each."""
    content = Content(file, limits)
    lines = [text for batch in content.lines() for text in batch]
    if each:
        count = len(lines) - len(lines) % each
        if count < max(filled(lines), 1):
            raise InputError(
                f"{content.label} has {len(lines):,} lines, which is not a multiple of {each}."
            )
        return [lines[first : first + each] for first in range(0, count, each)]
    pools: dict[int, list[str]] = {}
    for number, text in enumerate(lines, 1):
        if match := _ENTRY.fullmatch(text):
            pools.setdefault(int(match[1]), []).append(match[2])
        elif text:
            raise InputError(
                f"{content.at(number)}: an n-best list has lines like “0 ||| text ||| score”. "
                "For plain text, give several files, or --candidates with the lines a segment."
            )
    if not pools:
        raise InputError(f"{content.label} holds no candidate.")
    first = min(min(pools), 1)
    for segment in range(first, first + len(pools)):
        if segment not in pools:
            raise InputError(f"{content.label} has no candidate for segment {segment}.")
    # Tools differ in the fields after the text, and a text may itself hold the separator.
    fields = min(rest.count("|||") for pool in pools.values() for rest in pool)
    return [[rest.rsplit("|||", fields)[0].strip() for rest in pools[key]] for key in sorted(pools)]
