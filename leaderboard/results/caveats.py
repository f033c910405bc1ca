"""The sentences that qualify a ranking's result, on its page and in its downloads."""

from collections.abc import Collection

from leaderboard.models import Task
from leaderboard.results.labelled import Result
from leaderboard.results.labels import Label
from scoring.wording import listed

_MOST_NAMES = 10


def not_scored(result: Result, labels: Collection[Label]) -> list[str]:
    """Name the entries that lack the result's score, if there are any."""
    if not labels:
        return []
    names = listed([label.full_name for label in labels], most=_MOST_NAMES)
    return [f"Not scored by {result.ranking.label}, and so not ranked: {names}."]


def trying_often(task: Task, result: Result) -> list[str]:
    """Warn where teams can try their entries on the very segments that rank them."""
    has_teams = any(not label.baseline for label in result.labels.values())
    if task.board != Task.Board.WHOLE or not has_teams:
        return []
    return [
        "The live board uses the whole test set, so a team that tries often can gain a lead by "
        "luck alone."
    ]
