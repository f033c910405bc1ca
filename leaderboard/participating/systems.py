"""A team's systems: which one an entry belongs to, and which is primary across test sets."""

from leaderboard.evaluation import rankings
from leaderboard.models import Phase, Submission, System, User
from leaderboard.models.names import fold_name
from leaderboard.rules import audit, phase_names


def attach(submission: Submission) -> None:
    """Give an unsaved entry its team's system of that name, which is made if there is none.

    An entry that comes with no description takes the system's.
    """
    submission.system, _ = submission.team.systems.get_or_create(
        folded_name=fold_name(submission.name),
        defaults={name: getattr(submission, name) for name in System.DETAILS},
    )
    submission.description = submission.description or submission.system.description


def make_primary(user: User, system: System, phase: Phase) -> None:
    """Make the system its team's choice in all of the phase's test sets that it is entered for.

    The caller has checked the rules, and holds the team's lock.
    """
    team = system.team
    rivals, chosen = team.systems.all(), team.submissions.filter(chosen=True)
    if phase.primary_in_each_track:
        rivals, chosen = rivals.filter(track=system.track), chosen.filter(track=system.track)
    phase.primary_systems.remove(*rivals)
    phase.primary_systems.add(system)
    entered = system.submissions.filter(Submission.ACTIVE, test_set__phase=phase)
    chosen.filter(test_set__in=entered.values("test_set")).update(chosen=False)
    where = phase_names.within(phase)
    audit.record(user, phase, f"Made the system “{system}” of the team “{team}” primary{where}.")
    rankings.request_all(phase)
