"""What several of a task's pages show: its phase, its quotas, and links to results and files."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from leaderboard.evaluation import overall
from leaderboard.models import Task, TestSet, Version
from leaderboard.rules import schedule
from leaderboard.rules.access import Role
from leaderboard.web.presenters import wording
from leaderboard.web.presenters.elements import Link, Tag


@dataclass(frozen=True)
class PhaseLine:
    """Where a task stands, and the date on which that changes."""

    tags: list[Tag]
    preposition: str = ""
    date: datetime | None = None


def phase_line(task: Task) -> PhaseLine:
    phase = schedule.phase(task)
    tags = [Tag("Results are out" if phase == "results" else phase.capitalize(), phase)]
    if task.visibility == Task.Visibility.DRAFT:
        tags.append(Tag("Draft"))
    elif task.visibility == Task.Visibility.INVITATION:
        tags.append(Tag("By invitation"))
    if phase == "upcoming":
        return PhaseLine(tags, "from", task.opens_at)
    if phase == "open":
        return PhaseLine(tags, "until", task.deadline)
    return PhaseLine(tags)


def quotas_in_words(task: Task) -> str:
    limits = []
    if task.quota_total:
        limits.append(f"{task.quota_total} in total")
    if task.quota_daily:
        limits.append(f"{task.quota_daily} a day ({schedule.zone_label(task.time_zone)})")
    return ", ".join(limits) or "No limit"


def result_links(task: Task) -> list[Link]:
    """Return the links to the overall ranking and to the latest findings, if the task has them."""
    links = []
    if _can_have_overall_ranking(task):
        links.append(Link("Overall ranking", reverse("overall", args=[task.slug])))
    published = task.publications.filter(results__isnull=False)
    if number := published.values_list("number", flat=True).first():
        links.append(Link("Official findings", reverse("findings", args=[task.slug, number])))
    return links


def _can_have_overall_ranking(task: Task) -> bool:
    """Return whether the task has several test sets with a metric in common."""
    ready = Version.objects.filter(test_set__task=task, ready=True).only("test_set", "metrics")
    # The versions come earliest first, so each test set is left with the one that it shows.
    shown = {version.test_set_id: version for version in ready}
    return bool(overall.common_measures(list(shown.values())))


def role_links(role: Role, test_set: TestSet | None) -> list[Link]:
    """Return the links at the top of a task's pages that lead to the visitor's own affairs."""
    task = role.task
    if role.organizes:
        links = []
        if test_set:
            url = reverse("manage-test-set", args=[task.slug, test_set.slug])
            links.append(Link("Manage the test set", url))
        return [*links, Link("Manage the task", reverse("manage", args=[task.slug]))]
    if role.team:
        return [team_link(role)]
    if schedule.phase(task) == "results":
        return []
    return [Link("Register a team", reverse("team", args=[task.slug]))]


def team_link(role: Role) -> Link:
    return Link("Your team" if role.team else "Register", reverse("team", args=[role.task.slug]))


def file_links(role: Role, test_set: TestSet) -> list[Link]:
    """Return the links to those of the test set's files that the visitor may download."""
    slugs = [role.task.slug, test_set.slug]
    links = []
    if not role.why_no_source:
        has_choice = len(test_set.source_formats) > 1
        for format in test_set.source_formats:
            text = f"Source ({wording.format_name(format)})" if has_choice else "Source"
            links.append(Link(text, f"{reverse('source', args=slugs)}?format={format}"))
        if test_set.example:
            links.append(Link("Sample output", reverse("example", args=slugs)))
    if role.sees_data:
        for number in range(1, test_set.version.reference_count + 1):
            links.append(Link(f"Reference {number}", reverse("reference", args=[*slugs, number])))
    return links
