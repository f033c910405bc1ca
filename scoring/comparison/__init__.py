"""Why one system beats another: by resample, by slice, by n-gram and by segment."""

from scoring.comparison.report import Comparison, Side, Texts
from scoring.comparison.wording import verdict

__all__ = ["Comparison", "Side", "Texts", "verdict"]
