"""Changing a system, and with it each of its entries that does not differ from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.models import Submission, System
from leaderboard.participating import systems
from leaderboard.participating.editing import details, moving
from leaderboard.rules import audit, locks
from leaderboard.rules.access import Role
from scoring.wording import listed


@dataclass(frozen=True)
class SystemEdit:
    details: Mapping[str, str] = field(default_factory=dict)  # some of `System.DETAILS`
    answers: Mapping[str, object] = field(default_factory=dict)
    everywhere: bool = False  # The entries that differ are to take these details too.
    merge: bool = False  # It is meant that the new name is that of another of the team's systems.


@dataclass(frozen=True)
class EditedSystem:
    system: System  # After a merge, this is the other one.
    remarks: list[str]  # on what the person may not expect


class NameIsTaken(ValidationError):
    def __init__(self, other: System) -> None:
        self.other = other
        advice = "Choose another name, or confirm the merge of the two."
        super().__init__({"name": f"The team already has a system “{other}”. {advice}"})


@transaction.atomic
def change(role: Role, system: System, edit: SystemEdit, at: datetime) -> EditedSystem:
    """Make all of an edit that was received at `at`, or raise ValidationError by field."""
    locks.lock_across_test_sets(system.team)
    system = role.system(system.pk)
    new = details.changed(role, system, edit.details)
    if edit.everywhere and "track" in edit.details:  # Its own may date from before the tracks.
        details.require_track(role, system, edit.details["track"])
    entered = entries_of(system)
    if "track" in new and (reason := details.why_no_new_track(role, entered, at)):
        raise ValidationError({"track": reason})
    other = moving.namesake(system, new["name"]) if "name" in new else None
    if other and not edit.merge:
        raise NameIsTaken(other)

    carried = dict(edit.details if edit.everywhere else new)
    if other:  # The entries take its own spelling of the name, and the system is about to go.
        carried["name"] = other.name
        del new["name"]
    news = _news_for_team(system, entered, carried)
    remarks = _carry(role, system, entered, carried, at, everywhere=edit.everywhere)
    _save(role, system, new)
    if "track" in new:
        remarks += systems.give_way(role, system, at)
    if other:
        remarks.append(f"“{system}” is now part of “{other}”.")
        moving.merge(role, system, other, at)
    details.store_answers(role, other or system, edit.answers)
    if news:
        systems.tell_team(role, other or system, "A system is changed", " ".join([news, *remarks]))
    return EditedSystem(other or system, remarks)


def entries_of(system: System) -> list[Submission]:
    """Return the system's entries, latest first, each with its test set and its phase."""
    found = system.submissions.select_related("test_set__phase")
    entered = list(found.defer("warnings", "test_set__meta", "test_set__origin"))
    for entry in entered:
        entry.team, entry.test_set.task = system.team, system.team.task
    return entered


def _news_for_team(system: System, entered: list[Submission], values: Mapping[str, str]) -> str:
    """Return what the team is told if an organizer gives the system these values."""
    rows: list[System | Submission] = [
        system,
        *(entry for entry in entered if not entry.test_set.hidden),
    ]
    changes = [
        f"the {detail}" if detail == "description" else f"the {detail} to “{value}”"
        for detail, value in values.items()
        if any(getattr(row, detail) != value for row in rows)
    ]
    return f"The organizers have changed {listed(changes)} for “{system}”." if changes else ""


def _carry(
    role: Role,
    system: System,
    entered: list[Submission],
    values: Mapping[str, str],
    at: datetime,
    *,
    everywhere: bool,
) -> list[str]:
    """Write the values to the entries that take them, and return a remark on any left behind."""
    remarks, overridden = [], set()
    for detail, value in values.items():
        differing = {entry for entry in entered if detail in entry.differences_from(system)}
        takers = [
            entry
            for entry in entered
            if getattr(entry, detail) != value and (everywhere or entry not in differing)
        ]
        if detail == "track" and (fixed := details.fixed_tracks(role, takers, at)):
            takers = [entry for entry in takers if entry not in fixed]
            shown = {entry.test_set.slug for entry in fixed if not entry.test_set.hidden}
            if slugs := listed(sorted(shown)):
                remarks.append(f"It is too late to change the track of its entries for {slugs}.")
        details.write(takers, detail, value)
        overridden |= differing.intersection(takers)
    if overridden:
        numbers = ", ".join(str(number) for number in sorted(entry.pk for entry in overridden))
        event = f"Made the entries no. {numbers} follow {systems.described(system)}."
        audit.record(role.user, role.task, event)
    return remarks


def _save(role: Role, system: System, new: Mapping[str, str]) -> None:
    if not new:
        return
    changes = listed(details.in_words(system, new))
    audit.record(role.user, role.task, f"Changed {changes} for {systems.described(system)}.")
    for name, value in new.items():
        setattr(system, name, value)
    system.save()
