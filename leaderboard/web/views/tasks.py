"""A task's public page, and its organizers' pages."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from leaderboard.models import Task, Team, TestSet, User
from leaderboard.organizing import organizers, tasks
from leaderboard.organizing.findings import publishing
from leaderboard.rules import access, emails
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.tasks import NewTaskForm, OrganizerForm, SettingsForm
from leaderboard.web.forms.teams import InviteForm
from leaderboard.web.views.base import for_organizers, for_readers, number, page, posted, reporting


def _test_sets(role: Role) -> list[TestSet]:
    running = Q(submissions__withdrawn=False, submissions__disqualified_for="")
    count = Count("submissions", filter=running & Q(submissions__derived=False))
    found = role.task.test_sets.annotate(entry_count=count).prefetch_related("versions")
    return list(found.order_by("pk"))


@require_safe
@for_readers
def task(request: HttpRequest, role: Role) -> HttpResponse:
    findings = role.task.publications.filter(results__isnull=False).defer("results", "plan_json")
    return page(request, role, "tasks/task.html", test_sets=_test_sets(role), findings=findings)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not isinstance(user, User) or not access.may_create_tasks(user):
        raise PermissionDenied("This site's operator decides who may create tasks. Ask them.")
    form = NewTaskForm(posted(request))
    if form.is_valid():
        with refusals(form):
            return redirect("manage", tasks.create(user, Task(**form.cleaned_data)).slug)
    context = {"form": form, "title": "New task", "button": "Create the task"}
    return render(request, "form_page.html", context)


@require_safe
@for_organizers
def manage(request: HttpRequest, role: Role) -> HttpResponse:
    task = role.task
    return page(
        request,
        role,
        "manage/overview.html",
        test_sets=_test_sets(role),
        pending=task.teams.filter(state=Team.Approval.PENDING).count()
        if task.needs_approval
        else 0,
        findings=task.publications.defer("plan_json"),
        why_not_publish=publishing.why_not(task),
    )


@for_organizers
def change(request: HttpRequest, role: Role) -> HttpResponse:
    form = SettingsForm(posted(request), role.task)
    if form.is_valid():
        with refusals(form):
            tasks.change(role.user, role.task, form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect("manage", role.task.slug)
    return page(request, role, "manage/form.html", form=form, title="Settings", button="Save")


@require_POST
@for_organizers
def reveal(request: HttpRequest, role: Role) -> HttpResponse:
    with reporting(request, "The results are out."):
        tasks.reveal_now(role.user, role.task)
    return redirect("manage", role.task.slug)


@for_organizers
def people(request: HttpRequest, role: Role) -> HttpResponse:
    task, here = role.task, redirect(request.path)
    add, invite = OrganizerForm(posted(request, "add")), InviteForm(posted(request, "invite"))
    if add.is_valid():
        with refusals(add, "account"):
            organizers.add(role.user, task, add.cleaned_data["account"])
            return here
    if settings.HAS_MAIL_SERVER and invite.is_valid():
        with refusals(invite):
            emails.invite(role.user, invite.cleaned_data["addresses"], task)
            messages.success(request, "The invitations are on their way.")
            return here
    if data := posted(request, "remove"):
        leaving = get_object_or_404(task.organizers, pk=number(data.get("user")))
        with reporting(request, f"{leaving} is no longer an organizer."):
            organizers.remove(role.user, task, leaving)
        return here if Role(role.user, task).organizes else redirect("home")
    if posted(request, "renew"):
        tasks.renew_invitation(role.user, task)
        messages.success(request, "The old link no longer works.")
        return here
    forms = {"add": add, "invite": invite if settings.HAS_MAIL_SERVER else None}
    return page(request, role, "manage/people.html", **forms)


@require_safe
@for_organizers
def log(request: HttpRequest, role: Role) -> HttpResponse:
    events = Paginator(role.task.events.select_related("user", "test_set"), 100)
    return page(request, role, "manage/log.html", events=events.get_page(request.GET.get("page")))
