"""Archiving or deleting a task, and hiding or deleting a test set."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import TestSet
from leaderboard.organizing.removal import archiving, deleting, hiding, old_addresses
from leaderboard.rules.access import Role
from leaderboard.web.forms.removal import DeletionForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import removal_pages
from leaderboard.web.views.base import for_organizers, posted, render_page, reporting


@for_organizers
def of_task(request: HttpRequest, role: Role) -> HttpResponse:
    task = role.task
    if data := posted(request, "archive") or posted(request, "unarchive"):
        archiving.set_archived(role.user, task, data["action"] == "archive")
        state = "archived" if task.archived else "out of the archive"
        messages.success(request, f"The task is {state}.")
        return redirect("manage", task.slug)
    if data := posted(request, "give-up"):
        with reporting(request, "The old address no longer leads here."):
            old_addresses.give_up(role.user, task, data.get("address", ""))
        return redirect("remove-task", task.slug)
    deletion = removal_pages.deletion_of_task(task)
    form = DeletionForm(posted(request, "delete"), deletion.loss)
    if form.is_valid():
        with refusals(form):
            deleting.delete_task(role.user, task, form.typed)
            messages.success(request, f"The task “{task}” is deleted.")
            return redirect("home")
    return render_page(
        request,
        role,
        "manage/task_removal.html",
        deletion=deletion,
        form=form,
        old_addresses=old_addresses.of(task),
        why_addresses_stay=old_addresses.why_kept(task),
    )


@for_organizers
def of_test_set(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    if data := posted(request, "hide") or posted(request, "show"):
        hiding.set_hidden(role.user, test_set, data["action"] == "hide")
        messages.success(request, f"The test set is {'hidden' if test_set.hidden else 'shown'}.")
        return redirect("manage-test-set", role.task.slug, test_set.slug)
    deletion = removal_pages.deletion_of_test_set(test_set)
    form = DeletionForm(posted(request, "delete"), deletion.loss)
    if form.is_valid():
        with refusals(form):
            deleting.delete_test_set(role.user, test_set, form.typed)
            messages.success(request, f"The test set “{test_set}” is deleted.")
            return redirect("manage", role.task.slug)
    return render_page(
        request,
        role,
        "manage/test_set_removal.html",
        test_set=test_set,
        hiding=removal_pages.hiding_of(test_set),
        deletion=deletion,
        form=form,
    )
