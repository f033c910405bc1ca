"""What ties entries together across test sets, so that they make one row of a table."""

from dataclasses import dataclass
from typing import Self

from leaderboard.models import Submission
from leaderboard.rules import entries


@dataclass(frozen=True)
class Contender:
    """What a row stands for. Exactly one of `team_id`, `baseline` and `system_id` is set.

    | Id              | The row has                                                   |
    | `team-7`        | The team's primary entries                                    |
    | `team-7:open`   | Its primary entries in one track, if it has one in each track |
    | `baseline-Copy` | The organizers' entries of that name                          |
    | `system-12`     | The latest entries of a contrastive system                    |
    """

    team_id: int | None = None
    track: str = ""
    baseline: str | None = None
    system_id: int | None = None

    @classmethod
    def of_id(cls, contender_id: str) -> Self:
        kind, _, rest = contender_id.partition("-")
        if kind == "baseline":
            return cls(baseline=rest)
        if kind == "system":
            return cls(system_id=int(rest))
        team_id, _, track = rest.partition(":")
        return cls(team_id=int(team_id), track=track)

    @property
    def id(self) -> str:
        if self.baseline is not None:
            return f"baseline-{self.baseline}"
        if self.system_id is not None:
            return f"system-{self.system_id}"
        return f"team-{self.team_id}:{self.track}" if self.track else f"team-{self.team_id}"

    @property
    def is_official(self) -> bool:
        """Return whether the row is made of primary entries or of a baseline."""
        return self.system_id is None


def contender_of(entry: Submission) -> str:
    """Return the id of the row that has this primary entry or baseline."""
    if entry.team.of_organizers:
        return Contender(baseline=entry.name).id
    test_set = entry.test_set
    track = entries.competing_track(test_set.phase, entry.track) if test_set.task.tracks else ""
    return Contender(team_id=entry.team_id, track=track or "").id


def baseline_name(contender_id: str) -> str | None:
    """Return the name of a contender that is a baseline, and None for any other."""
    return Contender.of_id(contender_id).baseline
