"""The scale on which a ranking's scores and intervals are drawn."""

import math
from dataclasses import dataclass
from typing import Self

from scoring.inference import Ranking

_MARGIN = 5  # on either side, in percent of the width
_MOST_STEPS = 5


@dataclass(frozen=True)
class Tick:
    text: str
    x: str


@dataclass(frozen=True)
class Axis:
    """Maps scores to percent of the plot's width, with better always to the right."""

    low: float
    high: float
    higher_is_better: bool
    decimals: int  # with which all of the ranking's scores are written

    @classmethod
    def of(cls, ranking: Ranking) -> Self:
        """Return the axis that holds every score and interval of the ranking."""
        values = [value for system in ranking.systems for value in (system.score, *system.ci)]
        low, high = min(values, default=0), max(values, default=0)
        return cls(low, high, ranking.higher_is_better, ranking.decimals)

    @property
    def spread(self) -> float:
        return self.high - self.low

    def at(self, score: float) -> float:
        share = (score - self.low) / self.spread if self.spread > 0 else 0.5
        if not self.higher_is_better:
            share = 1 - share
        return round(_MARGIN + (100 - 2 * _MARGIN) * share, 2)

    def ticks(self) -> list[Tick]:
        """Return ticks at round scores, which are 1, 2 or 5 times a power of ten apart."""
        if self.spread <= 0:
            return [Tick(f"{self.low:g}", "50%")]
        least_step = self.spread / _MOST_STEPS
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= least_step)
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        scores = [multiple * step for multiple in multiples]
        return [Tick(f"{score:g}", f"{self.at(score)}%") for score in scores]
