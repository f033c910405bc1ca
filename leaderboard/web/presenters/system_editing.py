"""The page on which a team edits a system, and what other pages say about its answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.http import QueryDict

from leaderboard.models import Phase, Submission, System
from leaderboard.participating import answers
from leaderboard.results import status, team_entries
from leaderboard.rules import phase_names
from leaderboard.rules.access import Role
from leaderboard.web.presenters.elements import Link, Notice, Tag, with_params
from scoring.wording import listed


@dataclass(frozen=True)
class PrimaryChoice:
    """Whether the system is its team's choice in one phase."""

    phase: Phase
    is_chosen: bool
    sentence: str
    can_change: bool


@dataclass(frozen=True)
class EntryLine:
    entry: Submission
    tags: list[Tag]


@dataclass(frozen=True)
class SystemEditPage:
    system: System
    notices: list[Notice]
    choices: list[PrimaryChoice]
    lines: list[EntryLine]


def present(
    role: Role, system: System, entered: Sequence[Submission], at: datetime
) -> SystemEditPage:
    notices = [Notice(notice.text, notice.level) for notice in unanswered(role, system)]
    if role.organizes and not role.owns(system.team):
        text = (
            "As an organizer, you can also change the team's entries in a phase that has closed. "
            "A new track or primary system can move other teams in the ranking, and is logged."
        )
        notices.append(Notice(text))
    in_order = sorted(entered, key=lambda entry: entry.test_set_id)
    primaries = _primaries(role, system, entered, at)
    return SystemEditPage(
        system=system,
        notices=notices,
        choices=[] if system.team.of_organizers else _choices(role, system, entered, primaries, at),
        lines=[EntryLine(entry, _tags(entry, system, primaries)) for entry in in_order],
    )


def _choices(
    role: Role, system: System, entered: Sequence[Submission], primaries: set[int], at: datetime
) -> list[PrimaryChoice]:
    official = {one.test_set.phase for one in entered if one.active and not one.after_results}
    chosen_in = set(system.primary_in.all())
    choices = []
    for phase in role.task.phases.all():
        if phase not in official | chosen_in:
            continue
        is_chosen = phase in chosen_in
        of_whom = "its track's" if role.task.tracks and phase.primary_in_each_track else "the"
        verb = "is" if is_chosen else "is not chosen as"
        sentence = f"It {verb} {of_whom} primary system{phase_names.within(phase)}."
        reason = role.in_phase(phase).why_no_official_change(at)
        primary = [one for one in entered if one.pk in primaries and one.test_set.phase == phase]
        if primary and not is_chosen:
            sentence = _why_primary(primary, can_change=not reason)
        choices.append(PrimaryChoice(phase, is_chosen, f"{sentence} {reason}".strip(), not reason))
    return choices


def _why_primary(primary: Sequence[Submission], *, can_change: bool) -> str:
    """Return why these entries are primary, though their system is not the chosen one."""
    sentences = []
    if chosen := sorted(one.test_set.slug for one in primary if one.chosen):
        sentences.append(f"It is primary for {listed(chosen)}, where its entry is chosen.")
    if latest := sorted(one.test_set.slug for one in primary if not one.chosen):
        sentences.append(f"It is primary by default for {listed(latest)}, as the latest entry.")
        if can_change:
            sentences.append("Choosing it keeps a later system from taking its place.")
    return " ".join(sentences)


def _primaries(role: Role, system: System, entered: Sequence[Submission], at: datetime) -> set[int]:
    """Return the ids of the team's primary entries, in the phases that the system has entered."""
    if system.team.of_organizers:
        return set()
    return {
        standing.submission.pk
        for phase in {entry.test_set.phase for entry in entered}
        for place in team_entries.in_phase(role.in_phase(phase), system.team, at)
        for standing in place.standings
        if standing.primary
    }


def _tags(entry: Submission, system: System, primaries: set[int]) -> list[Tag]:
    own = {
        "name": f"named “{entry.name}”",
        "description": "its own description",
        "track": f"in the track “{entry.track}”" if entry.track else "no track",
    }
    tags = [Tag(own[detail], "pending") for detail in entry.differences_from(system)]
    if entry.pk in primaries:
        tags.append(Tag("primary", "open"))
    if entry.after_results:
        tags.append(Tag("after the results"))
    if state := status.why_out(entry):
        tags.append(Tag(str(state.label).lower()))
    elif entry.chosen:
        tags.append(Tag("chosen for this test set", "open"))
    return tags


def unanswered(role: Role, system: System) -> list[Notice]:
    """Ask for the system's required answers, if any is missing."""
    required = list(role.task.questions.filter(required=True))
    missing = answers.missing(required, answers.of(system)) if required else []
    if not missing:
        return []
    asked = listed([f"“{question}”" for question in missing])
    link = Link("Answer now.", system.get_absolute_url())
    return [Notice(f"The organizers still need an answer to {asked}.", "warning", link)]


def offered_systems(role: Role, params: QueryDict) -> list[Link]:
    """Return a link for each of the visitor's systems, latest first, which fills in a form."""
    latest = role.own_systems.order_by("-pk")
    asked = params.get("system")
    return [
        Link(system.name, with_params(params, system=str(system.pk)), str(system.pk) == asked)
        for system in latest
    ]
