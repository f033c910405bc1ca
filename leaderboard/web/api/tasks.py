"""Tasks, and what organizers do to a whole task."""

from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from ninja import Query, Router, Schema, Status
from pydantic import AwareDatetime, Field

from leaderboard.models import Event, Publication, Task, User
from leaderboard.organizing import tasks
from leaderboard.organizing.findings import publishing
from leaderboard.rules import access, schedule
from leaderboard.web.api.base import (
    TASK,
    Change,
    Json,
    Line,
    Paging,
    Slug,
    Text,
    for_anyone,
    with_token,
)

router = Router(tags=["Tasks"])


class TaskSettings(Change):
    """Only the fields that are given change."""

    title: Line = Field("", max_length=200)
    description: Text = Field("", max_length=100_000, description="In Markdown.")
    visibility: Task.Visibility = Task.Visibility.PUBLIC
    needs_approval: bool = False
    terms: Text = Field("", max_length=100_000)
    time_zone: Text = Field("UTC", description="An IANA name; Etc/GMT+12 is Anywhere on Earth.")
    opens_at: AwareDatetime | None = None
    deadline: AwareDatetime | None = None
    results_at: AwareDatetime | None = None
    quota_total: int | None = Field(None, ge=1, le=10**6, description="For a team and test set.")
    quota_daily: int | None = Field(None, ge=1, le=10**6)
    tracks: list[Line] = []
    anonymity: Task.Anonymity = Task.Anonymity.NONE
    board: Task.Board = Field(Task.Board.WHOLE, description="What shows until the results date.")
    public_percent: int = Field(30, ge=1, le=99)
    final_on_whole: bool = False
    releases_data: bool = Field(False, description="Whether references and outputs come out.")


class NewTask(TaskSettings):
    slug: Slug
    title: Line = Field(max_length=200)


class TaskInfo(NewTask):
    phase: str = Field(description="upcoming, open, closed or results")
    test_sets: list[str]


class TaskPage(Schema):
    items: list[TaskInfo]
    count: int


class Organizer(Schema):
    account: Line = Field(max_length=254, description="A username or a verified email address.")


class Findings(Schema):
    number: int
    created_at: datetime
    ready: bool
    path: str = Field(description="Of the permanent page. Add `download` for the archive.")


class FindingsPage(Schema):
    items: list[Findings]
    count: int


class LogLine(Schema):
    at: datetime
    user: str | None
    test_set: str | None
    text: str
    public: bool


class LogPage(Schema):
    items: list[LogLine]
    count: int


def _task(task: Task) -> Json:
    settings = {name: getattr(task, name) for name in ("slug", *tasks.SETTINGS)}
    test_sets = [test_set.slug for test_set in task.test_sets.all()]
    return settings | {"phase": schedule.phase(task), "test_sets": test_sets}


def _findings(one: Publication) -> Json:
    ready, path = one.results is not None, one.get_absolute_url()
    return {"number": one.number, "created_at": one.created_at, "ready": ready, "path": path}


def _log_line(event: Event) -> Json:
    user, test_set = event.user and event.user.username, event.test_set and event.test_set.slug
    return vars(event) | {"user": user, "test_set": test_set}


@router.get("/tasks", **for_anyone(TaskPage))
def list_tasks(request: HttpRequest, paging: Query[Paging]) -> Any:
    tasks = access.tasks(request.user).prefetch_related("test_sets")
    return paging.of(tasks, lambda rows: list(map(_task, rows)))


@router.post("/tasks", **with_token(TaskInfo, 201))
def create_task(request: HttpRequest, body: NewTask) -> Any:
    """For those whom the site's operator lets create tasks."""
    user = request.user
    if not isinstance(user, User) or not access.may_create_tasks(user):
        raise PermissionDenied("This site's operator decides who may create tasks.")
    return Status(201, _task(tasks.create(user, Task(**body.given()))))


@router.get(TASK, **for_anyone(TaskInfo))
def read_task(request: HttpRequest, task: str) -> Any:
    return _task(access.role(request.user, task).task)


@router.patch(TASK, **with_token(TaskInfo))
def change_task(request: HttpRequest, task: str, body: TaskSettings) -> Any:
    """For organizers."""
    role = access.organizer(request.user, task)
    return _task(tasks.change(role.user, role.task, body.given()))


@router.post(TASK + "/organizers", **with_token(Organizer))
def add_organizer(request: HttpRequest, task: str, body: Organizer) -> Any:
    """For organizers."""
    role = access.organizer(request.user, task)
    return {"account": tasks.add_organizer(role.user, role.task, body.account).username}


@router.post(TASK + "/reveal", **with_token(TaskInfo))
def reveal_results(request: HttpRequest, task: str) -> Any:
    """For organizers. Brings the results date forward to now, which also ends submissions."""
    role = access.organizer(request.user, task)
    return _task(tasks.reveal_now(role.user, role.task))


@router.get(TASK + "/findings", **for_anyone(FindingsPage))
def list_findings(request: HttpRequest, task: str, paging: Query[Paging]) -> Any:
    found = access.role(request.user, task).task.publications.all()
    return paging.of(found, lambda rows: list(map(_findings, rows)))


@router.post(TASK + "/findings", **with_token(Findings, 202))
def publish_findings(request: HttpRequest, task: str) -> Any:
    """For organizers. Freezes the official rankings; a worker then computes them."""
    role = access.organizer(request.user, task)
    return Status(202, _findings(publishing.publish(role.user, role.task)))


@router.get(TASK + "/log", **with_token(LogPage))
def read_log(request: HttpRequest, task: str, paging: Query[Paging]) -> Any:
    """For organizers. Latest first."""
    events = access.organizer(request.user, task).task.events.select_related("user", "test_set")
    return paging.of(events, lambda rows: list(map(_log_line, rows)))
