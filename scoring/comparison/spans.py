"""Places in a text, and the way back to them from a rewritten copy of the text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple


class Span(NamedTuple):
    """The characters `text[start:end]` of some text."""

    start: int
    end: int


class RewrittenText:
    """A text that was cut into parts, each of which was then rewritten on its own."""

    def __init__(self, parts: Sequence[str], rewritten_parts: Sequence[str]) -> None:
        self.text = "".join(rewritten_parts)
        self._bounds = list(accumulate(map(len, parts), initial=0))
        self._rewritten_bounds = list(accumulate(map(len, rewritten_parts), initial=0))

    def original(self, start: int, end: int) -> Span:
        """Return the span of the whole parts from which `text[start:end]` came."""
        first = bisect_right(self._rewritten_bounds, start) - 1
        after_last = bisect_left(self._rewritten_bounds, end)
        return Span(self._bounds[first], self._bounds[after_last])


def merged(spans: Iterable[Span]) -> list[Span]:
    """Return the spans in order, with those that overlap or touch made into one."""
    result: list[Span] = []
    for span in sorted(spans):
        if result and span.start <= result[-1].end:
            result[-1] = Span(result[-1].start, max(result[-1].end, span.end))
        else:
            result.append(span)
    return result
