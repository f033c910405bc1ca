"""The questions that a task asks about each system."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Status
from ninja.pagination import paginate
from pydantic import ConfigDict, Field

from leaderboard.models import Question
from leaderboard.organizing import questions
from leaderboard.rules import access
from leaderboard.web.api.auth import for_anyone, with_token
from leaderboard.web.api.base import TASK, Change, Line, Slug, like
from leaderboard.web.api.paging import Paging

router = Router(tags=["Questions"])

QUESTION = TASK + "/questions/{slug:question}"


class QuestionSettings(Change):
    text: Line = like(Question, "text")
    key: Slug = like(Question, "key")
    kind: Question.AnswerType = like(Question, "kind")
    options: list[Line] = Field([], description="For the kinds `one` and `several`.")
    required: bool = like(Question, "required")
    public: bool = like(Question, "public")


class NewQuestion(QuestionSettings):
    text: Line = like(Question, "text", default=...)


class QuestionInfo(NewQuestion):
    model_config = ConfigDict(extra="ignore")  # It is read from a row, which has more fields.


class ChangeOfQuestion(QuestionSettings):
    """Only the fields that are given change."""

    position: int = Field(1, ge=1, description="Its place among the task's questions, from 1.")
    replace_answers: dict[Line, Line] = Field(
        {}, description="Answers with the first text get the second, as when an option is renamed."
    )
    discard_answers: bool = Field(False, description="Needed if some answers would no longer fit.")
    publish_answers: bool = Field(False, description="Needed to make private answers public.")


@router.get(TASK + "/questions", **for_anyone(list[QuestionInfo]))
@paginate(Paging)
def list_questions(request: HttpRequest, task: str) -> QuerySet[Question]:
    """In the order in which they are asked."""
    return access.role(request.user, task).task.questions.all()


@router.post(TASK + "/questions", **with_token(QuestionInfo, 201))
def add_question(request: HttpRequest, task: str, body: NewQuestion) -> Status[Question]:
    """For organizers."""
    role = access.organizer(request.user, task)
    return Status(201, questions.add(role.user, Question(task=role.task, **body.given())))


@router.patch(QUESTION, **with_token(QuestionInfo))
def change_question(
    request: HttpRequest, task: str, question: str, body: ChangeOfQuestion
) -> Question:
    """For organizers. The answers are carried over, and none is lost or published unasked."""
    role = access.organizer(request.user, task)
    found, given = get_object_or_404(role.task.questions, key=question), body.given()
    settings = {name: given[name] for name in Question.SETTINGS if name in given}
    handling = questions.AnswerHandling(
        body.replace_answers, body.discard_answers, body.publish_answers
    )
    with transaction.atomic():
        if "position" in given:
            questions.move(role.user, found, body.position)
        return questions.change(role.user, found, settings, handling)


@router.delete(QUESTION, **with_token(None, 204))
def delete_question(
    request: HttpRequest, task: str, question: str, discard_answers: bool = False
) -> Status[None]:
    """For organizers. If any system has answered it, this needs `discard_answers`."""
    role = access.organizer(request.user, task)
    found = get_object_or_404(role.task.questions, key=question)
    questions.delete(role.user, found, discard_answers=discard_answers)
    return Status(204, None)
