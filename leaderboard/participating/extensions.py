"""Giving one team more time in one phase."""

from datetime import datetime

from django.db import transaction

from leaderboard.models import Extension, Phase, Team, User
from leaderboard.models.validators import validate_fields
from leaderboard.participating.teams import locking
from leaderboard.rules import audit, disclosure, emails, locks, phase_names, schedule
from scoring.errors import InputError


def why_no_extension(phase: Phase) -> str:
    """Return why no team can get more time now, or nothing if one can."""
    if reason := _why_refused(phase):
        return reason
    if schedule.revealed(phase):
        return (
            f"The results{phase_names.within(phase)} are out, and an extension must end before the "
            "results date. To give one, first move the results date to a later time."
        )
    return ""


def _why_refused(phase: Phase) -> str:
    if disclosure.data_came_out_at_the_end(phase):
        return (
            "The references have been released, so a team with an extension could submit them. "
            "To show a late output, enter it yourself as a baseline."
        )
    return ""


@transaction.atomic
def extend(user: User, team: Team, phase: Phase, until: datetime | None) -> bool:
    """Give the team a deadline of its own in the phase, or with None take that back.

    Return whether that changed anything.
    """
    phase = locks.lock_phase(phase)
    team = locking.lock(team)
    earlier = team.extensions.filter(phase=phase).first()
    if until == (earlier.until if earlier else None):
        return False
    if until is None:
        _take_back(user, team, phase)
        return True
    _require_possible(Extension(phase=phase, team=team, until=until))
    team.extensions.update_or_create(phase=phase, defaults={"until": until})
    where, when = phase_names.within(phase), schedule.written(until, phase.task)
    if earlier and until < earlier.until:
        audit.record(user, phase, f"Shortened the extension of the team “{team}”{where} to {when}.")
        emails.extension_changed(team, phase, when)
    else:
        audit.record(user, phase, f"Extended the deadline of the team “{team}”{where} to {when}.")
        emails.extended(team, phase, when)
    return True


def _take_back(user: User, team: Team, phase: Phase) -> None:
    team.extensions.filter(phase=phase).delete()
    where = phase_names.within(phase)
    audit.record(user, phase, f"Took back the extension of the team “{team}”{where}.")
    deadline = schedule.written(phase.deadline, phase.task) if phase.deadline else ""
    emails.extension_taken_back(team, phase, deadline)


def _require_possible(extension: Extension) -> None:
    phase, task = extension.phase, extension.phase.task
    if reason := _why_refused(phase):
        raise InputError(reason)
    if phase.deadline is None or extension.until <= phase.deadline:
        whose = phase_names.subject(phase)
        when = schedule.written(phase.deadline, task) if phase.deadline else "so set that first"
        raise InputError(f"An extension must end after the {whose}'s deadline, {when}.")
    if phase.results_at and phase.results_at < extension.until:
        results = schedule.written(phase.results_at, task)
        raise InputError(f"An extension must end before the results date, {results}.")
    validate_fields(extension, ["until"])
