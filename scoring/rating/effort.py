"""How long raters take, at the pace of WMT24's annotators or at one that was observed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import regex

from scoring.testsets.positions import stride

# These three are fitted by least squares to the time between one answer and the next in a wave of
# WMT24's ESA ratings, into Hindi and Czech. `tests/scoring/rating/test_effort.py` fits them anew.
SECONDS_TO_SCORE = 13.5
SECONDS_PER_LETTER = 0.082
ERROR_MARKS_FACTOR = 1.17
# Those ratings have no summaries and no audio, so these are usual speeds, in letters a second.
_READING_SPEED, _SPEAKING_SPEED = 20, 15
# A step is taken for a break if it lasts this long, and also so many times as long as expected.
BREAK_SECONDS, _BREAK_TIMES = 300, 4
FEWEST_TIMED_ITEMS = 100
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
    outputs: Collection[str]  # Identical ones are rated once.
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
class TimedStep:
    """The time from one of a rater's answers to the next, which may be for several items."""

    items: int
    seconds: float
    expected_seconds: float

    @property
    def is_break(self) -> bool:
        return self.seconds > max(BREAK_SECONDS, _BREAK_TIMES * self.expected_seconds)


@dataclass(frozen=True)
class Pace:
    items: int  # that were timed
    factor: float  # how many times as long they took as WMT24's annotators would


def effort_of(segments: Sequence[SegmentToRate], chores: Chores) -> Effort:
    """Return the work that these segments make. Of many, only a stride is measured for length."""
    if not segments:
        return Effort(0, 0.0)
    with_spoiled = 100 / (100 - chores.spoiled_percent)
    items = sum(len(set(segment.outputs)) for segment in segments)
    count = min(len(segments), _MOST_SEGMENTS_MEASURED)
    seconds = 0.0
    for at in stride(len(segments), count):
        scoring = sum(map(chores.seconds_for, set(segments[at].outputs)))
        seconds += seconds_for_source(segments[at]) + scoring * with_spoiled
    return Effort(round(items * with_spoiled), seconds * len(segments) / count)


def seconds_for_source(segment: SegmentToRate) -> float:
    """Return the time that a segment takes once, however many outputs it has.

    Audio is heard once, and is taken to say as much as an output does. An item's own time covers a
    source as long as the output, so only the rest of a longer one, such as an article, is added.
    """
    output = max(map(letters, segment.outputs), default=0)
    if segment.has_audio:
        return output / _SPEAKING_SPEED
    return max(0, letters(segment.source) - output) / _READING_SPEED


def observed_pace(steps: Iterable[TimedStep]) -> Pace | None:
    """Return the pace of these steps without the breaks, or None if they are too few to tell."""
    worked = [step for step in steps if not step.is_break]
    items = sum(step.items for step in worked)
    if items < FEWEST_TIMED_ITEMS:
        return None
    expected = sum(step.expected_seconds for step in worked)
    return Pace(items, sum(step.seconds for step in worked) / expected)


def letters(text: str) -> float:
    """Return about how many characters the text would have in English."""
    if text.isascii():
        return len(text)
    extra = sum((worth - 1) * sum(map(len, runs.findall(text))) for runs, worth in _DENSE_SCRIPTS)
    return len(text) + extra
