"""Tasks, and what organizers do to a whole task."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import ModelSchema, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import AwareDatetime, ConfigDict, Field

from leaderboard.models import Event, Publication, Task, User
from leaderboard.models.validators import max_length_of
from leaderboard.organizing import organizers, tasks
from leaderboard.organizing.findings import publishing
from leaderboard.rules import access, schedule
from leaderboard.web.api.auth import for_anyone, with_token
from leaderboard.web.api.base import TASK, Change, Line, Slug, Text, add_ranges, like
from leaderboard.web.api.paging import Paging

router = Router(tags=["Tasks"])


class _NarrowedSettings(Change):
    """The settings whose types a ModelSchema would leave too wide."""

    title: Line = like(Task, "title")
    description: Text = like(Task, "description")
    terms: Text = like(Task, "terms")
    tracks: list[Line] = like(Task, "tracks")
    visibility: Task.Visibility = like(Task, "visibility")
    anonymity: Task.Anonymity = like(Task, "anonymity")
    board: Task.Board = like(Task, "board")


class TaskSettings(_NarrowedSettings, ModelSchema):
    """Only the fields that are given change."""

    model_config = ConfigDict(json_schema_extra=lambda schema: add_ranges(schema, Task))

    class Meta:
        model = Task
        fields = [name for name in Task.SETTINGS if name not in _NarrowedSettings.model_fields]


class TaskChange(TaskSettings):
    """Only the fields that are given change."""

    reopen_after_release: bool = Field(
        False,
        description="Needed for dates that let teams submit again once the references are "
        "released. Every ranking then says so.",
    )


class NewTask(TaskSettings):
    slug: Slug = like(Task, "slug", default=...)
    title: Line = like(Task, "title", default=...)


class TaskInfo(NewTask):
    model_config = ConfigDict(extra="ignore")  # It is read from a row, which has more fields.

    phase: schedule.Phase
    test_sets: list[str]

    @staticmethod
    def resolve_phase(task: Task) -> schedule.Phase:
        return schedule.phase(task)

    @staticmethod
    def resolve_test_sets(task: Task) -> list[str]:
        return [test_set.slug for test_set in task.test_sets.all()]


class Organizer(Schema):
    account: Line = Field(
        max_length=max_length_of(User, "email"),
        description="A username or a verified email address.",
    )


class Findings(Schema):
    number: int
    created_at: AwareDatetime
    ready: bool
    path: str = Field(description="The permanent page. Add `download` for the archive.")

    @staticmethod
    def resolve_ready(publication: Publication) -> bool:
        return publication.results is not None

    @staticmethod
    def resolve_path(publication: Publication) -> str:
        return publication.get_absolute_url()


class LogLine(Schema):
    at: AwareDatetime
    user: str | None
    test_set: str | None
    text: str
    public: bool

    @staticmethod
    def resolve_user(event: Event) -> str | None:
        return event.user.username if event.user else None

    @staticmethod
    def resolve_test_set(event: Event) -> str | None:
        return event.test_set.slug if event.test_set else None


@router.get("/tasks", **for_anyone(list[TaskInfo]))
@paginate(Paging)
def list_tasks(request: HttpRequest) -> QuerySet[Task]:
    return access.tasks(request.user).prefetch_related("test_sets")


@router.post("/tasks", **with_token(TaskInfo, 201))
def create_task(request: HttpRequest, body: NewTask) -> Status[Task]:
    """For those whom the site's operator lets create tasks."""
    user = request.user
    if not isinstance(user, User) or not access.may_create_tasks(user):
        raise PermissionDenied("This site's operator decides who may create tasks.")
    return Status(201, tasks.create(user, Task(**body.given())))


@router.get(TASK, **for_anyone(TaskInfo))
def read_task(request: HttpRequest, task: str) -> Task:
    return access.role(request.user, task).task


@router.patch(TASK, **with_token(TaskInfo))
def change_task(request: HttpRequest, task: str, body: TaskChange) -> Task:
    """For organizers."""
    role = access.organizer(request.user, task)
    values = {name: value for name, value in body.given().items() if name in Task.SETTINGS}
    return tasks.change(
        role.user, role.task, values, reopen_after_release=body.reopen_after_release
    )


@router.post(TASK + "/organizers", **with_token(Organizer))
def add_organizer(request: HttpRequest, task: str, body: Organizer) -> Organizer:
    """For organizers."""
    role = access.organizer(request.user, task)
    return Organizer(account=organizers.add(role.user, role.task, body.account).username)


@router.post(TASK + "/reveal", **with_token(TaskInfo))
def reveal_results(request: HttpRequest, task: str) -> Task:
    """For organizers. Brings the results date forward to now, which also ends submissions."""
    role = access.organizer(request.user, task)
    return tasks.reveal_now(role.user, role.task)


@router.get(TASK + "/findings", **for_anyone(list[Findings]))
@paginate(Paging)
def list_findings(request: HttpRequest, task: str) -> QuerySet[Publication]:
    return access.role(request.user, task).task.publications.all()


@router.post(TASK + "/findings", **with_token(Findings, 202))
def publish_findings(request: HttpRequest, task: str) -> Status[Publication]:
    """For organizers. Freezes the official rankings; a worker then computes them."""
    role = access.organizer(request.user, task)
    return Status(202, publishing.publish(role.user, role.task))


@router.get(TASK + "/log", **with_token(list[LogLine]))
@paginate(Paging)
def read_log(request: HttpRequest, task: str) -> QuerySet[Event]:
    """For organizers. Latest first."""
    return access.organizer(request.user, task).task.events.select_related("user", "test_set")
