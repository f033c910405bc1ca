"""TER (Snover et al. 2006), computed by sacreBLEU. Lower is better.

    TER = fewest edits to any reference / mean reference length

A segment's statistics are those two numbers.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from scoring.metrics.base import (
    SACREBLEU_VERSION,
    References,
    Scorer,
    Scores,
    Statistics,
    divide,
    is_blank,
)
from scoring.metrics.blocks import BlockMetric
from scoring.metrics.tokenizers import tokenize_none
from scoring.metrics.words import Words


def ter_words(segments: Sequence[str]) -> Words:
    """Split the segments into the words that sacreBLEU's TER edits, with the settings below."""
    return tokenize_none([text.lower() for text in segments])


class Ter(BlockMetric):
    name = "ter"
    label = "TER"
    higher_is_better = False
    worst_score = 100.0
    slow = True
    seconds_per_character = 50e-6

    def settings(self) -> Mapping[str, object]:
        return {
            "case": "lc",
            "tok": "tercom",
            "norm": "no",
            "punct": "yes",
            "asian": "no",
            "version": SACREBLEU_VERSION,
        }

    def index_block(self, references: References) -> Scorer:
        from sacrebleu.metrics.ter import TER

        ter = TER()
        references_of_segment = [
            [text for text in row if not is_blank(text)] or [""]
            for row in zip(*references, strict=True)
        ]

        # Systems often agree on a segment.
        @lru_cache(maxsize=32 * len(references_of_segment))
        def edits(segment: int, text: str) -> tuple[float, float]:
            result = ter.sentence_score(text, references_of_segment[segment])
            return result.num_edits, result.ref_length

        def statistics(output: Sequence[str]) -> Statistics:
            return np.array(
                [edits(segment, text) for segment, text in enumerate(output)], np.float64
            )

        return statistics

    def score(self, totals: Statistics) -> Scores:
        edits, length = np.moveaxis(np.asarray(totals), -1, 0)
        # Against an empty reference, any edit at all makes the score 100.
        return np.asarray(100 * np.where(length > 0, divide(edits, length), edits > 0))

    def details(self, totals: Statistics) -> dict[str, float]:
        return {"edits": int(totals[0]), "reference_length": float(totals[1])}
