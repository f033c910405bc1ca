"""The organizers' overview of a test set."""

from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from leaderboard.evaluation import kinds, metric_warnings, screening, without_references
from leaderboard.jobs import queue
from leaderboard.models import Job, Submission, TestSet, Version
from leaderboard.organizing import failed_jobs, public_parts
from leaderboard.results.activity import Activity
from leaderboard.rules.access import Role
from leaderboard.web.presenters import job_lines, split_notices, submissions, task_parts, wording
from leaderboard.web.presenters.elements import JobStatus, Link, Notice
from leaderboard.web.presenters.submissions import SubmissionRow
from scoring.wording import counted

_SUBMISSIONS_A_PAGE = 100


@dataclass(frozen=True)
class TestSetOverview:
    summary: str
    links: list[Link]
    notices: list[Notice]
    warnings: list[str]
    awaits_references: bool  # Nothing can be ranked without them.
    idle_metrics: str  # says which metrics lack a reference
    flagged: dict[Submission, str]
    failures: "Page[job_lines.JobLine]"
    why_stalled: str
    rows: list[SubmissionRow]
    paging: "Page[Submission]"
    consensus: JobStatus
    live: bool


def overview(role: Role, test_set: TestSet, params: QueryDict) -> TestSetOverview:
    # Jobs are read before their results, so that one that ends in between is not missed.
    consensus = JobStatus(role, queue.find(Job.Kind.CONSENSUS, test_set.pk), "Making the consensus")
    paging = Paginator(role.submissions(test_set), _SUBMISSIONS_A_PAGE).get_page(params.get("page"))
    activity = Activity.of(test_set)
    rows = submissions.rows(role, test_set, list(paging))
    ranking = Link("Ranking", test_set.get_absolute_url())
    guessable = public_parts.guessable(test_set.phase).filter(pk=test_set.pk)
    return TestSetOverview(
        summary=_summary(test_set.version),
        links=[ranking, *task_parts.file_links(role, test_set)],
        notices=split_notices.about_guessable(list(guessable)),
        warnings=metric_warnings.of_version(test_set.version),
        awaits_references=not kinds.ranked(test_set.version),
        idle_metrics=without_references.what_is_idle(test_set.version),
        flagged=screening.flags(test_set),
        failures=job_lines.page_of(failed_jobs.of(test_set), role.user, params),
        why_stalled=activity.why_stalled,
        rows=rows,
        paging=paging,
        consensus=consensus,
        live=activity.busy or consensus.unfinished,
    )


def _summary(version: Version) -> str:
    segments = counted(version.scored_count, "scored segment")
    references = wording.counted_or_no(version.reference_count, "reference")
    official, *others = [measure.label for measure in version.measures]
    metrics = ", ".join([f"{official} (official)", *others])
    cut = ", after resegmentation" if version.resegment else ""
    return f"Version {version.number}: {segments}, {references}; {metrics}{cut}."
