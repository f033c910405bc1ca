"""The word and character error rates (WER and CER), equal to jiwer's. Lower is better.

    rate = fewest insertions, deletions and substitutions to any reference / mean reference length

A segment's statistics are those two numbers.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from scoring.metrics.base import References, Scorer, Scores, Statistics, is_blank
from scoring.metrics.blocks import BlockMetric, fill_blanks
from scoring.metrics.characters import CharacterKinds, encode
from scoring.metrics.options import MetricOptions
from scoring.metrics.tokenizers import tokenize_none
from scoring.metrics.words import Words

# The numbers are those of this release of jiwer, whatever is installed.
_JIWER_VERSION = "4.0.0"
# To jiwer, a lone tab, line break or no-break space is part of a word.
_BETWEEN_WORDS = re.compile(r"\s\s+| ")
# RapidFuzz starts with a band this wide and doubles it, so long texts that are alike cost little.
_FIRST_BAND = 64
_KEPT, _PUNCTUATION = 1, 2

Units = Sequence[str]  # These are a segment's words, or a string of its characters.


class ErrorRate(BlockMetric):
    """The edit distance over the references' length, in the units that a subclass splits off."""

    higher_is_better = False
    worst_score = 100.0
    longest_fast_reference: ClassVar[int]
    """Up to this many characters in a reference's segment, no output costs much more than chrF."""

    def split(self, text: str) -> Units:
        """Return the units of a segment that has no white space at either end."""
        raise NotImplementedError

    def units(self, segments: Sequence[str]) -> list[Units]:
        """Return each segment's units, under the options for case and punctuation."""
        return [self.split(_simplified(text, self.options).strip()) for text in segments]

    def settings(self) -> Mapping[str, object]:
        return {
            "case": "lc" if self.options.wer_lowercase else "mixed",
            "punct": "no" if self.options.wer_no_punct else "yes",
            "jiwer": _JIWER_VERSION,
        }

    def is_slow_on(self, references: References) -> bool:
        """Return whether a reference has a long segment.

        A distance costs the product of two lengths, and only the reference's is known.
        """
        longest = max((max(map(len, side), default=0) for side in references), default=0)
        return longest > self.longest_fast_reference

    def index_block(self, references: References) -> Scorer:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cpdist

        sides = [self.units(side) for side in fill_blanks(references)]
        lengths = np.array([list(map(len, side)) for side in sides])
        counts = np.array([[not is_blank(text) for text in side] for side in references])
        mean_lengths = (lengths * counts).sum(axis=0) / np.maximum(counts.sum(axis=0), 1)

        def statistics(output: Sequence[str]) -> Statistics:
            units = self.units(output)
            # Unlike a call of `distance`, this lets a site's other threads run meanwhile.
            edits = [
                cpdist(side, units, scorer=Levenshtein.distance, score_hint=_FIRST_BAND)
                for side in sides
            ]
            return np.column_stack([np.min(edits, axis=0), mean_lengths])

        return statistics

    def among(self, candidates: Sequence[str]) -> Statistics:
        """Return the statistics of each normalized candidate, with each as the only reference."""
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        units = self.units(candidates)
        edits = cdist(units, units, scorer=Levenshtein.distance, score_hint=_FIRST_BAND)
        return np.dstack(np.broadcast_arrays(edits, list(map(len, units))))

    def score(self, totals: Statistics) -> Scores:
        edits, length = np.moveaxis(np.asarray(totals), -1, 0)
        # Against an empty reference, jiwer counts each insertion as an error rate of 100.
        return np.asarray(100.0 * edits / np.where(length > 0, length, 1))

    def details(self, totals: Statistics) -> dict[str, float]:
        return {"edits": int(totals[0]), "reference_length": float(totals[1])}


class Wer(ErrorRate):
    name = "wer"
    label = "WER"
    seconds_per_character = 25e-9
    longest_fast_reference = 5_000

    def split(self, text: str) -> Units:
        # No white space but the plain space is printable, and `str.split` is much faster.
        return text.split() if text.isprintable() else _BETWEEN_WORDS.split(text)

    def words(self, segments: Sequence[str]) -> Words:
        """Return the words for a comparison of two systems, where none may hold white space."""
        return tokenize_none([_simplified(text, self.options) for text in segments])


class Cer(ErrorRate):
    name = "cer"
    label = "CER"
    seconds_per_character = 45e-9
    longest_fast_reference = 2_000

    def split(self, text: str) -> Units:
        return text


@CharacterKinds
def _punctuation_kinds(character: str) -> int:
    return _PUNCTUATION if unicodedata.category(character).startswith("P") else _KEPT


def _simplified(text: str, options: MetricOptions) -> str:
    """Return the text in lower case and then without punctuation, as far as the options ask."""
    if options.wer_lowercase:
        text = text.lower()
    if options.wer_no_punct:
        points = encode(text)
        kept = points[_punctuation_kinds(points) == _KEPT]
        text = kept.tobytes().decode("utf-32-le", "surrogatepass")
    return text
