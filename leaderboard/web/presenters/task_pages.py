"""A task's public page, and its organizers' overview. Each shows one phase at a time."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import QuerySet, prefetch_related_objects
from django.urls import reverse
from django.utils import timezone

from leaderboard.evaluation import screening, without_references
from leaderboard.models import (
    BulkDraft,
    Corpus,
    Draft,
    Part,
    Phase,
    Publication,
    Submission,
    Task,
    Team,
    TestSet,
)
from leaderboard.organizing import public_parts
from leaderboard.organizing.corpora import files
from leaderboard.results import visible
from leaderboard.results.overall import OverallQuery
from leaderboard.rules import phase_names, schedule
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import (
    headlines,
    scope_notices,
    split_notices,
    submit_offers,
    task_parts,
    upload_pages,
    wording,
)
from leaderboard.web.presenters.elements import Link, Notice
from scoring.testsets import Survey
from scoring.wording import counted


@dataclass(frozen=True)
class TestSetSize:
    segments: int
    entries: int

    @property
    def in_words(self) -> list[str]:
        return [counted(self.segments, "segment"), wording.entries(self.entries)]


@dataclass(frozen=True)
class TestSetCard:
    test_set: TestSet
    url: str
    facts: list[str]
    links: list[Link]
    headline: str = ""  # markup that says who leads, if the visitor may know
    primaries_url: str = ""  # of the ranking behind the headline, if that leaves entries out


@dataclass(frozen=True)
class OverallLead:
    headline: str  # markup
    metric: str
    coverage: str  # empty if the mean is over all test sets


@dataclass(frozen=True)
class TaskPage:
    notices: list[Notice]
    overall: OverallLead | None
    links: list[Link]  # that serve all the test sets at once
    cards: list[TestSetCard]
    is_on_public_part: bool
    findings: list[Publication]


@dataclass(frozen=True)
class TaskOverview:
    pending_teams: str  # a sentence, if any await approval
    notices: list[Notice]
    cards: list[TestSetCard]
    drafts: list[Draft | BulkDraft]
    corpora: list[tuple[Corpus, Survey | None]]
    findings: list[Publication]
    has_overall: bool
    can_reveal: bool
    reveal_consequence: str


def public(role: PhaseRole) -> TaskPage:
    phase = role.phase
    prefetch_related_objects([phase], "primary_systems")
    sized = list(_with_sizes(phase.test_sets.all(), phase))
    refused = submit_offers.refusals(role, [test_set for test_set, _ in sized], timezone.now())
    cards = [_public_card(role, one, size, is_open=one not in refused) for one, size in sized]
    findings = phase.publications.filter(results__isnull=False).defer("results", "plan_json")
    return TaskPage(
        notices=_notices(role),
        overall=_overall_lead(role, len(cards)) if len(cards) > 1 else None,
        links=upload_pages.task_links(role, [card.test_set for card in cards], timezone.now()),
        cards=cards,
        is_on_public_part=role.default_part == Part.PUBLIC,
        findings=list(findings),
    )


def _notices(role: PhaseRole) -> list[Notice]:
    """Tell of an upload that waits, and say why there is no source or no leader to show."""
    notices = upload_pages.unconfirmed(role)
    if reason := role.why_no_source:
        link = task_parts.team_link(role) if role.why_unregistered else None
        notices.append(Notice(reason, link=link))
    if role.default_part is None:
        notices += scope_notices.secrecy(role, None)
    return notices


def _overall_lead(role: PhaseRole, test_set_count: int) -> OverallLead | None:
    """Return who leads the overall ranking as its page first shows it, if there is one."""
    result = OverallQuery.of(role).result(pairs=False)
    if result is None or not result.systems:
        return None
    headline = headlines.html(result, has_unranked=bool(result.left_out))
    covered = len(result.table.columns)
    is_partial = 0 < covered < test_set_count
    coverage = f" over {covered} of {test_set_count} test sets" if is_partial else ""
    return OverallLead(headline, result.ranking.label, coverage)


def _public_card(
    role: PhaseRole, test_set: TestSet, size: TestSetSize, *, is_open: bool
) -> TestSetCard:
    """Return the card of a test set, with the result among the entries that count officially."""
    query = visible.RankingQuery.of(role, test_set, primary=True)
    official = query.version.measures[0]
    results = query.results(official, pairs=False)
    headline = ""
    if results:
        headline = headlines.html(results[0], has_unranked=bool(query.not_scored(results[0])))
    leaves_some_out = bool(headline) and len(results[0].labels) < size.entries
    url = test_set.get_absolute_url()
    links = [Link("Ranking", url)]
    if is_open:
        links.append(Link("Submit", reverse("submit", args=[role.task.slug, test_set.slug])))
    return TestSetCard(
        test_set,
        url,
        facts=[*size.in_words, f"ranked by {official.label}"],
        links=[*links, *task_parts.file_links(role, test_set)],
        headline=headline,
        primaries_url=url + query.query_string() if leaves_some_out else "",
    )


def overview(phase: Phase) -> TaskOverview:
    task = phase.task
    flagged = Counter(entry.test_set_id for entry in screening.flags(task))
    cards = []
    for test_set, size in _with_sizes(TestSet.all_in(phase), phase):
        facts = [*size.in_words, f"version {test_set.version.number}"]
        if test_set.hidden:
            facts.insert(0, "Hidden")
        if without_references.is_reference_awaited(test_set.version):
            facts.append("no references yet")
        if flagged[test_set.pk]:
            facts.append(f"{flagged[test_set.pk]:,} flagged")
        url = reverse("manage-test-set", args=[task.slug, test_set.slug])
        ranking = Link("Ranking", test_set.get_absolute_url())
        cards.append(TestSetCard(test_set, url, facts, [ranking]))
    return TaskOverview(
        pending_teams=_pending_teams(task),
        notices=split_notices.about_guessable(list(public_parts.guessable(phase))),
        cards=cards,
        drafts=[*task.drafts.all(), *task.bulk_drafts.all()],
        corpora=[(corpus, files.survey_of(corpus)) for corpus in task.corpora.all()],
        findings=list(phase.publications.defer("plan_json")),
        has_overall=sum(not card.test_set.hidden for card in cards) > 1,
        can_reveal=schedule.stage(phase) in ("open", "closed"),
        reveal_consequence=_reveal_consequence(phase),
    )


def _reveal_consequence(phase: Phase) -> str:
    consequence = (
        f"Revealing the results ends submissions{phase_names.within(phase)} at once, and shows all "
        "scores and names"
    )
    if phase.releases_data:
        consequence += ", and the references and outputs"
    if running := phase.extensions.filter(until__gt=timezone.now()).count():
        consequence += f". It also ends {counted(running, 'extension')}"
    return f"{consequence}."


def _with_sizes(test_sets: QuerySet[TestSet], phase: Phase) -> list[tuple[TestSet, TestSetSize]]:
    listed = Submission.objects.filter(Submission.ACTIVE, test_set__phase=phase, derived=False)
    entry_counts = Counter(listed.values_list("test_set", flat=True))
    return [
        (test_set, TestSetSize(test_set.segment_count, entry_counts[test_set.pk]))
        for test_set in test_sets.prefetch_related("versions", "task")
    ]


def _pending_teams(task: Task) -> str:
    count = task.teams.filter(state=Team.Approval.PENDING).count() if task.needs_approval else 0
    if count == 0:
        return ""
    return "1 team awaits approval." if count == 1 else f"{count} teams await approval."
