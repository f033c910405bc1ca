"""What pages show of a phase: where it stands, its quotas, and the links that choose one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlencode

from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from leaderboard.models import Extension, Phase, Task, User
from leaderboard.rules import phase_names, schedule
from leaderboard.rules.access import PhaseRole, Visitor
from leaderboard.web.presenters.elements import Link, Tag


@dataclass(frozen=True)
class StageLine:
    """Where a phase stands, and the date on which that changes."""

    tags: list[Tag]
    preposition: str = ""
    date: datetime | None = None


def own_stage_line(role: PhaseRole) -> StageLine:
    return stage_line(role.phase, role.extension)


def stage_line(phase: Phase, extension: datetime | None = None) -> StageLine:
    """Return where the phase stands for a visitor whose team has this extension, if any."""
    stage_tag = _stage_tag(phase, extension)
    stage, tags = stage_tag.style, [stage_tag]
    if phase.task.archived:
        tags.append(Tag("Archived"))
    elif schedule.is_standing(phase):
        tags.append(Tag("Still takes entries", "open"))
    if not phase.official:
        tags.append(Tag("For practice"))
    if phase.task.visibility == Task.Visibility.DRAFT:
        tags.append(Tag("Draft"))
    elif phase.task.visibility == Task.Visibility.INVITATION:
        tags.append(Tag("By invitation"))
    if stage == "upcoming":
        return StageLine(tags, "from", phase.opens_at)
    if stage == "open":
        return StageLine(tags, "until", extension or phase.deadline)
    return StageLine(tags)


def _stage_tag(phase: Phase, extension: datetime | None) -> Tag:
    """Return the stage in words, with the stage itself as its style."""
    stage = schedule.stage(phase)
    if stage == "results":
        return Tag("Results are out", stage)
    if phase.task.archived:
        return Tag("Closed", "closed")
    if stage == "closed" and extension and timezone.now() <= extension:
        return Tag("Open for your team", "open")
    return Tag(stage.capitalize(), stage)


def own_extensions(visitor: Visitor, tasks: Sequence[Task]) -> dict[int, datetime]:
    """Return the deadlines of the visitor's teams that are later than everyone's, by phase id."""
    if not isinstance(visitor, User):
        return {}
    own = Extension.objects.filter(team__memberships__user=visitor, team__task__in=tasks)
    return dict(own.filter(until__gt=F("phase__deadline")).values_list("phase", "until"))


def quotas_in_words(phase: Phase) -> str:
    limits = []
    if phase.quota_total:
        limits.append(f"{phase.quota_total} in total")
    if phase.quota_daily:
        limits.append(f"{phase.quota_daily} a day ({schedule.zone_label(phase.task.time_zone)})")
    return ", ".join(limits) or "No limit"


def title_if_several(phase: Phase) -> str:
    return phase.title if phase_names.has_several(phase.task) else ""


def url(route: str, phase: Phase) -> str:
    """Return the address of a page of the task, as it shows this phase."""
    path = reverse(route, args=[phase.task.slug])
    return _with_phase(path, phase) if phase_names.has_several(phase.task) else path


def tabs(role: PhaseRole, path: str) -> list[Link]:
    """Return a link to the page at `path` for each phase of the task, or none if it has one."""
    phases = list(role.task.phases.all())
    if len(phases) < 2:
        return []
    extensions = own_extensions(role.visitor, [role.task])
    links = []
    for phase in phases:
        stage = _stage_tag(phase, extensions.get(phase.pk)).text.lower()
        links.append(Link(phase.title, _with_phase(path, phase), phase == role.phase, stage))
    return links


def settings_links(task: Task, *, even_if_alone: bool = False) -> list[Link]:
    """Return a link to each phase's settings. Those of an only phase are among the task's."""
    phases = list(task.phases.all())
    if len(phases) < 2 and not even_if_alone:
        return []
    return [
        Link(one.title, reverse("phase-settings", args=[task.slug, one.slug])) for one in phases
    ]


def _with_phase(path: str, phase: Phase) -> str:
    return f"{path}?{urlencode({'phase': phase.slug})}"
