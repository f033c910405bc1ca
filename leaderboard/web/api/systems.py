"""A team's systems, with their answers and the choice of the primary one."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest
from ninja import Router, Schema
from ninja.pagination import paginate
from pydantic import Field

from leaderboard.models import Submission, System
from leaderboard.models.questions import AnswerValue
from leaderboard.participating import answers, systems
from leaderboard.participating.editing import whole_system
from leaderboard.rules import access, phase_names
from leaderboard.rules.access import Role
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TASK, Text
from leaderboard.web.api.paging import ConvertedRows, Paging
from leaderboard.web.api.submissions import ChangeOfDetails
from leaderboard.web.middleware import received_at

router = Router(tags=["Systems"])

SYSTEM = TASK + "/systems/{id:system}"


class ChangeOfSystem(ChangeOfDetails):
    """Only the fields that are given change."""

    primary: bool = Field(False, description="Make or undo the team's choice for a phase.")
    phase: Text = Field("", description="The phase that `primary` is for, if there are several.")
    everywhere: bool = Field(False, description="The entries that differ take these details too.")
    merge: bool = Field(
        False,
        description="Needed for the name of another of the team's systems. That one gets the "
        "entries and the answers that it lacks, and this one is deleted.",
    )


class SystemInfo(Schema):
    id: int
    name: str
    description: str
    track: str
    team: str
    baseline: bool
    primary_in: list[str] = Field(description="The phases for which its team has chosen it.")
    answers: dict[str, AnswerValue] = Field(description="By key, private ones too.")
    missing_answers: list[str] = Field(description="The keys of the required ones that it lacks.")
    submissions: dict[str, list[int]] = Field(description="Its entries by test set, latest first.")


class ChangedSystemInfo(SystemInfo):
    notes: list[str] = Field(description="What else happened, or where the change came too late.")


def _describe(role: Role, found: Sequence[System]) -> list[SystemInfo]:
    entered = Submission.objects.select_related("test_set").only("system", "test_set__slug")
    entered = entered.filter(test_set__in=role.test_sets)
    prefetch_related_objects(found, "primary_in", Prefetch("submissions", entered))
    questions, given = list(role.task.questions.all()), answers.by_system(found)
    described = []
    for system in found:
        own = given.get(system.pk, {})
        by_test_set: dict[str, list[int]] = {}
        for entry in system.submissions.all():
            by_test_set.setdefault(entry.test_set.slug, []).append(entry.pk)
        info = SystemInfo(
            id=system.pk,
            name=system.name,
            description=system.description,
            track=system.track,
            team=system.team.name,
            baseline=system.team.of_organizers,
            primary_in=[phase.slug for phase in system.primary_in.all()],
            answers=own,
            missing_answers=[question.key for question in answers.missing(questions, own)],
            submissions=by_test_set,
        )
        described.append(info)
    return described


@router.get(TASK + "/systems", **with_token(list[SystemInfo]))
@paginate(Paging)
def list_systems(request: HttpRequest, task: str) -> ConvertedRows[System]:
    """Your team's, or all of them for organizers. The first entry under a name makes a system."""
    role = access.role(request.user, task)
    return ConvertedRows(role.systems, lambda page: _describe(role, page))


@router.get(SYSTEM, **with_token(SystemInfo))
def read_system(request: HttpRequest, task: str, system: int) -> SystemInfo:
    role = access.role(request.user, task)
    return _describe(role, [role.system(system)])[0]


@router.patch(SYSTEM, **with_token(ChangedSystemInfo))
def change_system(
    request: HttpRequest, task: str, system: int, body: ChangeOfSystem
) -> ChangedSystemInfo:
    """Its entries change with it, unless they differ. Only `track` and `primary` heed deadlines."""
    role, at = access.role(request.user, task), received_at(request)
    edit = whole_system.SystemEdit(body.details(), body.answers, body.everywhere, body.merge)
    with transaction.atomic():
        edited = whole_system.change(role, role.system(system), edit, at)
        if "primary" in body.given():
            in_phase = role.in_phase(phase_names.named_or_only(role.task, body.phase))
            systems.choose_primary(in_phase, edited.system, at, primary=body.primary)
    [info] = _describe(role, [edited.system])
    return ChangedSystemInfo(**dict(info), notes=edited.remarks)
