"""A task's public page, and the overview that its organizers have of it."""

from collections import Counter
from dataclasses import dataclass

from django.urls import reverse

from leaderboard.models import Corpus, Draft, Publication, Submission, Task, Team, TestSet
from leaderboard.organizing.corpora import files
from leaderboard.organizing.findings import publishing
from leaderboard.rules import schedule
from leaderboard.rules.access import Role
from leaderboard.web.presenters import task_parts
from leaderboard.web.presenters.elements import Link, Notice
from scoring.testsets import Survey
from scoring.wording import counted


@dataclass(frozen=True)
class TestSetCard:
    title: str
    url: str
    facts: list[str]
    links: list[Link]


@dataclass(frozen=True)
class TaskPage:
    notices: list[Notice]
    cards: list[TestSetCard]
    has_overall_ranking: bool
    findings: list[Publication]


@dataclass(frozen=True)
class TaskOverview:
    pending_teams: str  # a sentence, if any await approval
    cards: list[TestSetCard]
    drafts: list[Draft]
    corpora: list[tuple[Corpus, Survey | None]]
    findings: list[Publication]
    can_reveal: bool
    why_not_publish: str


def public(role: Role) -> TaskPage:
    task = role.task
    notices = []
    if reason := role.why_no_source:
        link = task_parts.team_link(role) if role.why_unregistered else None
        notices.append(Notice(reason, link=link))
    cards = []
    for test_set, facts in _test_sets_with_sizes(task):
        facts.append(f"ranked by {test_set.shown_version.measures[0].label}")
        submit = Link("Submit", reverse("submit", args=[task.slug, test_set.slug]))
        links = [submit, *task_parts.file_links(role, test_set)]
        cards.append(TestSetCard(test_set.title, test_set.get_absolute_url(), facts, links))
    findings = task.publications.filter(results__isnull=False).defer("results", "plan_json")
    return TaskPage(notices, cards, has_overall_ranking=len(cards) > 1, findings=list(findings))


def overview(task: Task) -> TaskOverview:
    cards = []
    for test_set, facts in _test_sets_with_sizes(task):
        facts.append(f"version {test_set.version.number}")
        if not test_set.version.reference_count:
            facts.append("no references yet")
        url = reverse("manage-test-set", args=[task.slug, test_set.slug])
        ranking = Link("Ranking", test_set.get_absolute_url())
        cards.append(TestSetCard(test_set.title, url, facts, [ranking]))
    return TaskOverview(
        pending_teams=_pending_teams(task),
        cards=cards,
        drafts=list(task.drafts.all()),
        corpora=[(corpus, files.survey_of(corpus)) for corpus in task.corpora.all()],
        findings=list(task.publications.defer("plan_json")),
        can_reveal=schedule.phase(task) in ("open", "closed"),
        why_not_publish=publishing.why_not(task),
    )


def _test_sets_with_sizes(task: Task) -> list[tuple[TestSet, list[str]]]:
    """Return each test set with its numbers of segments and of entries, in words."""
    listed = Submission.objects.filter(Submission.ACTIVE, test_set__task=task, derived=False)
    entry_counts = Counter(listed.values_list("test_set", flat=True))
    found: list[tuple[TestSet, list[str]]] = []
    for test_set in task.test_sets.prefetch_related("versions"):
        segments = counted(test_set.segment_count, "segment")
        entries = task_parts.entries_in_words(entry_counts[test_set.pk])
        found.append((test_set, [segments, entries]))
    return found


def _pending_teams(task: Task) -> str:
    count = task.teams.filter(state=Team.Approval.PENDING).count() if task.needs_approval else 0
    if count == 0:
        return ""
    return "1 team awaits approval." if count == 1 else f"{count} teams await approval."
