"""Statistics -> intervals, pairwise tests, rank ranges and groups."""

from scoring.inference.method import CORRECTIONS, MAX_RESAMPLES, TESTS, UNITS, Method
from scoring.inference.power import Power, estimate_power
from scoring.inference.ranking import Pair, RankedSystem, Ranking, rank_statistics
from scoring.inference.resampling import Entry

__all__ = [
    "CORRECTIONS",
    "MAX_RESAMPLES",
    "TESTS",
    "UNITS",
    "Entry",
    "Method",
    "Pair",
    "Power",
    "RankedSystem",
    "Ranking",
    "estimate_power",
    "rank_statistics",
]
