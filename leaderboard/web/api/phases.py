"""A task's phases."""

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import ModelSchema, Router, Status
from ninja.pagination import paginate
from pydantic import ConfigDict, Field

from leaderboard.models import Phase
from leaderboard.organizing import phases
from leaderboard.rules import access, schedule
from leaderboard.web.api.auth import for_anyone, with_token
from leaderboard.web.api.base import TASK, Change, Line, Slug, add_ranges, like
from leaderboard.web.api.paging import Paging

router = Router(tags=["Phases"])

PHASE = TASK + "/phases/{slug:phase}"


class _NarrowedRules(Change):
    """The rules whose types a ModelSchema would leave too wide."""

    board: Phase.Board = like(Phase, "board")


class PhaseRules(_NarrowedRules, ModelSchema):
    """The settings that a phase has, and that a task with one phase has as well."""

    model_config = ConfigDict(json_schema_extra=lambda schema: add_ranges(schema, Phase))

    class Meta:
        model = Phase
        fields = [name for name in Phase.RULES if name not in _NarrowedRules.model_fields]


class MayReopen(Change):
    reopen_after_release: bool = Field(
        False,
        description="Needed for dates that let teams submit again once the references are "
        "released. Every ranking then says so.",
    )

    def settings(self) -> dict[str, object]:
        return self.model_dump(exclude_unset=True, exclude={"reopen_after_release"})


class PhaseSettings(PhaseRules):
    slug: Slug = like(Phase, "slug")
    title: Line = like(Phase, "title")
    official: bool = like(Phase, "official")
    missing_counts_as_worst: bool = like(Phase, "missing_counts_as_worst")


class ChangeOfPhase(MayReopen, PhaseSettings):
    """Only the fields that are given change."""


class NewPhase(PhaseSettings):
    slug: Slug = like(Phase, "slug", default=...)
    title: Line = like(Phase, "title", default=...)


class PhaseInfo(NewPhase):
    model_config = ConfigDict(extra="ignore")  # It is read from a row, which has more fields.

    stage: schedule.Stage
    test_sets: list[str]

    @staticmethod
    def resolve_stage(phase: Phase) -> schedule.Stage:
        return schedule.stage(phase)

    @staticmethod
    def resolve_test_sets(phase: Phase) -> list[str]:
        return [test_set.slug for test_set in phase.test_sets.all()]


@router.get(TASK + "/phases", **for_anyone(list[PhaseInfo]))
@paginate(Paging)
def list_phases(request: HttpRequest, task: str) -> QuerySet[Phase]:
    """In the order of their opening."""
    return access.role(request.user, task).task.phases.prefetch_related("test_sets")


@router.post(TASK + "/phases", **with_token(PhaseInfo, 201))
def add_phase(request: HttpRequest, task: str, body: NewPhase) -> Status[Phase]:
    """For organizers. Without `opens_at`, the sources of its test sets are out at once."""
    role = access.organizer(request.user, task)
    return Status(201, phases.add(role.user, Phase(task=role.task, **body.given())))


@router.patch(PHASE, **with_token(PhaseInfo))
def change_phase(request: HttpRequest, task: str, phase: str, body: ChangeOfPhase) -> Phase:
    """For organizers."""
    role = access.organizer(request.user, task)
    return phases.change(
        role.user,
        role.phase_named(phase),
        body.settings(),
        reopen_after_release=body.reopen_after_release,
    )


@router.delete(PHASE, **with_token(None, 204))
def delete_phase(request: HttpRequest, task: str, phase: str) -> Status[None]:
    """For organizers. The phase must have no test sets, and must not be the only one."""
    role = access.organizer(request.user, task)
    phases.delete(role.user, role.phase_named(phase))
    return Status(204, None)
