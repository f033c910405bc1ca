"""Every metric gives statistics for each segment, a score from their sum, and a signature."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions

References = Sequence[Sequence[str]]
Statistics = NDArray[Any]
Scores = NDArray[np.float64]
Scorer = Callable[[Sequence[str]], Statistics]
Unit = Literal["word", "char"]  # Resegmentation counts its errors in one of these.

# BLEU, chrF and TER give the numbers of this release of sacreBLEU. Statistics are stored under
# signatures, so this is a constant: it changes when the numbers do, not with what is installed.
SACREBLEU_VERSION = "2.6.0"
# This finds every long run of combining marks, since to `re` no such mark is a word character.
_MAYBE_MARKS = re.compile(r"[^\w\s]{32,}")


class Metric:
    """The base class of metrics. A plug-in defines `index` and `score`; the rest is optional."""

    name: str = ""
    label: str = ""
    higher_is_better: bool = True
    # What an empty output scores, if that is known. A missing test set may count as this.
    worst_score: float | None = None
    slow: bool = True
    # A metric that reads the source gets the sources as a second argument of `index`.
    reads_source: bool = False
    # One that reads no reference is given none, and can rank a test set that has none.
    reads_reference: bool = True
    options: MetricOptions = DEFAULT_OPTIONS

    def __init__(self, options: MetricOptions = DEFAULT_OPTIONS) -> None:
        self.options = options

    def index(self, references: References) -> Scorer:
        """Return a reusable function from one system's segments to its `segments x k` statistics.

        `references` has one sequence for each reference. A blank string means no reference.
        A metric that sets `reads_source` defines `index(references, sources)` instead.
        """
        raise NotImplementedError(f"{type(self).__name__} defines no index()")

    def score(self, totals: Statistics) -> Scores:
        """Return scores of shape `(...)` from summed statistics of shape `(..., k)`."""
        raise NotImplementedError(f"{type(self).__name__} defines no score()")

    def segment_scores(self, statistics: Statistics) -> Scores:
        """Return a score for each row of the statistics."""
        return self.score(statistics)

    def details(self, totals: Statistics) -> dict[str, float]:
        """Return the parts of one system's score, from its summed statistics of shape `(k,)`."""
        return {}

    def settings(self) -> Mapping[str, object]:
        """Return everything that changes the numbers, as fields for the signature."""
        return {}

    def signature(self, references: References) -> str:
        """Return the string that names every setting behind a score."""
        fields = {"nrefs": _count_references(references), **self.settings()}
        if self.options.normalize:
            fields["unicode"] = self.options.normalize
        return "|".join([self.name, *(f"{key}:{value}" for key, value in fields.items())])

    def segment_signature(self, references: References) -> str:
        """Return the signature of `segment_scores`."""
        return self.signature(references)


def resegmented_signature(signature: str, unit: Unit | None) -> str:
    """Return a signature that also names the unit by which the outputs were cut, if they were.

    A metric cannot know that, so it is added by whoever cut them.
    """
    return f"{signature}|resegment:{unit}" if unit else signature


def is_blank(text: str) -> bool:
    return not text or text.isspace()


def normalized(segments: Sequence[str], options: MetricOptions) -> Sequence[str]:
    """Return the segments in the Unicode form that the options ask for, if any."""
    if not options.normalize:
        return segments
    return [unicodedata.normalize("NFC", _MAYBE_MARKS.sub(_order_marks, text)) for text in segments]


def _order_marks(run: re.Match[str]) -> str:
    """Return the run in NFD.

    `unicodedata` would order the marks by insertion, which takes quadratic time on a long run.
    """
    decomposed = "".join(unicodedata.normalize("NFD", character) for character in run[0])
    parts = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(part, key=unicodedata.combining)) for _, part in parts)


def divide(numerator: NDArray[Any], denominator: NDArray[Any]) -> Scores:
    """Return the quotient, and 0 where the denominator is 0."""
    result = np.zeros(np.broadcast(numerator, denominator).shape)
    np.divide(numerator, denominator, out=result, where=denominator != 0)
    return result


def _count_references(references: References) -> int | str:
    """Return how many references each segment has, or "var" if the segments differ in that."""
    if len(references) < 2:
        return len(references)
    counts = set()
    for of_segment in zip(*references, strict=True):
        given = sum(not is_blank(text) for text in of_segment)
        counts.add(max(1, given))
    if len(counts) > 1:
        return "var"
    return counts.pop() if counts else len(references)
