"""What several of a task's pages show: links to results, to files and to the visitor's affairs."""

from django.urls import reverse

from leaderboard.evaluation import overall
from leaderboard.models import Phase, TestSet, Version
from leaderboard.rules import schedule
from leaderboard.rules.access import Role
from leaderboard.web.presenters import audio_sources, contacts, phase_parts, resegmentation, wording
from leaderboard.web.presenters.elements import Link


def result_links(phase: Phase) -> list[Link]:
    """Return the links to the overall ranking and to the latest findings, if the phase has them."""
    task, links = phase.task, []
    if _can_have_overall_ranking(phase):
        links.append(Link("Overall ranking", phase_parts.url("overall", phase)))
    published = phase.publications.filter(results__isnull=False)
    if number := published.values_list("number", flat=True).first():
        links.append(Link("Official findings", reverse("findings", args=[task.slug, number])))
    return links


def _can_have_overall_ranking(phase: Phase) -> bool:
    """Return whether the phase has several test sets with a metric in common."""
    counted = Version.objects.filter(test_set__in=phase.test_sets.filter(counts_overall=True))
    ready = counted.filter(ready=True).only("test_set", "metrics")
    # The versions come earliest first, so each test set is left with the one that it shows.
    shown = {version.test_set_id: version for version in ready}
    if len(shown) < 2:
        return False
    return bool(overall.common_measures(list(shown.values()))) or phase.overall_rankings.exists()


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
        asking = [Link("Ask the organizers", url)] if (url := contacts.url(task)) else []
        return [*asking, team_link(role)]
    if task.archived:
        return []
    if all(schedule.revealed(phase) and not phase.stays_open for phase in task.phases.all()):
        return []
    return [Link("Register a team", reverse("team", args=[task.slug]))]


def team_link(role: Role) -> Link:
    return Link("Your team" if role.team else "Register", reverse("team", args=[role.task.slug]))


def file_links(role: Role, test_set: TestSet) -> list[Link]:
    """Return the links to those of the test set's files that the visitor may download."""
    role = role.in_phase(test_set.phase)
    slugs = [role.task.slug, test_set.slug]
    links = []
    if not role.why_no_source:
        has_choice = len(test_set.source_formats) > 1
        name = audio_sources.download_name(test_set)
        for format in test_set.source_formats:
            text = f"{name} ({wording.format_name(format)})" if has_choice else name
            links.append(Link(text, f"{reverse('source', args=slugs)}?format={format}"))
        links += resegmentation.document_links(test_set)
        if test_set.has_example:
            links.append(Link("Sample output", reverse("example", args=slugs)))
    if role.sees_data:
        for number in range(1, test_set.version.reference_count + 1):
            links.append(Link(f"Reference {number}", reverse("reference", args=[*slugs, number])))
    return links
