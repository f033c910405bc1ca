"""Kinds of measure. Each knows where its statistics come from, and what follows from that.

Code that serves all measures asks `kind_of(measure)`, and does not test which kind a measure is.
To add a kind, subclass `MeasureKind` and list it here. Its `name` is stored with every version, so
it must stay.
"""

from leaderboard.evaluation.kinds.autorank import Combined
from leaderboard.evaluation.kinds.base import MeasureKind
from leaderboard.evaluation.kinds.by_round import ByRound
from leaderboard.evaluation.kinds.computed import Computed
from leaderboard.evaluation.kinds.live import Live
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import Measure, Version

_BY_NAME: dict[str, type[MeasureKind]] = {
    kind.name: kind for kind in (Computed, Outside, Live, ByRound)
}


def kind_of(measure: Measure) -> MeasureKind:
    if measure.kind == Combined.name:
        return Combined(measure, kind_of)  # It asks the kinds of its parts.
    return _BY_NAME[measure.kind](measure)


def ranked(version: Version) -> list[Measure]:
    """Return the measures that this version can be ranked by."""
    return [measure for measure in version.measures if kind_of(measure).can_rank(version)]


def scored_by_workers(version: Version) -> list[Measure]:
    """Return the measures that the workers can compute statistics for in this version."""
    return [measure for measure in ranked(version) if kind_of(measure).has_scoring_job]
