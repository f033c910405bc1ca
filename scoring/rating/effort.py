"""How long raters take, at the pace of WMT24's annotators or at one that was observed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import regex

from scoring.rating.shown_text import as_shown
from scoring.testsets.positions import stride

# These three are fitted by least squares to the time between one answer and the next in a wave of
# WMT24's ESA ratings, into Hindi and Czech. `tests/scoring/rating/test_effort.py` fits them anew.
SECONDS_TO_SCORE = 13.5
SECONDS_PER_LETTER = 0.082
ERROR_MARKS_FACTOR = 1.17
# Those ratings have no summaries and no audio, so these are usual speeds, in letters a second.
_READING_SPEED, _SPEAKING_SPEED = 20, 15
# A rater is thought to have paused if a segment took this long, and so many times the expected.
_BREAK_SECONDS, _BREAK_TIMES = 300, 4
# Nobody reads in less than this share of the expected time. Such answers were only clicked in.
_FASTEST_FACTOR = 0.1
_FEWEST_TIMED_ITEMS = 100
_MOST_SEGMENTS_MEASURED = 500
# A character of these scripts says about as much as so many letters of English.
_DENSE_SCRIPTS = (
    (regex.compile(r"\p{Han}+"), 3.4),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}]+"), 1.6),
    (regex.compile(r"\p{Hangul}+"), 2.4),
)


@dataclass(frozen=True)
class SegmentToRate:
    source: str
    outputs: Collection[str]  # Those that look the same are rated once.
    has_audio: bool = False


@dataclass(frozen=True)
class Chores:
    """What a round asks of its raters."""

    criteria: int = 1
    marks_errors: bool = False
    spoiled_percent: int = 0  # of all items

    def seconds_for(self, text: str) -> float:
        """Return how long it takes to check an output against its source, and to answer."""
        once = SECONDS_TO_SCORE + SECONDS_PER_LETTER * letters(text)
        further_scores = SECONDS_TO_SCORE * (self.criteria - 1)
        return once * (ERROR_MARKS_FACTOR if self.marks_errors else 1) + further_scores


@dataclass(frozen=True)
class Effort:
    items: int  # with the spoiled copies
    seconds: float  # at WMT24's pace


@dataclass(frozen=True)
class TimedSegment:
    """How long a rater took over the items of one segment."""

    items: int
    seconds: float
    expected_seconds: float

    @property
    def had_a_break(self) -> bool:
        return self.seconds > max(_BREAK_SECONDS, _BREAK_TIMES * self.expected_seconds)


@dataclass(frozen=True)
class Pace:
    items: int  # that were timed
    factor: float  # how many times as long they took as WMT24's annotators would


def effort_of(segments: Sequence[SegmentToRate], chores: Chores) -> Effort:
    """Return the work that these segments make. Of many, only a stride is read closely."""
    if not segments:
        return Effort(0, 0.0)
    sample = stride(len(segments), min(len(segments), _MOST_SEGMENTS_MEASURED))
    with_spoiled = 100 / (100 - chores.spoiled_percent)
    distinct = shown = seconds = 0.0
    for segment in (segments[at] for at in sample):
        texts = set(map(as_shown, set(segment.outputs)))
        distinct += len(set(segment.outputs))
        shown += len(texts)
        seconds += seconds_for_source(segment) + with_spoiled * sum(map(chores.seconds_for, texts))
    scale = sum(len(set(segment.outputs)) for segment in segments) / distinct
    return Effort(round(shown * with_spoiled * scale), seconds * scale)


def seconds_for_source(segment: SegmentToRate) -> float:
    """Return the time that a segment takes once, however many outputs it has.

    Audio is heard once, and is taken to say as much as an output does. An item's own time covers a
    source as long as the output, so only the rest of a longer one, such as an article, is added.
    """
    output = max(map(letters, segment.outputs), default=0)
    if segment.has_audio:
        return output / _SPEAKING_SPEED
    return max(0, letters(segment.source) - output) / _READING_SPEED


def observed_pace(segments: Iterable[TimedSegment]) -> Pace | None:
    """Return the pace on the segments without a break, or None if they are too few or too fast."""
    worked = [one for one in segments if not one.had_a_break]
    items = sum(one.items for one in worked)
    if items < _FEWEST_TIMED_ITEMS:
        return None
    factor = sum(one.seconds for one in worked) / sum(one.expected_seconds for one in worked)
    return Pace(items, factor) if factor >= _FASTEST_FACTOR else None


def letters(text: str) -> float:
    """Return about how many characters the text would have in English."""
    if text.isascii():
        return len(text)
    extra = sum((worth - 1) * sum(map(len, runs.findall(text))) for runs, worth in _DENSE_SCRIPTS)
    return len(text) + extra
