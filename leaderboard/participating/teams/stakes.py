"""How far other people's results depend on a team."""

from leaderboard.models import Phase, Team
from leaderboard.rules import disclosure, phase_names, schedule


def entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"


def official_phases(team: Team) -> list[Phase]:
    """Return the official phases in which the team has an entry that counts, or could again."""
    entered = team.submissions.filter(withdrawn=False, after_results=False)
    return list(team.task.phases.filter(official=True, pk__in=entered.values("test_set__phase")))


def is_final(phase: Phase) -> bool:
    """Return whether the phase's ranking is the final one.

    Without a results date, it is so once submissions have ended and nothing is kept back. Published
    findings keep it so, even if a date is moved later.
    """
    if phase.publications.exists():
        return True
    if phase.results_at:
        return schedule.revealed(phase)
    return schedule.has_ended(phase) and disclosure.keeps_no_results_back(phase)


def final_phase(team: Team) -> Phase | None:
    """Return an official phase whose final ranking has the team, if there is one."""
    return next(filter(is_final, official_phases(team)), None)


def about_final_ranking(team: Team) -> list[str]:
    """Return what a change to the team does to results that are out, if it has any."""
    sentences = []
    if phase := final_phase(team):
        sentences.append(f"This changes the final ranking{phase_names.within(phase)}.")
    if team.task.publications.filter(phase__in=official_phases(team)).exists():
        sentences.append("The published findings stay as they are.")
    return sentences
