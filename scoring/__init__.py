"""Scores, intervals and rankings for machine translation and summarization.

import scoring
scoring.score(output, [reference], "chrf").score
scoring.rank({"ours": output, "baseline": other}, [reference], "chrf").systems
"""

from importlib import import_module
from typing import TYPE_CHECKING

from scoring.errors import InputError

__all__ = [
    "InputError",
    "Method",
    "Metric",
    "MetricOptions",
    "Ranking",
    "Score",
    "rank",
    "resegment",
    "score",
]

if TYPE_CHECKING:
    from scoring.api import Score, rank, resegment, score
    from scoring.inference import Method, Ranking
    from scoring.metrics import Metric, MetricOptions
else:
    # Every command imports this package, and not all of them need NumPy.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("scoring.api"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
