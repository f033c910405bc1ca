"""Whether a rater scores spoiled copies lower than their originals.

Organizers look at this again and again while a round runs, so the test is Wald's sequential one,
whose error rates hold however often one looks. It weighs a careful rater against one who guesses.
It counts only which of two scores is lower, so it does not matter how a rater uses the scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import log
from statistics import fmean

# These are the shares of spoiled copies that each kind of rater scores lower. An equal score is a
# miss, so one who guesses or always gives the same score reaches a half at most.
CAREFUL_SHARE = 0.8
GUESSING_SHARE = 0.5
# This bounds the chance that a guessing rater ever passes, and that a careful one ever fails.
ERROR_RATE = 0.05


class AttentionVerdict(StrEnum):
    NOTICES = "notices"
    MISSES = "misses"
    TOO_FEW = "too_few"


@dataclass(frozen=True)
class Attention:
    """How many spoiled copies a rater scored lower than the original, the same, and higher."""

    lower: int
    same: int
    higher: int
    mean_drop: float | None  # It is None without any copy.

    @property
    def copies(self) -> int:
        return self.lower + self.same + self.higher

    @property
    def verdict(self) -> AttentionVerdict:
        for_a_hit = log(CAREFUL_SHARE / GUESSING_SHARE)
        for_a_miss = log((1 - CAREFUL_SHARE) / (1 - GUESSING_SHARE))
        evidence_of_care = self.lower * for_a_hit + (self.same + self.higher) * for_a_miss
        if abs(evidence_of_care) < log(1 / ERROR_RATE):
            return AttentionVerdict.TOO_FEW
        return AttentionVerdict.NOTICES if evidence_of_care > 0 else AttentionVerdict.MISSES


def attention(drops: Sequence[float]) -> Attention:
    """Sum up one rater's drops. Each is an original's score less that of its spoiled copy."""
    return Attention(
        lower=sum(drop > 0 for drop in drops),
        same=sum(drop == 0 for drop in drops),
        higher=sum(drop < 0 for drop in drops),
        mean_drop=fmean(drops) if drops else None,
    )
