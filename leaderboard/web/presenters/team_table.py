"""A team's systems against the test sets of a phase, for the team and for the organizers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from leaderboard.jobs import health
from leaderboard.models import Question, System, Team
from leaderboard.participating import answers
from leaderboard.results import team_entries
from leaderboard.results.status import EntryState, Standing
from leaderboard.results.team_entries import TeamInTestSet
from leaderboard.rules import schedule
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import (
    held_pages,
    phase_parts,
    scope_notices,
    wording,
)
from leaderboard.web.presenters.elements import Link, Notice, Tag
from scoring.wording import counted, listed


@dataclass(frozen=True)
class GridHeading:
    """A system or a test set, at the head of a row or of a column."""

    text: str
    url: str
    tags: list[Tag]
    notes: list[str]
    action: Link | None


@dataclass(frozen=True)
class GridEntry:
    url: str
    score: str  # empty unless it is ranked where the visitor may see that
    tags: list[Tag]


@dataclass(frozen=True)
class GridCell:
    entries: list[GridEntry]  # the system's latest, and then any earlier one that is primary
    more: Link | None  # to its other entries
    submit_url: str  # in the place of entries, if the visitor can make one


@dataclass(frozen=True)
class GridRow:
    heading: GridHeading
    cells: list[GridCell]


@dataclass(frozen=True)
class TeamTable:
    notices: list[Notice]
    upload: Link | None
    corner: str  # what the rows are
    columns: list[GridHeading]
    rows: list[GridRow]
    elsewhere: list[Link]  # the team's systems that have no entry in this phase
    live: bool


def present(role: PhaseRole, team: Team, at: datetime) -> TeamTable:
    """Return the table. Of test sets and systems, those of which there are more are its rows."""
    places = team_entries.in_phase(role, team, at)
    standings = [standing for place in places for standing in place.standings]
    entered = {standing.submission.system_id for standing in standings}
    all_systems = list(role.systems.filter(team=team))
    systems = [system for system in all_systems if system.pk in entered]
    unanswered = _unanswered(role, team, all_systems)
    maker = _GridMaker(role, team, at)

    system_headings = [maker.of_system(one, unanswered.get(one, [])) for one in systems]
    test_set_headings = [maker.of_test_set(place) for place in places]
    if len(systems) > len(places):
        corner, columns, headings = "System", test_set_headings, system_headings
        cells = [[maker.cell(place, system) for place in places] for system in systems]
    else:
        corner, columns, headings = "Test set", system_headings, test_set_headings
        cells = [[maker.cell(place, system) for system in systems] for place in places]

    waiting = held_pages.reminders(role) if role.owns(team) else []
    upload = Link("Submit to all test sets", phase_parts.url("upload", role.phase))
    has_quota_left = not all(place.allowance.refusal for place in places)
    return TeamTable(
        notices=waiting + _about_hidden_entries(role, team) + _notices(role, standings, unanswered),
        upload=upload if maker.is_open and has_quota_left and len(places) > 1 else None,
        corner=corner,
        columns=columns,
        rows=[GridRow(heading, row) for heading, row in zip(headings, cells, strict=True)],
        elsewhere=[Link(one.name, _url(role, one)) for one in all_systems if one.pk not in entered],
        live=not all(standing.settled for standing in standings),
    )


def _url(role: PhaseRole, system: System) -> str:
    return reverse("edit-system", args=[role.task.slug, system.pk])


def _unanswered(
    role: PhaseRole, team: Team, systems: Sequence[System]
) -> dict[System, list[Question]]:
    """Return the required questions that are open, for each system that is in the running."""
    required = list(role.task.questions.filter(required=True))
    if not required:
        return {}
    given, running = answers.by_system(systems), answers.owing(team.systems.all())
    missing = {one: answers.missing(required, given.get(one.pk, {})) for one in systems}
    return {one: questions for one, questions in missing.items() if questions and one.pk in running}


def _about_hidden_entries(role: PhaseRole, team: Team) -> list[Notice]:
    """Tell a team that has entered a hidden test set, and so knows of it, that nothing is lost."""
    if not team.submissions.filter(test_set__phase=role.phase, test_set__hidden=True).exists():
        return []
    text = (
        "The team has entries for a test set that is not shown at the moment. They are kept, and "
        "return if the organizers show it again."
    )
    return [Notice(text)]


def _notices(
    role: PhaseRole, standings: Sequence[Standing], unanswered: dict[System, list[Question]]
) -> list[Notice]:
    notices = []
    if unanswered:
        first, *_ = unanswered
        names = listed([f"“{system}”" for system in unanswered])
        link = Link(f"Answer for “{first}”.", _url(role, first))
        notices.append(Notice(f"Required answers are missing for {names}.", "warning", link))
    waiting = (job for standing in standings if not standing.settled for job in standing.jobs)
    if reason := health.why_stalled(waiting):
        notices.append(Notice(reason, "warning"))
    return notices + (scope_notices.secrecy(role, role.default_part) if standings else [])


class _GridMaker:
    """Writes out the headings and cells of one team's table."""

    def __init__(self, role: PhaseRole, team: Team, at: datetime) -> None:
        self._role = role
        self._primary_systems = set(role.phase.primary_systems.filter(team=team))
        is_waiting = role.task.needs_approval and team.state == Team.Approval.PENDING
        is_shut_out = role.task.archived or is_waiting or team.state == Team.Approval.DECLINED
        self._shows_quota = not is_shut_out and not schedule.why_closed(role.phase, team, at)
        # What an organizer submits is a baseline, and not the team's.
        self.is_open = not role.organizes and not role.why_no_entries(at)

    def of_system(self, system: System, unanswered: Sequence[Question]) -> GridHeading:
        tags = [Tag(system.track)] if system.track else []
        if system in self._primary_systems:
            tags.append(Tag("primary system", "open"))
        url = _url(self._role, system)
        action = f"Answer {counted(len(unanswered), 'question')}" if unanswered else "Edit"
        return GridHeading(system.name, url, tags, [], Link(action, url))

    def of_test_set(self, place: TeamInTestSet) -> GridHeading:
        test_set, notes = place.test_set, []
        if any(standing.outcomes[0].place for standing in place.standings):
            notes.append(test_set.version.measures[0].label)
        if self._shows_quota and (left := place.allowance.in_words):
            notes.append(f"Left: {left}")
        url = self._submit_url(place)
        action = Link("Submit", url) if url else None
        return GridHeading(test_set.title, test_set.get_absolute_url(), [], notes, action)

    def cell(self, place: TeamInTestSet, system: System) -> GridCell:
        own = [one for one in place.standings if one.submission.system_id == system.pk]
        if not own:
            url = self._submit_url(place)
            return GridCell([], None, f"{url}?system={system.pk}" if url else "")
        latest = next((one for one in own if one.submission.active), own[0])
        shown = [one for one in own if one is latest or one.primary]
        more = None
        if count := len(own) - len(shown):
            more = Link(f"{count:,} more", f"{_url(self._role, system)}#entries")
        return GridCell([_entry(standing, system) for standing in shown], more, "")

    def _submit_url(self, place: TeamInTestSet) -> str:
        if not self.is_open or place.allowance.refusal:
            return ""
        return reverse("submit", args=[self._role.task.slug, place.test_set.slug])


def _entry(standing: Standing, system: System) -> GridEntry:
    entry, outcome = standing.submission, standing.outcomes[0]
    tags = []
    if standing.state != EntryState.RANKED:
        tags.append(Tag(standing.label, standing.state))
    if standing.primary:
        tags.append(Tag("primary", "open"))
    if entry.after_results:
        tags.append(Tag("after the results"))
    if entry.track != system.track:
        tags.append(Tag(entry.track or "no track"))
    if entry.slot_given_back:
        tags.append(Tag("slot given back"))
    if entry.warnings:
        tags.append(Tag(counted(len(entry.warnings), "warning"), "pending"))
    score = wording.fixed(outcome.place.score, outcome.decimals) if outcome.place else ""
    return GridEntry(entry.get_absolute_url(), score, tags)
