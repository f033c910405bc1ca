"""The reply to a request whose task, test set, team or round is deleted while it runs.

Reading takes no lock, so any step of such a request can miss a row. That is no fault of the site.
"""

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, IntegrityError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from leaderboard.models import Round, RoundRater, Team
from leaderboard.rules import access, removals
from leaderboard.web.middleware import received_at

_OF_A_MISSING_ROW = (ObjectDoesNotExist, IntegrityError, LookupError, StopIteration, ValueError)
_BY_ERROR: dict[type[Exception], str] = {
    Team.DoesNotExist: "The team has just been merged or deleted, so nothing was changed.",
    Round.DoesNotExist: "The round has just been deleted.",
    RoundRater.DoesNotExist: "The rater has just been removed from the round.",
}


class DeletedMeanwhile(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        reason = _what_was_deleted(request) if _may_have_missed_a_row(error) else ""
        reason = reason or _BY_ERROR.get(type(error), "")
        if not reason:
            return None
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": reason}, status=404)
        return render(request, "error.html", {"title": "Not found", "reason": reason}, status=404)


def _may_have_missed_a_row(error: Exception) -> bool:
    saved_no_row = type(error) is DatabaseError
    return saved_no_row or isinstance(error, _OF_A_MISSING_ROW)


def _what_was_deleted(request: HttpRequest) -> str:
    slug = request.resolver_match.kwargs.get("task") if request.resolver_match else None
    if slug is None:
        return ""
    try:
        task = access.role(request.user, slug).task
    except Http404:
        return "There is no such task now."
    if removals.has_lost_a_test_set(task, received_at(request)):
        return "The organizers have just deleted a test set. Look at the task again."
    return ""
