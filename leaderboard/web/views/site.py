"""Pages that belong to no task."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from leaderboard.models import User
from leaderboard.operations import first_operator
from leaderboard.rules import access
from leaderboard.web.presenters import home_page
from leaderboard.web.views.base import is_yes

_TASKS_A_PAGE = 50


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    known, in_archive = access.tasks(request.user), is_yes(request.GET.get("archived"))
    listed = known.filter(archived=in_archive)
    tasks = Paginator(listed, _TASKS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "in_archive": in_archive,
        "has_archive": known.filter(archived=True).exists(),
        "tasks": tasks,
        "cards": home_page.cards(list(tasks), request.user),
        "may_create": access.may_create_tasks(request.user),
    }
    return render(request, "home.html", context)


def first_organizer(request: HttpRequest, token: str) -> HttpResponse:
    """Make whoever follows the link that a new site prints its operator."""
    if not first_operator.accepts(token):
        raise Http404
    if not isinstance(request.user, User):
        return redirect(f"{reverse('account_signup')}?{urlencode({'next': request.path})}")
    if request.method == "POST" and first_operator.claim(request.user, token):
        messages.success(request, "You now run this site, and can create tasks.")
        return redirect("home")
    return render(request, "setup.html")
