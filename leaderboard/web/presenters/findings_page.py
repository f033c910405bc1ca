"""The permanent page of published findings."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.urls import reverse

from leaderboard.config.lru import LruCache
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.jobs import queue
from leaderboard.models import Job, Part, Publication
from leaderboard.organizing.findings.overall_exports import OverallExport
from leaderboard.organizing.findings.results import FindingsResults, PublishedOverall
from leaderboard.results import caveats
from leaderboard.results.labelled import Result
from leaderboard.rules.access import Role
from leaderboard.web.presenters import boards, overall_table
from leaderboard.web.presenters.boards import ShownBoard
from leaderboard.web.presenters.elements import JobStatus, Link
from leaderboard.web.presenters.ranking_table import TableContent

OVERALL_EXPORTS = {"csv": "CSV", "tex": "LaTeX"}


@dataclass(frozen=True)
class FindingsSection:
    """The rankings of one test set, or the overall ones."""

    title: str
    boards: list[ShownBoard]  # the official metric first
    corrected_version: int | None = None  # None if it is the first
    command: str = ""
    anchor: str = ""
    exports: list[Link] = field(default_factory=list)
    is_folded: bool = False  # Otherwise the official metric's board is open.

    @property
    def has_several_commands(self) -> bool:
        return "\n" in self.command


@dataclass(frozen=True)
class FindingsPage:
    publication: Publication
    part: str  # of the test sets, in words
    omissions: list[str]
    newer: Publication | None
    status: JobStatus
    sections: list[FindingsSection]
    live: bool


# Findings never change and are the same for everyone, and their tables can take seconds.
_kept: LruCache[list[FindingsSection]] = LruCache(2)


def present(role: Role, publication: Publication) -> FindingsPage:
    plan = publication.plan
    job, sections = None, []
    if publication.has_results:
        key = publication.pk, publication.created_at, publication.results_digest, role.task.slug
        sections = _kept.get(key, lambda: _sections(publication, FindingsResults.of(publication)))
    else:
        job = queue.find(Job.Kind.PUBLISH, publication.pk)
    later = publication.phase.publications.filter(
        number__gt=publication.number, results__isnull=False
    )
    return FindingsPage(
        publication=publication,
        part=Part(plan.part).label.lower(),
        omissions=caveats.without_entries(plan.without_entries),
        newer=later.without_results().first(),
        status=JobStatus(role, job, "Computing the official rankings"),
        sections=sections,
        # A job that is done has ended since the publication was read, so the page must reload.
        live=job is not None and not job.failed,
    )


def _sections(publication: Publication, results: FindingsResults) -> list[FindingsSection]:
    sections = [_overall_section(publication, overall) for overall in results.all_overall]
    for test_set in results.test_sets:
        version = test_set.version_number if test_set.version_number > 1 else None
        shown = _boards(test_set.rankings, publication.plan.live_board)
        anchor = _anchor(test_set.slug)
        sections.append(FindingsSection(test_set.title, shown, version, test_set.command, anchor))
    return sections


def _anchor(slug: str) -> str:
    return f"test-set-{slug}"


def _overall_section(publication: Publication, overall: PublishedOverall) -> FindingsSection:
    urls = {planned.slug: f"#{_anchor(planned.slug)}" for planned in publication.plan.test_sets}
    warnings = OverallExport(publication, overall).caveats
    shown = []
    for table in overall.tables:
        others = [other for other in overall.tables if other is not table]
        shown.append(overall_table.board(table, urls, warnings=warnings, others=others))

    def export(suffix: str) -> str:
        path = reverse("findings-overall", args=[publication.task.slug, publication.number, suffix])
        return f"{path}?{urlencode({'track': overall.track})}" if overall.track else path

    return FindingsSection(
        title=f"Overall, in the track “{overall.track}”" if overall.track else "Overall",
        boards=shown,
        command=overall.command,
        exports=[Link(text, export(suffix)) for suffix, text in OVERALL_EXPORTS.items()],
        is_folded=bool(overall.track),
    )


def _boards(rankings: list[BoardRanking], live_board: str) -> list[ShownBoard]:
    results = [Result.published(ranking) for ranking in rankings]
    published = []
    for result in results:
        others = [other for other in results if other is not result]
        content = TableContent(result, others, not_scored={}, link_query=None)
        published.append(boards.present(content, warnings=caveats.trying_often(live_board, result)))
    return published
