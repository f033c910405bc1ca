"""Knowing that another import, such as the same one sent twice, has got ahead of this one."""

from collections.abc import Sequence

from leaderboard.models import Task, TestSet
from leaderboard.organizing import repeats
from leaderboard.organizing.bundles.preparing import PreparedTestSet
from scoring.errors import InputError


def is_overtaken(task: Task, prepared: Sequence[PreparedTestSet | None]) -> bool:
    """Return whether the task has gained a test set or a baseline that was prepared as new."""
    return any(_is_there_now(task, one) for one in prepared if one)


def _is_there_now(task: Task, prepared: PreparedTestSet) -> bool:
    if prepared.first_version:
        return TestSet.objects.filter(task=task, slug=prepared.listed.slug).exists()
    without_text = prepared.without_text
    if repeats.with_new_names(prepared.test_set, without_text) != without_text:
        return True
    try:
        still_new = repeats.new_baselines(prepared.test_set, prepared.baselines)
    except InputError:  # Storing them will name this fault.
        return False
    return len(still_new) < len({one.submission.name for one in prepared.baselines})
