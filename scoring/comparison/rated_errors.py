"""The errors that raters marked in an output: where to underline them, and the list of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import accumulate, groupby
from typing import NamedTuple

import regex

from scoring.comparison.spans import Span
from scoring.comparison.words import GRAPHEME
from scoring.marked_errors import MAJOR, MarkedError

KEY_TO_ERRORS = (
    'Raters marked <span class="marked-error minor">minor</span> and '
    '<span class="marked-error major">major</span> errors, which are also listed under each output.'
)
_GRAPHEME = regex.compile(GRAPHEME)
_MOST_GRAPHEMES_QUOTED = 40


class ErrorStretch(NamedTuple):
    """A run of a text that ends before `end`. Its severity is blank if it is in no error."""

    end: int
    severity: str


@dataclass(frozen=True)
class RatedOutput:
    """An output as the rater saw it, which may have been cut or replaced since."""

    text: str
    errors: Sequence[MarkedError]

    @property
    def stretches(self) -> list[ErrorStretch]:
        """Return the whole text in runs. Where errors overlap, the graver one shows."""
        severities = [""] * len(self.text)
        for error in sorted(self.errors, key=lambda error: error.severity == MAJOR):
            if span := self._span_of(error):
                severities[span.start : span.end] = [error.severity] * (span.end - span.start)
        stretches, end = [], 0
        for severity, run in groupby(severities):
            end += len(list(run))
            stretches.append(ErrorStretch(end, severity))
        return stretches

    def listing(self, language_attributes: str) -> str:
        """Return the HTML of a list that names each error's severity, in the order of the text."""
        items = []
        for error in sorted(self.errors, key=lambda error: (error.start is None, error.start)):
            what = "<i>something is missing</i>"
            if span := self._span_of(error):
                what = f"<bdi {language_attributes}>{escape(self._quoted(span))}</bdi>"
            severity = escape(error.severity)
            items.append(f'<li><b class="marked-error {severity}">{severity}</b> {what}</li>')
        return f"<ul>{''.join(items)}</ul>"

    @cached_property
    def _bounds(self) -> list[int]:
        return list(accumulate(map(len, _GRAPHEME.findall(self.text)), initial=0))

    def _span_of(self, error: MarkedError) -> Span | None:
        """Return the error's whole graphemes, so that no mark parts a letter from its signs."""
        if error.start is None or error.end is None:
            return None
        first = bisect_right(self._bounds, error.start) - 1
        return Span(self._bounds[first], self._bounds[bisect_left(self._bounds, error.end)])

    def _quoted(self, span: Span) -> str:
        graphemes = _GRAPHEME.findall(self.text[span.start : span.end])
        if len(graphemes) <= _MOST_GRAPHEMES_QUOTED:
            return "".join(graphemes)
        return "".join(graphemes[:_MOST_GRAPHEMES_QUOTED]).rstrip() + "…"
