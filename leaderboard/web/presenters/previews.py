"""A last look at an uploaded or a drawn test set, before the organizer confirms it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from django.core.paginator import Page
from django.http import QueryDict

from leaderboard.evaluation import new_versions
from leaderboard.models import Draft, Draw, Job
from leaderboard.organizing.corpora import drawing, kept_out, samples
from leaderboard.rules.access import Role
from leaderboard.web.presenters import corpus_page, wording
from leaderboard.web.presenters.elements import JobStatus
from leaderboard.web.presenters.long_lists import page_of
from scoring import testsets as sampling
from scoring.formats import TestSetText
from scoring.plots import Figure
from scoring.wording import counted

_ROWS_OF_A_DRAFT = 8
_ROWS_A_PAGE = 10


@dataclass(frozen=True)
class PreviewRow:
    number: int
    source: str
    references: Sequence[str]
    audio: str = ""


@dataclass(frozen=True)
class DraftPage:
    draft: Draft
    summary: str
    readings: list[str]
    warnings: list[str]
    rows: list[PreviewRow]
    lacks_source: bool  # It has neither a text nor names of audio.


@dataclass(frozen=True)
class DrawReport:
    """How a sample compares with its corpus."""

    description: str
    warnings: list[str]
    counts: list[tuple[str, int]]
    figures: dict[str, Figure]  # by the names under which they download


@dataclass(frozen=True)
class DrawPage:
    draw: Draw
    description: str
    status: JobStatus
    rows: "Page[PreviewRow] | None"  # this and the report are None until the sample is drawn
    report: DrawReport | None
    why_outdated: str
    # These name the test sets that it keeps clear of, and those whose sources it may have.
    kept_out: str
    sharing: str
    live: bool

    @property
    def figures(self) -> dict[str, Figure]:
        return self.report.figures if self.report else {}


def draft_page(draft: Draft, text: TestSetText) -> DraftPage:
    warnings = new_versions.warnings_about(text, "")
    rows = first_rows(text, _ROWS_OF_A_DRAFT)
    lacks_source = not text.sources and not text.audio
    return DraftPage(draft, summary(text), text.readings, warnings, rows, lacks_source)


def summary(text: TestSetText) -> str:
    facts = [
        counted(text.size, "segment"),
        wording.counted_or_no(len(text.references), "reference"),
    ]
    if text.documents:
        facts.append(counted(len(set(text.documents)), "document"))
    if text.sources:
        facts.append(f"the source read as {wording.format_name(text.format)}")
    else:
        facts.append("the source read as names of audio" if text.audio else "no source text")
    return ", ".join(facts)


def first_rows(text: TestSetText, count: int) -> list[PreviewRow]:
    return [
        PreviewRow(
            number=at + 1,
            source=text.sources[at] if text.sources else "",
            references=[reference[at] for reference in text.references],
            audio=text.audio[at] if text.audio else "",
        )
        for at in range(min(text.size, count))
    ]


def draw_page(role: Role, draw: Draw, job: Job | None, params: QueryDict) -> DrawPage:
    rows, report = None, None
    if draw.report:
        drawn = sampling.Report.from_dict(draw.report)
        rows = page_of(range(drawn.segments), _ROWS_A_PAGE, params, partial(_drawn_rows, draw))
        report = draw_report(drawn)
    status = JobStatus(role, job, "Drawing")
    test_sets = kept_out.test_sets_of(draw.corpus.task_id)
    return DrawPage(
        draw=draw,
        description=sampling.Plan.from_dict(draw.plan).describe(),
        status=status,
        rows=rows,
        report=report,
        why_outdated=drawing.why_outdated(draw),
        kept_out=corpus_page.test_sets_in_words(test_sets.exclude(pk__in=draw.shares_sources_with)),
        sharing=corpus_page.test_sets_in_words(test_sets.filter(pk__in=draw.shares_sources_with)),
        live=status.unfinished and not draw.report,
    )


def draw_report(report: sampling.Report) -> DrawReport:
    figures = sampling.report_figures(report)
    return DrawReport(
        description=report.description,
        warnings=list(report.warnings),
        counts=sampling.report_counts(report),
        figures={f"draw-{number}": figure for number, figure in enumerate(figures, 1)},
    )


def _drawn_rows(draw: Draw, positions: Sequence[int]) -> list[PreviewRow]:
    rows = samples.rows_at(draw, positions)
    return [PreviewRow(line, source, references) for line, (source, *references) in rows.items()]
