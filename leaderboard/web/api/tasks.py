"""Tasks, and what organizers do to a whole task."""

from typing import Self

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import AwareDatetime, Field

from leaderboard.models import Event, Phase, Publication, Task, User
from leaderboard.models.validators import max_length_of
from leaderboard.organizing import organizers, phases, tasks, tracks
from leaderboard.organizing.findings import publishing
from leaderboard.organizing.removal import archiving, deleting, old_addresses
from leaderboard.rules import access, phase_names, schedule
from leaderboard.web.api.auth import for_anyone, with_token
from leaderboard.web.api.base import TASK, Change, Line, OptionalLine, Slug, Text, like
from leaderboard.web.api.paging import ConvertedRows, Paging
from leaderboard.web.api.phases import MayReopen, PhaseRules

router = Router(tags=["Tasks"])

_ABOUT_ARCHIVED = "It is off the home page's main list, and takes no more teams or entries."


class TaskSettings(PhaseRules):
    """The task's own settings, and the rules of its only phase."""

    title: Line = like(Task, "title")
    description: Text = like(Task, "description")
    contact: OptionalLine = like(Task, "contact")
    terms: Text = like(Task, "terms")
    tracks: list[Line] = like(Task, "tracks")
    visibility: Task.Visibility = like(Task, "visibility")
    anonymity: Task.Anonymity = like(Task, "anonymity")
    needs_approval: bool = like(Task, "needs_approval")
    time_zone: Line = like(Task, "time_zone")


class TaskChange(MayReopen, TaskSettings):
    """Only the fields that are given change. Where there are several phases, each has its rules."""

    slug: Slug = like(Task, "slug")
    archived: bool = Field(False, description=_ABOUT_ARCHIVED)


class NewTask(TaskSettings):
    slug: Slug = like(Task, "slug", default=...)
    title: Line = like(Task, "title", default=...)


class TaskInfo(NewTask):
    """The dates, quotas and live board are those of the current phase."""

    phase: schedule.Stage = Field(description="Where the current phase stands.")
    current_phase: str = Field(description="The last phase to have opened, or else the first.")
    phases: list[str]
    test_sets: list[str]
    archived: bool = Field(description=_ABOUT_ARCHIVED)

    @classmethod
    def of(cls, task: Task) -> Self:
        current = schedule.current_phase(task)
        settings = {name: getattr(task, name) for name in ("slug", *Task.SETTINGS)}
        rules = {name: getattr(current, name) for name in Phase.RULES}
        state = {
            "phase": schedule.stage(current),
            "archived": task.archived,
            "current_phase": current.slug,
            "phases": [phase.slug for phase in task.phases.all()],
            "test_sets": [test_set.slug for test_set in task.test_sets.all()],
        }
        return cls.model_validate(settings | rules | state)


class TrackRenaming(Change):
    old: Line
    new: Line


class Organizer(Schema):
    account: Line = Field(
        max_length=max_length_of(User, "email"),
        description="A username or a verified email address.",
    )


class Findings(Schema):
    number: int
    phase: str
    created_at: AwareDatetime
    ready: bool
    path: str = Field(description="The permanent page. Add `download` for the archive.")

    @staticmethod
    def resolve_phase(publication: Publication) -> str:
        return publication.phase.slug

    @staticmethod
    def resolve_ready(publication: Publication) -> bool:
        return publication.has_results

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
def list_tasks(request: HttpRequest) -> ConvertedRows[Task]:
    found = access.tasks(request.user).prefetch_related("phases", "test_sets")
    return ConvertedRows(found, lambda page: [TaskInfo.of(task) for task in page])


@router.post("/tasks", **with_token(TaskInfo, 201))
def create_task(request: HttpRequest, body: NewTask) -> Status[TaskInfo]:
    """For those whom the site's operator lets create tasks."""
    user = access.require_creator(request.user)
    return Status(201, TaskInfo.of(tasks.create_from(user, body.given())))


