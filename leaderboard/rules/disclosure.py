"""What a phase has made known by now: its scores, its names and its data.

None of this depends on who asks. `access` builds each visitor's rights on it.
"""

from leaderboard.models import Phase, Task, Team, TestSet
from leaderboard.rules import schedule


def scores_are_final(phase: Phase) -> bool:
    """Return whether the scores that decide the phase are out."""
    return phase.board == Phase.Board.WHOLE or schedule.revealed(phase)


def keeps_no_results_back(phase: Phase) -> bool:
    """Return whether every score and every name is out."""
    no_secrets = phase.board == Phase.Board.WHOLE and phase.task.anonymity == Task.Anonymity.NONE
    return no_secrets or schedule.revealed(phase)


def data_is_released(phase: Phase) -> bool:
    """Return whether references and outputs are out.

    They wait for every hidden score, and for the end of submissions if there is one.
    """
    if not (phase.releases_data and scores_are_final(phase)):
        return False
    if phase.results_at:
        return schedule.revealed(phase)
    return phase.deadline is None or schedule.has_ended(phase)


def references_are_out(phase: Phase) -> bool:
    """Return whether there is a reference that someone other than an organizer can get now.

    That of a hidden test set counts, as it may have been out before and is once it is shown.
    """
    if phase.task.visibility == Task.Visibility.DRAFT or not data_is_released(phase):
        return False
    return TestSet.all_in(phase).filter(versions__reference_count__gt=0).exists()


def data_came_out_at_the_end(phase: Phase) -> bool:
    """Return whether references came out after submissions ended, even if they are hidden again.

    A team that could submit after that could send the reference. This does not hold for a phase
    that gives its references away while it is open, as that is what its organizers chose.
    """
    return phase.data_was_released or (references_are_out(phase) and schedule.has_ended(phase))


def hides_name(task: Task, team: Team) -> bool:
    """Return whether the team's entries are anonymous until the results date."""
    if team.of_organizers:
        return False
    chose_to = task.anonymity == Task.Anonymity.OPTIONAL and team.anonymous
    return chose_to or task.anonymity == Task.Anonymity.ALL


def may_hide_names(phase: Phase) -> bool:
    """Return whether any of the phase's entries can be anonymous now."""
    return phase.task.anonymity != Task.Anonymity.NONE and not schedule.revealed(phase)


def is_anonymous_now(phase: Phase, team: Team) -> bool:
    return hides_name(phase.task, team) and not schedule.revealed(phase)
