"""The ranking pages."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard.config import reuse
from leaderboard.models import TestSet
from leaderboard.results.activity import Activity
from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web.presenters import ranking_page, version_changes
from leaderboard.web.views import page_cache
from leaderboard.web.views.base import for_readers, query_of, render_page


@require_safe
@page_cache.kept_for_each_reader
def ranking(request: HttpRequest, task: str, test_set: str) -> HttpResponse:
    return _render_ranking(request, *_role_and_test_set(request.user, task, test_set))


@reuse.shared
def _role_and_test_set(
    user: access.Visitor, task_slug: str, test_set_slug: str
) -> tuple[Role, TestSet]:
    """Do as `for_readers` does. What this finds outlasts the changes to the board."""
    role = access.role(user, task_slug)
    test_set = role.test_set(test_set_slug)
    return role.in_phase(test_set.phase), test_set


def _render_ranking(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    # Jobs are read before the versions, so that one that ends in between is not missed.
    activity = reuse.shared(Activity.of)(test_set)
    page = ranking_page.present(query_of(request, role, test_set), activity, request.GET)
    return render_page(request, role, "rankings/ranking.html", test_set=test_set, page=page)


@require_safe
@for_readers
def versions(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    activity = Activity.of(test_set)  # It comes first for the same reason as in a ranking.
    page = version_changes.present(query_of(request, role, test_set), activity, request.GET)
    return render_page(request, role, "rankings/versions.html", test_set=test_set, page=page)
