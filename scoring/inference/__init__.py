"""Statistics become a ranking, with intervals, pairwise tests, rank ranges and ties."""

from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.method import AVERAGES, CORRECTIONS, MAX_RESAMPLES, TESTS, UNITS, Method
from scoring.inference.pairs import Pair, RatedPair
from scoring.inference.power import Power, estimate_power
from scoring.inference.ranking import (
    RankedSystem,
    Ranking,
    RatedSystem,
    rank_means,
    rank_statistics,
)

__all__ = [
    "AVERAGES",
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
    "RatedPair",
    "RatedSystem",
    "ScoredTestSet",
    "estimate_power",
    "rank_means",
    "rank_statistics",
]
