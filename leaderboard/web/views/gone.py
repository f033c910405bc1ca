"""Where a request lands when its upload, corpus, draw or check is there no longer.

That is so after a double click, in a second tab, and on going back from the next page.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from leaderboard.models import BulkDraft, Corpus, Draft, Draw, OverlapCheck, TestSet
from leaderboard.rules.access import Role
from leaderboard.web.views.base import ViewFunction
from scoring.errors import InputError

# No trace is kept of these rows, so a sentence says only what holds however the row has gone.
_SENTENCES: dict[type[Model], str] = {
    Draft: "That upload is no longer waiting. It was made into a test set already, or discarded.",
    BulkDraft: (
        "That upload is no longer waiting. It was made into test sets already, or discarded."
    ),
    Corpus: "That corpus has been deleted.",
    Draw: "That draw has been discarded, or its corpus deleted.",
    OverlapCheck: "That overlap check has been deleted.",
}


def unless_gone(model: type[Model]) -> Callable[[ViewFunction], ViewFunction]:
    """Lead to the page that lists such rows if the view's `pk` is gone, or goes while it runs."""

    def decorate(view: ViewFunction) -> ViewFunction:
        @wraps(view)
        def wrapper(request: HttpRequest, role: Role, **arguments: Any) -> HttpResponseBase:
            row = model._default_manager.filter(pk=arguments["pk"])
            try:
                response = view(request, role, **arguments)
            except (Http404, InputError, ObjectDoesNotExist):
                if row.exists():
                    raise
            else:
                shows_form_again = request.method == "POST" and response.status_code == 200
                if not shows_form_again or row.exists():
                    return response
            messages.info(request, _SENTENCES[model])
            return _landing(role, arguments.get("test_set"))

        return wrapper

    return decorate


def _landing(role: Role, test_set: TestSet | None) -> HttpResponse:
    if test_set:
        return redirect("design", role.task.slug, test_set.slug)
    return redirect("manage", role.task.slug)
