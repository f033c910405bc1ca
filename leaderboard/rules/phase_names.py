"""Naming a phase. A task that has only one never speaks of it."""

from leaderboard.models import Phase, Task
from leaderboard.rules import slugs
from scoring.errors import InputError
from scoring.wording import listed


def has_several(task: Task) -> bool:
    return len(task.phases.all()) > 1


def subject(phase: Phase) -> str:
    """Return the word for what has the phase's dates and rules, as its readers know it."""
    return "phase" if has_several(phase.task) else "task"


def within(phase: Phase) -> str:
    """Return words such as " in the phase “Dev”" to put in a sentence, or none if it is alone."""
    return f" in the phase “{phase}”" if has_several(phase.task) else ""


def in_a_file_name(phase: Phase) -> str:
    """Return the task's slug, followed by the phase's unless it is alone."""
    task = phase.task
    return f"{task.slug}-{phase.slug}" if has_several(task) else task.slug


def named_or_only(task: Task, slug: str = "") -> Phase:
    """Return the phase that a change is meant for. Of several, none is ever taken by default."""
    phases = {phase.slug: phase for phase in task.phases.all()}
    if named := slugs.find(phases.values(), slug):
        return named
    if not slug and len(phases) == 1:
        return next(iter(phases.values()))
    problem = f"This task has no phase “{slug}”." if slug else "This task has several phases."
    raise InputError(f"{problem} Name the phase: {listed(list(phases), 'or')}.")
