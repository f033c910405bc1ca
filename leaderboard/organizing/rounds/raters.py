"""Who rates in a round."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.models import Rater, Round
from leaderboard.rating import links


@dataclass(frozen=True)
class NewLink:
    rater: Rater
    token: str


def enrol(round_: Round, earlier: Sequence[Rater], new: int) -> list[NewLink]:
    """Let these raters join the round with so many new ones, and return the new ones' links."""
    task = round_.test_set.task
    first = task.raters.count() + 1
    added = [task.raters.create(name=f"Rater {number}") for number in range(first, first + new)]
    for rater in [*earlier, *added]:
        round_.raters.get_or_create(rater=rater)
    return [NewLink(rater, links.issue(rater)) for rater in added]
