"""Whether scores must stay as they are for now, because findings are being computed from them."""

from collections.abc import Collection

from leaderboard.models import Job, Task

ADVICE = "Findings are being computed from these scores. Try again in a moment."


def in_task(task: Task, states: Collection[str] = Job.UNFINISHED) -> bool:
    """Return whether the job of any of the task's findings is in one of these states.

    A waiting job fails if its scores change, and a running one misses scores that came and went.
    """
    jobs = Job.objects.filter(kind=Job.Kind.PUBLISH, target__in=task.publications.values("pk"))
    return jobs.filter(state__in=states).exists()
