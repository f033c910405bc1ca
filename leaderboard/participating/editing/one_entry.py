"""Letting one entry differ from its system, or giving it to another system."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.models import Submission, System
from leaderboard.participating.editing import details, moving, whole_system
from leaderboard.participating.editing.whole_system import SystemEdit
from leaderboard.participating.entry_changes import steps
from leaderboard.rules import audit, locks
from leaderboard.rules.access import Role
from scoring.errors import InputError
from scoring.wording import listed


@dataclass(frozen=True)
class EntryEdit:
    details: Mapping[str, str] = field(default_factory=dict)  # some of `System.DETAILS`
    answers: Mapping[str, object] = field(default_factory=dict)  # These are its system's.
    separate: bool = False  # It is to become a new system, under its name.


@transaction.atomic
def change(role: Role, entry: Submission, edit: EntryEdit, at: datetime) -> Submission:
    """Make all of an edit that was received at `at`, and return the entry as it now is.

    Under the name of another of the team's systems, the entry moves to that one. A system whose
    only entry this is changes with it. Bad values raise ValidationError by field.
    """
    if entry.derived:
        raise InputError("The consensus is made by the site, and cannot be edited.")
    locks.lock_across_test_sets(entry.team)
    entry = role.submission(entry.test_set, entry.pk)
    new = details.changed(role, entry, edit.details)
    if "track" in new and (reason := details.why_no_new_track(role, [entry], at)):
        raise ValidationError({"track": reason})
    if is_alone(entry):
        whole = SystemEdit(new, edit.answers, everywhere=True, merge=True)
        whole_system.change(role, entry.system, whole, at)
    else:
        _save(role, entry, new)
        target = _new_home(entry, is_renamed="name" in new, separate=edit.separate)
        if target:
            moving.move(role, entry, target, at)
            if not role.owns(entry.team):
                text = f"The organizers have moved {steps.named_for_team(entry)} to “{target}”."
                steps.tell_team(entry, "An entry is moved to another system", text)
        details.store_answers(role, target or entry.system, edit.answers)
    return role.submission(entry.test_set, entry.pk)


def is_alone(entry: Submission) -> bool:
    """Return whether it is its system's only entry."""
    return not entry.system.submissions.exclude(pk=entry.pk).exists()


def _save(role: Role, entry: Submission, new: Mapping[str, str]) -> None:
    if not new:
        return
    changes = listed(details.in_words(entry, new))
    event = f"Changed {changes} for entry no. {entry.pk} of the team “{entry.team}”."
    audit.record(role.user, entry.test_set, event)
    if not role.owns(entry.team):
        text = f"The organizers have changed {changes} for {steps.named_for_team(entry)}."
        steps.tell_team(entry, "An entry is changed", text)
    for detail, value in new.items():
        details.write([entry], detail, value)
        setattr(entry, detail, value)


def _new_home(entry: Submission, *, is_renamed: bool, separate: bool) -> System | None:
    """Return the system that the entry is to move to, or None if it stays in its own."""
    if not is_renamed and not separate:
        return None
    other = moving.namesake(entry.system, entry.name)
    if other or not separate:
        return other
    if "name" not in entry.differences_from(entry.system):
        raise ValidationError({"name": "A separate system needs a name of its own."})
    return entry.team.systems.create(**{name: getattr(entry, name) for name in System.DETAILS})
