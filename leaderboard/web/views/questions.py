"""The organizers' pages for the questions about systems, and for the answers."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.models import Question
from leaderboard.organizing import questions
from leaderboard.rules.access import Role
from leaderboard.web.forms.questions import DeleteQuestionForm, QuestionForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import questions_page
from leaderboard.web.views.base import for_organizers, number, posted, render_page


@require_safe
@for_organizers
def listing(request: HttpRequest, role: Role) -> HttpResponse:
    page = questions_page.present(role, request.GET)
    return render_page(request, role, "manage/questions.html", page=page)


@for_organizers
def new(request: HttpRequest, role: Role) -> HttpResponse:
    form = QuestionForm(posted(request), Question())
    if form.is_valid():
        with refusals(form):
            questions.add(role.user, Question(task=role.task, **form.settings))
            messages.success(request, "The question is added.")
            return redirect("questions", role.task.slug)
    return render_page(request, role, "manage/question.html", form=form)


@for_organizers
def change(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    question = get_object_or_404(role.task.questions, pk=pk)
    to_listing = redirect("questions", role.task.slug)
    if data := posted(request, "move"):
        questions.move(role.user, question, number(data.get("position")) or 1)
        return to_listing
    delete_form = DeleteQuestionForm(posted(request, "delete"), question)
    if delete_form.is_valid():
        with refusals(delete_form):
            questions.delete(role.user, question, discard_answers=delete_form.is_confirmed)
            messages.success(request, "The question is deleted.")
            return to_listing
    form = QuestionForm(posted(request, "save"), question)
    if form.is_valid():
        with refusals(form):
            try:
                questions.change(role.user, question, form.settings, form.handling)
            except questions.AnswersAtStake as stake:
                form.ask_about(stake)
                raise
            messages.success(request, "The question is saved.")
            return to_listing
    return render_page(
        request, role, "manage/question.html", question=question, form=form, delete_form=delete_form
    )