@router.get(TASK, **for_anyone(TaskInfo))
def read_task(request: HttpRequest, task: str) -> TaskInfo:
    return TaskInfo.of(access.role(request.user, task).task)


@router.patch(TASK, **with_token(TaskInfo))
def change_task(request: HttpRequest, task: str, body: TaskChange) -> TaskInfo:
    """For organizers."""
    role = access.organizer(request.user, task)
    values = body.settings()
    archived = values.pop("archived", None)
    changed = tasks.change(
        role.user, role.task, values, reopen_after_release=body.reopen_after_release
    )
    if archived is not None:
        archiving.set_archived(role.user, changed, body.archived)
    return TaskInfo.of(changed)


@router.delete(TASK, **with_token(None, 204))
def delete_task(request: HttpRequest, task: str, confirm: str = "") -> Status[None]:
    """For organizers. Deletes the task with all that it holds, unless it has published findings.

    Once a team has registered, `confirm` must be the task's address. Without that, the refusal
    says what would go.
    """
    role = access.organizer(request.user, task)
    deleting.delete_task(role.user, role.task, confirm)
    return Status(204, None)


@router.delete(TASK + "/addresses/{slug:address}", **with_token(None, 204))
def give_up_address(request: HttpRequest, task: str, address: str) -> Status[None]:
    """For organizers. An old address stops leading to the task, and any task can take it."""
    role = access.organizer(request.user, task)
    old_addresses.give_up(role.user, role.task, address)
    return Status(204, None)


@router.patch(TASK + "/tracks", **with_token(TaskInfo))
def rename_track(request: HttpRequest, task: str, body: TrackRenaming) -> TaskInfo:
    """For organizers. The track's entries and systems stay in it."""
    role = access.organizer(request.user, task)
    tracks.rename(role.user, role.task, body.old, body.new)
    role.task.refresh_from_db()
    return TaskInfo.of(role.task)


@router.post(TASK + "/organizers", **with_token(Organizer))
def add_organizer(request: HttpRequest, task: str, body: Organizer) -> Organizer:
    """For organizers."""
    role = access.organizer(request.user, task)
    return Organizer(account=organizers.add(role.user, role.task, body.account).username)


@router.delete(TASK + "/organizers/{username}", **with_token(None, 204))
def remove_organizer(request: HttpRequest, task: str, username: Text) -> Status[None]:
    """For organizers. A task keeps at least one."""
    role = access.organizer(request.user, task)
    leaving = get_object_or_404(role.task.organizers, username=username)
    organizers.remove(role.user, role.task, leaving)
    return Status(204, None)


@router.post(TASK + "/reveal", **with_token(TaskInfo))
def reveal_results(request: HttpRequest, task: str, phase: str = "") -> TaskInfo:
    """For organizers. Brings the results date forward to now, which also ends submissions.

    Where there are several phases, `phase` must name one.
    """
    role = access.organizer(request.user, task)
    phases.reveal_now(role.user, phase_names.named_or_only(role.task, phase))
    return TaskInfo.of(role.task)


@router.get(TASK + "/findings", **for_anyone(list[Findings]))
@paginate(Paging)
def list_findings(request: HttpRequest, task: str) -> QuerySet[Publication]:
    publications = access.role(request.user, task).task.publications
    return publications.without_results().select_related("phase")


@router.post(TASK + "/findings", **with_token(Findings, 202))
def publish_findings(request: HttpRequest, task: str, phase: str = "") -> Status[Publication]:
    """For organizers. Freezes the official rankings; a worker then computes them.

    Where there are several phases, `phase` must name one.
    """
    role = access.organizer(request.user, task)
    return Status(202, publishing.publish(role.user, phase_names.named_or_only(role.task, phase)))


@router.get(TASK + "/log", **with_token(list[LogLine]))
@paginate(Paging)
def read_log(request: HttpRequest, task: str) -> QuerySet[Event]:
    """For organizers. Latest first."""
    return access.organizer(request.user, task).task.events.select_related("user", "test_set")
