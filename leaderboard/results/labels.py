"""Who is behind a row of a ranking, as far as one visitor may know."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace

from leaderboard.evaluation import overall
from leaderboard.evaluation.board_ranking import BoardRanking, Entrant
from leaderboard.models import Submission
from leaderboard.rules import disclosure
from leaderboard.rules.access import PhaseRole
from scoring.presentation.context import Credit


@dataclass(frozen=True)
class Label:
    name: str
    team: str = ""
    description: str = ""
    track: str = ""
    own: bool = False  # it is the visitor's own team's
    baseline: bool = False
    derived: bool = False
    after_results: bool = False
    rated_only: bool = False
    anonymous: bool = False  # to the public; those who see the name are told so
    team_entries: int | None = None  # None for a baseline, and where it would link anonymous ones
    distinction: str = ""  # such as "submission 7", where name and team do not tell it from another
    system_names: tuple[str, ...] = ()  # of the entries in a row of an overall table

    @property
    def qualifier(self) -> str:
        """Return what follows the name: the team, unless that adds nothing, and any distinction."""
        # Findings add the team to the name itself where two systems share one.
        name_has_team = self.name == self.team or self.name.endswith(f" ({self.team})")
        parts = [self.team] if self.team and not (self.baseline or name_has_team) else []
        if self.distinction:
            parts.append(self.distinction)
        return ", ".join(parts)

    @property
    def full_name(self) -> str:
        """Return the one name by which pages and tables know it, such as "primary (Alpha Lab)"."""
        return f"{self.name} ({self.qualifier})" if self.qualifier else self.name

    @property
    def entrant(self) -> Entrant:
        """Return what a ranking's JSON says about the entry."""
        return Entrant(**{key.name: getattr(self, key.name) for key in fields(Entrant)})

    def credit(self, is_primary: bool) -> Credit:
        """Return what the library's tables and figures say about the entry."""
        return Credit(
            full_name=self.full_name,
            team=self.team,
            track=self.track,
            contrastive=not is_primary and not self.derived,
            baseline=self.baseline,
            derived=self.derived,
            after_results=self.after_results,
            rated_only=self.rated_only,
            team_entries=self.team_entries,
            system_names=self.system_names,
        )


def of_entries(
    role: PhaseRole, submissions: Sequence[Submission], entry_counts: Mapping[int, int]
) -> dict[str, Label]:
    """Return the labels of a test set's submissions, by their ids in a ranking.

    `entry_counts` has the number of each team's scored entries.
    """
    plain = {entry: _of_entry(role, entry, entry_counts) for entry in submissions}
    uses = Counter(label.full_name.casefold() for entry, label in plain.items() if entry.active)
    labels = {}
    for entry, label in plain.items():
        is_ambiguous = uses[label.full_name.casefold()] > 1
        if is_ambiguous:
            label = replace(label, distinction=f"submission {entry.pk}")
        labels[str(entry.pk)] = label
    return labels


def _of_entry(role: PhaseRole, entry: Submission, entry_counts: Mapping[int, int]) -> Label:
    team = entry.team
    if not role.sees_name(team):
        return Label(f"Anonymous {entry.pk}", track=entry.track, anonymous=True)
    return Label(
        name=entry.name,
        team=team.name,
        description=entry.description,
        track=entry.track,
        own=role.owns(team) and not team.of_organizers,
        baseline=team.of_organizers,
        derived=entry.derived,
        after_results=entry.after_results,
        rated_only=entry.rated_only,
        anonymous=disclosure.is_anonymous_now(role.phase, team),
        team_entries=entry_counts.get(team.pk),
    )


def of_published(ranking: BoardRanking) -> dict[str, Label]:
    """Return the labels of a ranking in the findings, which holds its own names for everyone."""
    labels = {}
    for system in ranking.systems:
        if entrant := ranking.entrants.get(system.id):
            labels[system.id] = Label(system.name, **vars(entrant))
        else:  # It is a row of an overall ranking that was published with names alone.
            is_baseline = overall.baseline_name(system.id) is not None
            labels[system.id] = Label(system.name, baseline=is_baseline)
    return with_baselines_apart(labels)


def with_baselines_apart(labels: Mapping[str, Label]) -> dict[str, Label]:
    """Mark each baseline that has a team's name, as both stand alone in an overall ranking."""
    taken = {label.full_name.casefold() for label in labels.values() if not label.baseline}
    apart = dict(labels)
    for contender, label in labels.items():
        if label.baseline and label.full_name.casefold() in taken:
            apart[contender] = replace(label, distinction="baseline")
    return apart
