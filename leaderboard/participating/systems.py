"""A team's systems: which one an entry belongs to, and which is primary across test sets."""

from datetime import datetime

from django.db import transaction

from leaderboard.evaluation import rankings
from leaderboard.models import Phase, Submission, System, Task, User
from leaderboard.models.names import fold_name
from leaderboard.rules import audit, emails, entries, locks, phase_names
from leaderboard.rules.access import PhaseRole, Role
from scoring.errors import InputError


def attach(submission: Submission) -> None:
    """Give an unsaved entry its team's system of that name, which is made if there is none.

    An entry that comes with no description takes the system's. A system that has lost all its
    entries starts afresh from this one, but keeps its answers.
    """
    details = {name: getattr(submission, name) for name in System.DETAILS}
    systems = submission.team.systems
    system, is_new = systems.get_or_create(folded_name=fold_name(submission.name), defaults=details)
    submission.description = submission.description or system.description
    if not is_new and not system.submissions.exists():
        for name in System.DETAILS:
            setattr(system, name, getattr(submission, name))
        system.save()
    submission.system = system


def follow(role: Role, entry: Submission, at: datetime) -> None:
    """Give a system that is sent again the description and the track that it has come with now."""
    system = entry.system
    changes_track = system.track != entry.track
    system.description, system.track = entry.description, entry.track
    system.save(update_fields=["description", "track"])
    if changes_track:
        give_way(role, system, at)


def require_track(task: Task, track: str, *, is_baseline: bool) -> None:
    """Refuse a track that the task does not offer. A baseline without one is in every track."""
    if track and not task.tracks:
        raise InputError("This task has no tracks.")
    if task.tracks and track not in task.tracks and (track or not is_baseline):
        raise InputError(f"Choose a track: {', '.join(task.tracks)}.")


def described(system: System) -> str:
    """Return the words by which the log names a system."""
    return f"the system “{system}” of the team “{system.team}”"


def tell_team(role: Role, system: System, subject: str, text: str) -> None:
    """Write to the team if an organizer has changed its system, and it can see that system."""
    if not role.owns(system.team) and system.submissions.filter(test_set__hidden=False).exists():
        emails.tell_team(system.team, subject, text)


def competing_track(system: System, phase: Phase) -> str | None:
    """Return the track of which it can be the phase's primary, or None if that is for all tracks.

    That is its own track, unless all its entries in this phase differ from it.
    """
    entered = system.submissions.filter(Submission.ACTIVE, test_set__phase=phase)
    tracks = list(entered.values_list("track", flat=True))
    track = system.track if system.track in tracks or not tracks else tracks[0]
    return entries.competing_track(phase, track)


def primary_rivals(system: System, phase: Phase) -> list[System]:
    """Return the team's other primary systems that cannot stay so if this one is primary."""
    track = competing_track(system, phase)
    others = phase.primary_systems.filter(team=system.team_id).exclude(pk=system.pk)
    return [other for other in others if competing_track(other, phase) == track]


def give_way(role: Role, system: System, at: datetime) -> list[str]:
    """Undo the choice of a system that has moved to a track in which another one is primary.

    Return a remark for each phase in which that happened.
    """
    remarks = []
    for phase in system.primary_in.all():
        is_open = not role.in_phase(phase).why_no_official_change(at)
        if is_open and (rivals := primary_rivals(system, phase)):
            system.primary_in.remove(phase)
            for test_set in phase.test_sets.filter(pk__in=system.submissions.values("test_set")):
                rankings.request(test_set)
            where = phase_names.within(phase)
            remarks.append(f"“{rivals[0]}” stays the primary system of that track{where}.")
    return remarks


@transaction.atomic
def choose_primary(role: PhaseRole, system: System, at: datetime, *, primary: bool = True) -> bool:
    """Make or undo the team's choice for the phase, as asked in a request received at `at`.

    Return whether that has changed anything.
    """
    phase = role.phase
    if system.team.of_organizers:
        raise InputError("All of the organizers' baselines count as primary.")
    if reason := role.why_no_official_change(at):
        raise InputError(f"{reason} Ask the organizers to change the primary system.")
    locks.lock_across_test_sets(system.team)
    where = phase_names.within(phase)
    if primary:
        official = system.submissions.filter(Submission.ACTIVE, after_results=False)
        if not official.filter(test_set__phase=phase).exists():
            raise InputError(f"“{system}” has no entry in the running{where}.")
        has_changed = make_primary(role.user, system, phase)
    else:
        has_changed = _undo_primary(role.user, system, phase)
    if has_changed:
        done = "chosen" if primary else "undone the choice of"
        text = f"The organizers have {done} “{system}” as your team's primary system{where}."
        tell_team(role, system, "Your choice of a primary system has changed", text)
    return has_changed


def _undo_primary(user: User, system: System, phase: Phase) -> bool:
    if not phase.primary_systems.contains(system):
        return False
    phase.primary_systems.remove(system)
    where = phase_names.within(phase)
    audit.record(user, phase, f"Undid the choice of {described(system)}{where}.")
    rankings.request_all(phase)
    return True


def make_primary(user: User, system: System, phase: Phase) -> bool:
    """Make the system its team's choice in all of the phase's test sets that it is entered for.

    Return whether that has changed anything. The caller has checked the rules, and holds the
    task's lock and the team's.
    """
    rivals, was_primary = primary_rivals(system, phase), phase.primary_systems.contains(system)
    phase.primary_systems.remove(*rivals)
    phase.primary_systems.add(system)
    entered = system.submissions.filter(Submission.ACTIVE, test_set__phase=phase)
    chosen = system.team.submissions.filter(chosen=True)
    if (track := competing_track(system, phase)) is not None:
        entered, chosen = entered.filter(track=track), chosen.filter(track=track)
    unchosen = chosen.filter(test_set__in=entered.values("test_set")).update(chosen=False)
    if was_primary and not rivals and not unchosen:
        return False
    audit.record(user, phase, f"Made {described(system)} primary{phase_names.within(phase)}.")
    rankings.request_all(phase)
    return True
