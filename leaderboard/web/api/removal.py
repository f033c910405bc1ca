"""Deleting a task or a test set. Archiving and hiding are fields of their PATCH routes."""

from django.http import HttpRequest
from ninja import Router, Status

from leaderboard.organizing.removal import deleting
from leaderboard.rules import access
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TASK, TEST_SET


def add_routes(of_tasks: Router, of_test_sets: Router) -> None:
    """Add the routes to those routers, as all methods of one path must be in the same router."""
    of_tasks.delete(TASK, **with_token(None, 204))(delete_task)
    of_test_sets.delete(TEST_SET, **with_token(None, 204))(delete_test_set)


def delete_task(request: HttpRequest, task: str, confirm: str = "") -> Status[None]:
    """For organizers. Deletes the task with all that it holds, unless it has published findings.

    Once a team has registered, `confirm` must be the task's address. Without that, the refusal
    says what would go.
    """
    role = access.organizer(request.user, task)
    deleting.delete_task(role.user, role.task, confirm)
    return Status(204, None)


def delete_test_set(
    request: HttpRequest, task: str, test_set: str, confirm: str = ""
) -> Status[None]:
    """For organizers. Deletes the test set with its entries, unless it is in published findings.

    Once a team has entered, `confirm` must be the test set's address. Without that, the refusal
    says what would go.
    """
    role = access.organizer(request.user, task)
    deleting.delete_test_set(role.user, role.test_set(test_set), confirm)
    return Status(204, None)
