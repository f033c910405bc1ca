"""Who rates in a round."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, islice

from django.db import transaction

from leaderboard.models import Rater, Round, RoundRater, Task
from leaderboard.models.names import fold_name
from leaderboard.rating import links
from leaderboard.rules import locks
from scoring.errors import InputError

MOST_RATERS = 200


@dataclass(frozen=True)
class NewLink:
    """A link as it is shown, once. It is never stored."""

    rater: Rater
    token: str = field(repr=False)

    @property
    def path(self) -> str:
        return links.path_of(self.token)


@transaction.atomic
def enrol(round_: Round, earlier: Sequence[Rater], new: int, form_key: str = "") -> list[NewLink]:
    """Let these raters join the round with so many new ones, and return the new ones' links.

    The same `form_key` gives the same links, and makes no other raters. This takes the task's lock,
    so a caller that locks anything else takes that one first.
    """
    task = locks.lock(round_.test_set.task)
    if made := links_made_with(task, form_key):
        return made
    present = set(round_.raters.values_list("rater", flat=True))
    joining = list(task.raters.filter(pk__in={rater.pk for rater in earlier} - present))
    if (total := len(present) + len(joining) + new) > MOST_RATERS:
        raise InputError(f"A round can have {MOST_RATERS} raters, and this would make {total:,}.")
    added = [task.raters.create(name=name) for name in _free_names(task, new)]
    RoundRater.objects.bulk_create(RoundRater(round=round_, rater=one) for one in joining + added)
    return [NewLink(rater, links.issue(rater, form_key)) for rater in added]


def links_made_with(task: Task, form_key: str) -> list[NewLink]:
    """Return the links that a form with this key has made already, as far as they still work."""
    raters = task.raters.all() if form_key else []
    return [NewLink(one, token) for one in raters if (token := links.issued_with(one, form_key))]


def _free_names(task: Task, how_many: int) -> list[str]:
    """Return names such as "Rater 3" that none of the task's raters has."""
    taken = [fold_name(name) for name in task.raters.values_list("name", flat=True)]
    names = (f"Rater {number}" for number in count(len(taken) + 1))
    return list(islice((name for name in names if fold_name(name) not in taken), how_many))
