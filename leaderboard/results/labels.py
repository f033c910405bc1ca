"""Who is behind a row of a ranking, as far as one visitor may know."""

from dataclasses import dataclass

from leaderboard.models import Submission, Team
from leaderboard.rules import access
from leaderboard.rules.access import Role


@dataclass(frozen=True)
class Label:
    name: str
    team: str = ""
    description: str = ""
    track: str = ""
    own: bool = False  # it is the visitor's own team's
    baseline: bool = False
    derived: bool = False
    anonymous: bool = False  # to the public; those who see the name are told so


def of_entry(role: Role, entry: Submission) -> Label:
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
        anonymous=access.is_anonymous_now(role.task, team),
    )


def of_team(role: Role, team: Team) -> Label:
    """Return the label of a team's row in the overall ranking."""
    if not role.sees_name(team):
        return Label(f"Anonymous team {team.pk}", anonymous=True)
    return Label(team.name, own=role.owns(team), anonymous=access.is_anonymous_now(role.task, team))
