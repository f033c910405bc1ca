"""Registering, joining, leaving and merging teams, and what organizers decide about them.

A change to who is in which team, or to a team's name, is made under the task's lock and then the
team's. Unless an organizer steps in, whoever has submitted stays with their entries, so nobody
uses the quotas of one team after those of another.

A function that may do something grave has a twin that returns its consequences, for the page to
state first. It takes `confirmed`, as `confirmation.require` explains.
"""

from leaderboard.participating.teams.decisions import decide, delete
from leaderboard.participating.teams.joining import join
from leaderboard.participating.teams.leaving import leave
from leaderboard.participating.teams.members import add_member, register_for, remove_member
from leaderboard.participating.teams.merging import merge
from leaderboard.participating.teams.registration import (
    accept_terms,
    for_submitting,
    of_organizers,
    register,
)
from leaderboard.participating.teams.renaming import rename

__all__ = [
    "accept_terms",
    "add_member",
    "decide",
    "delete",
    "for_submitting",
    "join",
    "leave",
    "merge",
    "of_organizers",
    "register",
    "register_for",
    "remove_member",
    "rename",
]
