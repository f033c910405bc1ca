"""Who rates in a round, under which name and by which link. `recounting` has who counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, islice

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404

from leaderboard.models import Item, Rater, Round, RoundRater, Task, User
from leaderboard.models.names import fold_name
from leaderboard.models.validators import is_storable, validate_fields
from leaderboard.rating import links
from leaderboard.rules import audit, locks
from scoring.errors import InputError
from scoring.wording import listed

MOST_RATERS = 200


@dataclass(frozen=True)
class NewLink:
    """A link as it is shown, once. It is never stored."""

    rater: Rater
    token: str = field(repr=False)

    @property
    def path(self) -> str:
        return links.path_of(self.token)


def enrol(
    round_: Round, earlier: Sequence[Rater], unnamed: int, names: Sequence[str], form_key: str
) -> list[NewLink]:
    """Let earlier and new raters join the round, under the task's lock. Return the new links."""
    task = round_.test_set.task
    present = set(round_.raters.values_list("rater", flat=True))
    joining = list(task.raters.filter(pk__in={rater.pk for rater in earlier} - present))
    if reason := why_too_many(len(present) + len(joining) + unnamed + len(names)):
        raise InputError(reason)
    taken = _folded_names(task)
    _check_names(names, taken)
    default_names = _free_names(taken | set(map(fold_name, names)), unnamed)
    added = [task.raters.create(name=name) for name in [*names, *default_names]]
    RoundRater.objects.bulk_create(RoundRater(round=round_, rater=one) for one in joining + added)
    return [NewLink(rater, links.issue(rater, form_key)) for rater in added]


@transaction.atomic
def add(
    user: User,
    round_: Round,
    *,
    earlier: Sequence[Rater] = (),
    unnamed: int = 0,
    names: Sequence[str] = (),
    form_key: str = "",
) -> list[NewLink]:
    """Do as `enrol` does for a round that has opened, and log it.

    The same `form_key` gives the same links again, and makes no other raters.
    """
    task = locks.lock(round_.test_set.task)
    if made := links_made_with(task, form_key):
        return made
    if not locks.lock(round_).is_open:
        raise InputError("The round is closed, so it takes no more raters.")
    present = list(round_.raters.values_list("pk", flat=True))
    made = enrol(round_, earlier, unnamed, names, form_key)
    if joined := round_.raters.exclude(pk__in=present).values_list("rater__name", flat=True):
        who = listed([f"“{name}”" for name in joined], most=MOST_RATERS)
        audit.record(user, round_.test_set, f"Added {who} to the raters of “{round_}”.")
    return made


def why_too_many(total: int) -> str:
    """Return why no round can have so many raters, or nothing if one can."""
    if total > MOST_RATERS:
        return f"A round can have {MOST_RATERS} raters, and this would make {total:,}."
    return ""


def links_made_with(task: Task, form_key: str) -> list[NewLink]:
    """Return the links that a form with this key has made already, as far as they still work."""
    raters = task.raters.all() if form_key else []
    return [NewLink(one, token) for one in raters if (token := links.issued_with(one, form_key))]


def locked(rater: Rater) -> Rater:
    """Take the lock of the rater's task, which guards all its raters, and return a fresh copy."""
    return get_object_or_404(locks.lock(rater.task).raters, pk=rater.pk)


@transaction.atomic
def rename(user: User, rater: Rater, name: str) -> None:
    rater = locked(rater)
    if name == rater.name:
        return
    _check_names([name], _folded_names(rater.task) - {fold_name(rater.name)})
    audit.record(user, rater.task, f"Renamed the rater “{rater}” to “{name}”.")
    rater.name = name
    rater.save(update_fields=["name"])


@transaction.atomic
def revoke_link(user: User, rater: Rater) -> None:
    """End the rater's link in all of their rounds. What they have answered still counts."""
    rater = locked(rater)
    if links.works(rater):
        links.revoke(rater)
        audit.record(user, rater.task, f"Revoked the link of the rater “{rater}”.")


@transaction.atomic
def replace_link(user: User, rater: Rater, replaces: int | None, form_key: str) -> NewLink:
    """Give the rater a new link in the place of the one whose `link_number` is `replaces`.

    With the same `form_key` again, this returns the same link, unless that has ended since. If
    `replaces` is None, each call makes a new one.
    """
    rater = locked(rater)
    if replaces is None:
        replaces = rater.link_number
    key = f"{form_key} in the place of {replaces}" if form_key else ""
    if token := links.issued_with(rater, key):
        return NewLink(rater, token)
    if replaces != rater.link_number:
        raise InputError("That link has been replaced already, so nothing was changed.")
    rater.link_number += 1
    rater.save(update_fields=["link_number"])
    audit.record(user, rater.task, f"Replaced the link of the rater “{rater}”.")
    return NewLink(rater, links.issue(rater, key))


def has_answered(round_rater: RoundRater) -> bool:
    """Return whether the rater has given any score or marked any error in the round."""
    items = Item.objects.filter(assignment__round_rater=round_rater)
    return items.exclude(scores=[], errors=[]).exists()


@transaction.atomic
def remove(user: User, round_rater: RoundRater) -> None:
    """Take a rater who has answered nothing out of the round. One in no other is deleted."""
    round_ = round_rater.round
    locks.lock(round_.test_set.task)
    locks.lock(round_)  # No answer can come in after this.
    found = round_.raters.select_related("rater").filter(pk=round_rater.pk).first()
    if found is None:
        return
    rater = found.rater
    if has_answered(found):
        raise InputError(f"“{rater}” has answered in this round. You can leave them out instead.")
    audit.record(user, round_.test_set, f"Removed “{rater}” from the raters of “{round_}”.")
    found.delete()
    if not rater.in_rounds.exists():
        rater.delete()


def _folded_names(task: Task) -> set[str]:
    return set(map(fold_name, task.raters.values_list("name", flat=True)))


def _check_names(names: Sequence[str], taken: set[str]) -> None:
    """Refuse a name that is not valid, or that the log could not tell from another."""
    seen = set()
    for name in names:
        validate_fields(Rater(name=name), ["name"])
        if not is_storable(name):
            raise ValidationError({"name": "The name holds a control character."})
        if (folded := fold_name(name)) in taken:
            raise ValidationError({"name": f"This task has a rater “{name}” already."})
        if folded in seen:
            raise ValidationError({"name": f"“{name}” is given twice."})
        seen.add(folded)


def _free_names(taken: set[str], how_many: int) -> list[str]:
    """Return names such as "Rater 3" whose folded forms are not taken."""
    names = (f"Rater {number}" for number in count(len(taken) + 1))
    return list(islice((name for name in names if fold_name(name) not in taken), how_many))
