"""The permanent page of published findings."""

from dataclasses import dataclass

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.jobs import queue
from leaderboard.models import Job, Part, Publication
from leaderboard.organizing.findings.results import FindingsResults
from leaderboard.results import caveats
from leaderboard.results.labelled import Result
from leaderboard.rules.access import Role
from leaderboard.web.presenters import boards
from leaderboard.web.presenters.boards import ShownBoard
from leaderboard.web.presenters.elements import JobStatus
from leaderboard.web.presenters.ranking_table import TableContent


@dataclass(frozen=True)
class FindingsSection:
    """The rankings of one test set, or the overall ones."""

    title: str
    boards: list[ShownBoard]  # the official metric first
    corrected_version: int | None = None  # None if it is the first
    command: str = ""


@dataclass(frozen=True)
class FindingsPage:
    publication: Publication
    part: str  # of the test sets, in words
    omissions: list[str]
    newer: Publication | None
    status: JobStatus
    sections: list[FindingsSection]
    live: bool


def present(role: Role, publication: Publication) -> FindingsPage:
    plan = publication.plan
    job, sections = None, []
    if publication.results:
        sections = _sections(FindingsResults.from_json(publication.results), plan.live_board)
    else:
        job = queue.find(Job.Kind.PUBLISH, publication.pk)
    later = publication.phase.publications.filter(
        number__gt=publication.number, results__isnull=False
    )
    return FindingsPage(
        publication=publication,
        part=Part(plan.part).label.lower(),
        omissions=caveats.without_entries(plan.without_entries),
        newer=later.first(),
        status=JobStatus(role, job, "Computing the official rankings"),
        sections=sections,
        # A job that is done has ended since the publication was read, so the page must reload.
        live=job is not None and not job.failed,
    )


def _sections(results: FindingsResults, live_board: str) -> list[FindingsSection]:
    sections = []
    if results.overall:
        sections.append(FindingsSection("Overall", _boards(results.overall, live_board)))
    for test_set in results.test_sets:
        version = test_set.version_number if test_set.version_number > 1 else None
        shown = _boards(test_set.rankings, live_board)
        sections.append(FindingsSection(test_set.title, shown, version, test_set.command))
    return sections


def _boards(rankings: list[BoardRanking], live_board: str) -> list[ShownBoard]:
    results = [Result.published(ranking) for ranking in rankings]
    published = []
    for result in results:
        others = [other for other in results if other is not result]
        content = TableContent(result, others, not_scored={}, link_query=None)
        published.append(boards.present(content, warnings=caveats.trying_often(live_board, result)))
    return published
