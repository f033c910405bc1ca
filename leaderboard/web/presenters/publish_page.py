"""The preview that organizers see before they publish, and whether they can."""

from dataclasses import dataclass

from leaderboard.models import Part, Phase, Publication
from leaderboard.organizing.findings.preview import FindingsPreview
from leaderboard.rules import phase_names, schedule
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import publish_overall, publish_sections
from leaderboard.web.presenters.elements import Notice
from leaderboard.web.presenters.publish_sections import PreviewSection


@dataclass(frozen=True)
class PublishPage:
    notices: list[Notice]
    part: str  # in words
    sections: list[PreviewSection]
    can_publish: bool
    already_published: Publication | None
    digest: str
    live: bool


def present(role: PhaseRole, preview: FindingsPreview) -> PublishPage:
    obstacles = preview.obstacles
    published = None if obstacles else preview.already_published()
    is_unchanged = published is not None and published.results is not None
    waiting = [one.activity for one in preview.test_sets if one.obstacle and one.activity.busy]
    stalls = dict.fromkeys(filter(None, (activity.why_stalled for activity in waiting)))
    sections = [publish_sections.of_test_set(one) for one in preview.test_sets]
    if len(preview.test_sets) > 1:
        sections.append(publish_overall.section(role, preview))
    return PublishPage(
        notices=[
            _whether_open(preview.phase),
            *_about_later_scores(preview),
            *(Notice(obstacle, "error") for obstacle in obstacles),
            *(Notice(stall, "warning") for stall in stalls),
        ],
        part=Part(preview.plan.part).label.lower(),
        sections=sections,
        can_publish=not obstacles and not is_unchanged,
        already_published=published if is_unchanged else None,
        digest=preview.digest,
        live=bool(waiting)
        or any(gap.is_closing for one in preview.test_sets for gap in one.awaited),
    )


def _about_later_scores(preview: FindingsPreview) -> list[Notice]:
    last = preview.outdated_by_scores()
    if last is None:
        return []
    return [Notice(f"Findings no. {last.number} are out of date: scores have changed.", "warning")]


def _whether_open(phase: Phase) -> Notice:
    if schedule.has_ended(phase):
        return Notice("Submissions have ended for every team.")
    task, is_open = phase.task, f"The {phase_names.subject(phase)} is still open"
    end = schedule.last_deadline(phase) if phase.deadline else phase.results_at
    if end is None:
        state = f"{is_open}, and has no deadline."
    elif schedule.stage(phase) == "closed":
        state = f"{is_open} for an extension, until {schedule.written(end, task)}."
    else:
        state = f"{is_open}, until {schedule.written(end, task)}."
    return Notice(f"{state} Entries that come later will not be in these findings.", "warning")
