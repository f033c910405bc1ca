"""Who is behind each row of an overall table, as far as one visitor may know.

The ids of teams and systems are the same in every phase, and one phase may show its names while
another hides them. So an anonymous row goes by one of its own entries instead.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from leaderboard.evaluation.overall import Contender, StoredTable
from leaderboard.models import Submission
from leaderboard.results.labels import Label
from leaderboard.rules import disclosure, entries, phase_names
from leaderboard.rules.access import PhaseRole


class ShownRow(NamedTuple):
    id: str
    label: Label


class _RowEntry(NamedTuple):
    id: int
    team_id: int
    name: str
    track: str
    system_name: str
    rated_only: bool


def of_rows(role: PhaseRole, tables: Sequence[StoredTable]) -> dict[str, ShownRow]:
    """Return what the visitor sees of each row of the tables, by the id that it is stored under."""
    labeller = _Labeller(role)
    after_results = {one for stored in tables for one in stored.after_results}
    rows = {}
    for place, (contender_id, own) in enumerate(_entries_by_row(tables).items(), 1):
        shown_id, label = labeller.row(Contender.of_id(contender_id), own, place)
        rows[contender_id] = ShownRow(
            shown_id, replace(label, after_results=contender_id in after_results)
        )
    labels = told_apart({one: row.label for one, row in rows.items()})
    return {one: ShownRow(row.id, labels[one]) for one, row in rows.items()}


def told_apart(labels: Mapping[str, Label]) -> dict[str, Label]:
    """Take labels by the ids of their contenders, and give those of one name a distinction."""
    is_teams = {one: Contender.of_id(one).team_id is not None for one in labels}
    of_all = Counter(label.full_name.casefold() for label in labels.values())
    of_teams = Counter(labels[one].full_name.casefold() for one in labels if is_teams[one])
    apart = dict(labels)
    for one, label in labels.items():
        name = label.full_name.casefold()
        if is_teams[one] and of_teams[name] > 1:
            apart[one] = replace(label, distinction=label.track or "no track")
        elif not is_teams[one] and of_all[name] > 1:
            apart[one] = replace(label, distinction="baseline" if label.baseline else "contrastive")
    return apart


def tracks_in_words(tracks: Sequence[str]) -> str:
    """Return the track of a row's entries, or all of them where they differ."""
    return ", ".join(dict.fromkeys(filter(None, tracks)))


def _entries_by_row(tables: Sequence[StoredTable]) -> dict[str, list[_RowEntry]]:
    """Return each row's entries, earliest first. A table of an early release names none."""
    ids: dict[str, set[int]] = {}
    for stored in tables:
        for contender_id in stored.table.cells:
            ids.setdefault(contender_id, set()).update(
                stored.entry_ids.get(contender_id, {}).values()
            )
    submissions = Submission.objects.filter(pk__in=set().union(*ids.values()))
    values = submissions.values_list("pk", "team", "name", "track", "system__name", "rated_only")
    found = {row[0]: _RowEntry(*row) for row in values}
    return {one: [found[pk] for pk in sorted(own) if pk in found] for one, own in ids.items()}


class _Labeller:
    def __init__(self, role: PhaseRole) -> None:
        self._role = role
        self._teams = role.task.teams.in_bulk()
        self._has_other_phases = phase_names.has_several(role.task)
        in_phase = Submission.objects.filter(test_set__phase=role.phase, test_set__hidden=False)
        self._entry_counts = entries.scored_by_team(in_phase)

    def row(self, contender: Contender, own: Sequence[_RowEntry], place: int) -> ShownRow:
        role, track = self._role, tracks_in_words([entry.track for entry in own])
        if contender.baseline is not None:
            is_rated = bool(own) and all(entry.rated_only for entry in own)
            label = Label(contender.baseline, track=track, baseline=True, rated_only=is_rated)
            return ShownRow(contender.id, label)
        team = self._teams.get(own[0].team_id if own else contender.team_id)
        if team is None:
            return ShownRow(f"removed-{place}", Label("Removed"))
        if not role.sees_name(team):
            shown_id, name = self._alias(contender, own, place)
            return ShownRow(shown_id, Label(name, track=track, anonymous=True))
        label = Label(
            name=team.name if contender.is_official else own[0].system_name,
            team=team.name,
            track=track,
            own=role.owns(team) and not team.of_organizers,
            baseline=team.of_organizers,
            anonymous=disclosure.is_anonymous_now(role.phase, team),
            team_entries=self._entry_counts.get(team.pk),
            system_names=tuple(dict.fromkeys(entry.name for entry in own)),
        )
        return ShownRow(contender.id, label)

    def _alias(self, contender: Contender, own: Sequence[_RowEntry], place: int) -> tuple[str, str]:
        """Return the id and the name of an anonymous row."""
        is_whole_team = contender.is_official and not contender.track
        if is_whole_team and not self._has_other_phases:
            return contender.id, f"Anonymous team {contender.team_id}"
        if not own:
            return f"anonymous-row-{place}", f"Anonymous row {place}"
        # An entry may stand in an official row and in its system's contrastive row as well.
        if contender.is_official:
            return f"anonymous-{own[0].id}", f"Anonymous {own[0].id}"
        return f"anonymous-system-{own[0].id}", f"Anonymous system {own[0].id}"
