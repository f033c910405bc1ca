"""How a correction moved the ranking."""

from dataclasses import dataclass, replace

from leaderboard.models import Version
from leaderboard.results.labelled import Result
from leaderboard.results.visible import RankingQuery
from scoring.inference import RankedSystem


@dataclass(frozen=True)
class Move:
    """One system in the version before and in this one."""

    before: RankedSystem
    after: RankedSystem
    places: int  # gained; below 0 if lost

    @property
    def change(self) -> float:
        return float(self.after.score - self.before.score)


def previous(version: Version) -> Version | None:
    earlier = [v for v in version.test_set.history if v.ready and v.number < version.number]
    return earlier[-1] if earlier else None


def moves(view: RankingQuery, result: Result) -> list[Move]:
    """For the systems that both versions rank by this metric."""
    earlier = previous(view.version)
    named = [m for m in earlier.measures if m.name == result.ranking.metric] if earlier else []
    if not earlier or not named:
        return []
    then = replace(view, version=earlier).results(*named, pairs=False)[0].ranking.systems
    now = result.ranking.systems
    both = {system.id for system in now} & {system.id for system in then}
    before = {s.id: (at, s) for at, s in enumerate(s for s in then if s.id in both)}
    return [
        Move(before[system.id][1], system, before[system.id][0] - at)
        for at, system in enumerate(system for system in now if system.id in both)
    ]
