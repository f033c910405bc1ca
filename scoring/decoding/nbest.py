"""N-best lists as Moses writes them: `segment ||| text ||| features ||| score`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from scoring.decoding.model import Hypothesis
from scoring.errors import InputError
from scoring.formats import File, Limits
from scoring.formats.checks.structure import layout_warning
from scoring.formats.common.messages import counted
from scoring.formats.streams.content import Content, filled

_LINE = re.compile(r"\s*(?P<segment>[0-9]{1,9})\s*\|\|\|(?P<entry>.*)", re.DOTALL)
_FIRST_LINES = 20
_MOST_COMPARED = 50
_LONGEST_START = 500
# Candidates for one segment share at least so much, and so many times more than with another's.
_LEAST_LIKENESS, _LEAST_LEAD = 0.1, 1.5


@dataclass(frozen=True)
class _ListedText:
    line: int
    segment: int
    text: str


def line(segment: int, text: str, hypothesis: Hypothesis) -> str:
    return f"{segment} ||| {text} ||| log_prob={hypothesis.log_prob:.6f} ||| {hypothesis.score:.6f}"


def is_list(content: Content) -> bool:
    """Return whether most of a file's first lines are those of an n-best list."""
    lines = list(filter(None, re.split(r"[\r\n]+", content.start, maxsplit=_FIRST_LINES)))
    return sum(bool(_LINE.match(text)) for text in lines) > len(lines) / 2


def read(file: File, per_segment: int | None, limits: Limits) -> list[list[str]]:
    """Return each segment's candidates.

    With `per_segment`, the file is plain text with that many lines for each segment.
    """
    content = Content(file, limits)
    if not per_segment:
        return _listed_pools(content)
    if is_list(content):
        raise InputError(
            f"{content.label} is an n-best list, with numbered segments. Leave out --candidates."
        )
    return _plain_pools(content, content.all_lines(), per_segment)


def read_several(contents: Sequence[Content]) -> tuple[list[list[str]], list[str]]:
    """Return each segment's candidates from several lists of the same segments, and warnings."""
    first, *others = contents
    pools = _listed_pools(first)
    firsts = {segment: pool[0] for segment, pool in enumerate(pools)}
    warnings = []
    for content in others:
        more = _listed_pools(content)
        if len(more) != len(pools):
            raise InputError(
                f"The n-best list {content.label} has {counted(len(more), 'segment')}, but "
                f"{first.label} has {len(pools)}. Lists are pooled only for the same segments."
            )
        if not _are_alike([(segment, pool[0]) for segment, pool in enumerate(more)], firsts):
            warnings.append(
                f"The n-best lists {first.label} and {content.label} are pooled by segment, but "
                "seem to be for different segments. If they are shards, give each on its own."
            )
        for pool, candidates in zip(pools, more, strict=True):
            pool.extend(candidates)
    return pools, warnings


def _listed_pools(content: Content) -> list[list[str]]:
    candidates = _candidates(content)
    pools: dict[int, list[str]] = {}
    for candidate in candidates:
        pools.setdefault(candidate.segment, []).append(candidate.text)
    _check_numbering(content, pools.keys())
    _refuse_shards(content, candidates)
    return [pools[segment] for segment in sorted(pools)]


def _plain_pools(content: Content, lines: list[str], per_segment: int) -> list[list[str]]:
    """Cut the lines into pools. Only blank lines may be left over at the end."""
    used = len(lines) - len(lines) % per_segment
    if used == 0 or used < filled(lines):
        raise InputError(
            f"{content.label} has {len(lines):,} lines, which is not a multiple of {per_segment}."
        )
    return [lines[first : first + per_segment] for first in range(0, used, per_segment)]


def _candidates(content: Content) -> list[_ListedText]:
    """Return the candidate on each line, without the fields that follow its text.

    Tools differ in those fields, and a text may itself hold the separator. So the number of
    fields is taken from the entry that has the fewest separators.
    """
    lines = content.all_lines()
    entries = []
    for number, text in enumerate(lines, 1):
        if match := _LINE.fullmatch(text):
            entries.append((number, int(match["segment"]), match["entry"]))
        elif text:
            layout = None if entries else layout_warning(lines, is_output=True)
            raise InputError(
                f"{content.at(number)}: an n-best list has lines like “0 ||| text ||| score”. "
                "For plain text, give several files, or --candidates with the lines a segment."
                + (f" {layout}" if layout else "")
            )
    fields = min((entry.count("|||") for _, _, entry in entries), default=0)
    return [
        _ListedText(number, segment, entry.rsplit("|||", fields)[0].strip())
        for number, segment, entry in entries
    ]


def _check_numbering(content: Content, segments: Collection[int]) -> None:
    """Refuse segment numbers that do not run without a gap from 0 or from 1."""
    if not segments:
        raise InputError(f"{content.label} holds no candidate.")
    first = 0 if 0 in segments else 1
    for segment in range(first, first + len(segments)):
        if segment not in segments:
            raise InputError(f"{content.label} has no candidate for segment {segment}.")


def _refuse_shards(content: Content, candidates: list[_ListedText]) -> None:
    """Refuse a list whose numbers start again for other segments.

    Lists of the same segments that were joined start again too. Their texts show that they are.
    """
    lowest = min(candidate.segment for candidate in candidates)
    firsts: dict[int, str] = {}
    # Each round holds the candidates that return to a segment, until the numbers next start again.
    rounds: list[list[_ListedText]] = []
    previous = None
    for candidate in candidates:
        if candidate.segment != previous and candidate.segment in firsts:
            if candidate.segment == lowest or not rounds:
                rounds.append([])
            rounds[-1].append(candidate)
        firsts.setdefault(candidate.segment, candidate.text)
        previous = candidate.segment
    for returns in rounds:
        if not _are_alike([(one.segment, one.text) for one in returns], firsts):
            raise InputError(
                f"{content.at(returns[0].line)}: the segments' numbers start again at "
                f"{returns[0].segment}, with other texts, as where shards were joined. Number the "
                "segments through, or give each shard on its own. If the lines are for the same "
                "segments, sort them by number."
            )


def _are_alike(numbered_texts: list[tuple[int, str]], firsts: dict[int, str]) -> bool:
    """Return whether most texts resemble their segment's first candidate, and not a neighbour's."""
    sample = numbered_texts[:: len(numbered_texts) // _MOST_COMPARED + 1]
    alike = 0
    for segment, text in sample:
        neighbour = firsts.get(segment + 1, firsts.get(segment - 1, ""))
        by_chance = _likeness(text, neighbour)
        least = max(_LEAST_LIKENESS, _LEAST_LEAD * by_chance)
        alike += text == firsts[segment] or _likeness(text, firsts[segment]) > least
    return alike > len(sample) / 2


def _likeness(text: str, other: str) -> float:
    """Return the share of their character trigrams that two texts have in common, from 0 to 1."""
    ours, theirs = _trigrams(text), _trigrams(other)
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


def _trigrams(text: str) -> set[str]:
    start = text[:_LONGEST_START].lower()
    return {start[at : at + 3] for at in range(len(start) - 2)}
