"""What pages show of a phase: where it stands, its quotas, and the links that choose one."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlencode

from django.urls import reverse

from leaderboard.models import Phase, Task
from leaderboard.rules import phase_names, schedule
from leaderboard.web.presenters.elements import Link, Tag


@dataclass(frozen=True)
class StageLine:
    """Where a phase stands, and the date on which that changes."""

    tags: list[Tag]
    preposition: str = ""
    date: datetime | None = None


def stage_line(phase: Phase) -> StageLine:
    stage = schedule.stage(phase)
    tags = [Tag(_stage_in_words(phase), stage)]
    if schedule.is_standing(phase):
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
        return StageLine(tags, "until", phase.deadline)
    return StageLine(tags)


def _stage_in_words(phase: Phase) -> str:
    stage = schedule.stage(phase)
    return "Results are out" if stage == "results" else stage.capitalize()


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


def tabs(chosen: Phase, path: str) -> list[Link]:
    """Return a link to the page at `path` for each phase of the task, or none if it has one."""
    phases = list(chosen.task.phases.all())
    if len(phases) < 2:
        return []
    return [
        Link(phase.title, _with_phase(path, phase), phase == chosen, _stage_in_words(phase).lower())
        for phase in phases
    ]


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
