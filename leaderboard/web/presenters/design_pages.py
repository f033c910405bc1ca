"""Is a test set big enough, how was it drawn, and has it been seen in training?"""

import math
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import QueryDict

from leaderboard.evaluation import kinds, power, versions
from leaderboard.evaluation.power import PowerReport
from leaderboard.models import Job, OverlapCheck, TestSet
from leaderboard.rules.access import Role
from leaderboard.web.presenters import power_chart, previews
from leaderboard.web.presenters.elements import JobStatus, Notice
from leaderboard.web.presenters.previews import DrawReport
from scoring.inference import Power
from scoring.plots import Figure
from scoring.testsets import Match, Overlap

_MATCHES_A_PAGE = 50


@dataclass(frozen=True)
class DetectableGap:
    report: PowerReport
    estimate: Power
    decimals: int
    chart: Figure
    segments_needed: int | None  # for the gap that the organizer asked about


@dataclass(frozen=True)
class DesignPage:
    status: JobStatus
    detectable: DetectableGap | None
    why_no_estimate: str  # shown if there is none, and no job is making one
    drawn: DrawReport | None  # None if the test set was uploaded
    checks: QuerySet[OverlapCheck]
    live: bool

    @property
    def figures(self) -> dict[str, Figure]:
        figures = dict(self.drawn.figures) if self.drawn else {}
        if self.detectable:
            figures["power"] = self.detectable.chart
        return figures


@dataclass(frozen=True)
class OverlapRow:
    match: Match
    source: str
    found: str  # which side matched, and how closely


@dataclass(frozen=True)
class OverlapPage:
    lang: str  # that of the texts in the rows
    check: OverlapCheck
    status: JobStatus
    notices: list[Notice]
    rows: list[OverlapRow]
    paging: "Page[Match]"
    live: bool


def design(role: Role, test_set: TestSet, job: Job | None, wanted_gap: float | None) -> DesignPage:
    """Return the page. `job` makes a new estimate, and is None if the last one still holds."""
    origin = test_set.drawn_from
    return DesignPage(
        status=JobStatus(role, job, "Estimating from the systems scored so far"),
        detectable=_detectable_gap(test_set, wanted_gap),
        why_no_estimate=power.why_no_estimate(test_set) or _what_is_needed(test_set),
        drawn=previews.draw_report(origin.report) if origin else None,
        checks=test_set.overlap_checks.defer("result"),
        # A job that is done has ended since the test set was read, so the page must reload.
        live=job is not None and not job.failed,
    )


def _detectable_gap(test_set: TestSet, wanted_gap: float | None) -> DetectableGap | None:
    report = power.latest(test_set)
    if report is None or report.estimate is None:
        return None
    estimate = report.estimate
    needed = None if wanted_gap is None else estimate.segments_for(wanted_gap)
    chart = power_chart.chart(estimate, report.label)
    return DetectableGap(report, estimate, _decimals(estimate.gap_low), chart, needed)


def _decimals(gap: float) -> int:
    """Return enough decimals for two digits of the gap, as some metrics run from 0 to 1."""
    return max(2, 1 - math.floor(math.log10(gap)))


def _what_is_needed(test_set: TestSet) -> str:
    official = test_set.version.measures[0]
    needs = kinds.kind_of(official).power_needs
    return f"An estimate in {official.label}, the official metric, needs {needs}"


def overlap(role: Role, check: OverlapCheck, job: Job | None, params: QueryDict) -> OverlapPage:
    found = Overlap.from_dict(check.result) if check.result else None
    paging = Paginator(found.matches if found else [], _MATCHES_A_PAGE).get_page(params.get("page"))
    numbers = [match.segment for match in paging]
    segments = versions.segments(check.test_set.version, numbers)
    # Without a source text, the first reference is what says which segment this is.
    has_source = check.test_set.version.has_source_text
    sources = {
        one.number: one.source if has_source else next(iter(one.references), "") for one in segments
    }
    status = JobStatus(role, job, "Searching")
    return OverlapPage(
        check=check,
        lang=check.test_set.source_lang if has_source else check.test_set.target_lang,
        status=status,
        notices=[_overlap_summary(found)] if found else [],
        rows=[OverlapRow(match, sources[match.segment], _what_matched(match)) for match in paging],
        paging=paging,
        live=status.unfinished,
    )


def _overlap_summary(found: Overlap) -> Notice:
    text = (
        f"{len(found.seen):,} of {found.segments:,} segments occur among the file's "
        f"{found.training_texts:,} texts."
    )
    return Notice(text, "warning" if found.seen else "success")


def _what_matched(match: Match) -> str:
    side = f"Reference {match.side}" if match.side else "Source"
    return side if match.exact else f"{side}, but for case, spacing or punctuation"
