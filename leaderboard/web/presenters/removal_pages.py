"""The pages on which organizers hide or delete a test set, and archive or delete a task."""

from dataclasses import dataclass

from django.conf import settings

from leaderboard.models import Publication, Task, TestSet
from leaderboard.organizing.bundles import exposure
from leaderboard.organizing.removal import hiding, losses
from leaderboard.organizing.removal.losses import Loss


@dataclass(frozen=True)
class DeletionPart:
    loss: Loss
    why_refused: str
    findings: list[Publication]  # that stand in its way
    about_teams: str  # how those who lose something learn of it


@dataclass(frozen=True)
class HidingPart:
    participants_get: str  # while it is shown
    is_announced: bool  # as a change to the overall ranking


def deletion_of_test_set(test_set: TestSet) -> DeletionPart:
    loss = losses.of_test_set(test_set)
    why_refused = losses.why_test_set_stays(test_set)
    return DeletionPart(loss, why_refused, losses.findings_with(test_set), _about_teams(loss))


def deletion_of_task(task: Task) -> DeletionPart:
    loss = losses.of_task(task)
    findings = list(task.publications.defer("results", "plan_json").order_by("number"))
    return DeletionPart(loss, losses.why_task_stays(task), findings, _about_teams(loss))


def hiding_of(test_set: TestSet) -> HidingPart:
    return HidingPart(
        participants_get=exposure.in_words(test_set.phase, test_set.version.reference_count > 0),
        is_announced=hiding.changes_overall_in_public(test_set),
    )


def _about_teams(loss: Loss) -> str:
    if not loss.teams:
        return ""
    if settings.HAS_MAIL_SERVER:
        return "The members of each of these teams get an email."
    return "This site sends no email, so tell the teams yourself."
