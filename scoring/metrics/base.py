"""What every metric is: per-segment statistics, a score from their sum, and a signature."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions

References = Sequence[Sequence[str]]
Statistics = NDArray[Any]
Scores = NDArray[np.float64]
Scorer = Callable[[Sequence[str]], Statistics]

# The release whose numbers BLEU, chrF and TER equal. Statistics are stored under signatures,
# so this is a constant: it changes when the numbers do, not with what is installed.
SACREBLEU_VERSION = "2.6.0"
# To `re`, no combining mark is a word character.
_MAYBE_MARKS = re.compile(r"[^\w\s]{32,}")


class Metric:
    """The base class of metrics. A plug-in defines `index` and `score`; the rest is optional."""

    name: str = ""
    label: str = ""
    higher_is_better: bool = True
    slow: bool = True
    options: MetricOptions = DEFAULT_OPTIONS

    def __init__(self, options: MetricOptions = DEFAULT_OPTIONS) -> None:
        self.options = options

    def index(self, references: References) -> Scorer:
        """A reusable function from one system's segments to its `segments x k` statistics.

        There is one sequence for each reference. A blank string means no reference.
        """
        raise NotImplementedError(f"{type(self).__name__} defines no index()")

    def score(self, totals: Statistics) -> Scores:
        """Scores of shape `(...)` from summed statistics of shape `(..., k)`."""
        raise NotImplementedError(f"{type(self).__name__} defines no score()")

    def segment_scores(self, statistics: Statistics) -> Scores:
        """A score for each row of the statistics."""
        return self.score(statistics)

    def details(self, totals: Statistics) -> dict[str, float]:
        """The parts of one system's score, from its summed statistics of shape `(k,)`."""
        return {}

    def settings(self) -> Mapping[str, object]:
        """Everything that changes the numbers, as fields for the signature."""
        return {}

    def signature(self, references: References) -> str:
        """The string that names every setting behind a score."""
        fields = {"nrefs": _count_references(references), **self.settings()}
        if self.options.normalize:
            fields["unicode"] = self.options.normalize
        return "|".join([self.name, *(f"{key}:{value}" for key, value in fields.items())])

    def segment_signature(self, references: References) -> str:
        """The signature of `segment_scores`."""
        return self.signature(references)


def is_blank(text: str) -> bool:
    return not text or text.isspace()


def normalized(segments: Sequence[str], options: MetricOptions) -> Sequence[str]:
    if options.normalize:
        return [unicodedata.normalize("NFC", _MAYBE_MARKS.sub(_ordered, s)) for s in segments]
    return segments


def _ordered(run: re.Match[str]) -> str:
    """The run in NFD. `unicodedata` orders marks by insertion, which is quadratic on a long run."""
    decomposed = "".join(unicodedata.normalize("NFD", character) for character in run[0])
    parts = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(part, key=unicodedata.combining)) for _, part in parts)


def divide(numerator: NDArray[Any], denominator: NDArray[Any]) -> Scores:
    """The quotient, and 0 where the denominator is 0."""
    result = np.zeros(np.broadcast(numerator, denominator).shape)
    np.divide(numerator, denominator, out=result, where=denominator != 0)
    return result


def _count_references(references: References) -> int | str:
    if len(references) < 2:
        return len(references)
    counts = {max(1, len(row) - sum(map(is_blank, row))) for row in zip(*references, strict=True)}
    return "var" if len(counts) > 1 else max(counts, default=len(references))
