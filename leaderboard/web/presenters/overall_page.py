"""The page of the table across a phase's test sets."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.core.paginator import Page
from django.http import QueryDict
from django.urls import reverse

from leaderboard.jobs import queue
from leaderboard.models import Event, Job
from leaderboard.results import caveats, scopes
from leaderboard.results.labelled_table import OverallResult
from leaderboard.results.overall import OverallQuery, by_metric
from leaderboard.rules import audit, phase_names
from leaderboard.web.presenters import overall_table, picking, ranking_controls, scope_notices
from leaderboard.web.presenters.boards import ShownBoard
from leaderboard.web.presenters.elements import JobStatus, Link, Notice, Switch, with_params
from leaderboard.web.presenters.long_lists import named_page
from leaderboard.web.presenters.ranking_controls import Controls

_CHANGES_A_PAGE = 20


@dataclass(frozen=True)
class OverallPage:
    controls: Controls
    notices: list[Notice]
    status: JobStatus
    shows_scores: bool
    board: ShownBoard | None
    exports: list[Link]
    changes: "Page[Event]"  # to the phase's rules of ranking, since its opening
    live: bool


def present(query: OverallQuery, params: QueryDict) -> OverallPage:
    role = query.role
    # The job is read before its results, so that one that ends in between is not missed.
    status = JobStatus(role, queue.find(Job.Kind.OVERALL, role.task.pk), "Updating the ranking")
    if phase_names.has_several(role.task):
        params = params.copy()
        params["phase"] = role.phase.slug  # The links must hold when another phase opens.
    results = query.results(metric=params.get("metric", ""))
    chosen = by_metric(results, params.get("metric", ""))
    tabs = [
        Link(one.metric_label, with_params(params, metric=one.metric), one is chosen)
        for one in results
    ]
    return OverallPage(
        controls=Controls(tabs, _switches(query, params)),
        notices=[*scope_notices.secrecy(role, query.part), *_of_filter(query, chosen, params)],
        status=status,
        shows_scores=query.part is not None,
        board=_board(query, chosen, results, params) if chosen else None,
        exports=ranking_controls.export_links(
            "overall-export", [role.task.slug], params, left_out="1"
        ),
        changes=named_page(audit.shown_overall(role.phase), "changes", params, _CHANGES_A_PAGE),
        live=status.unfinished,
    )


def column_urls(query: OverallQuery, result: OverallResult) -> dict[str, str]:
    """Return, by its slug, the address of the ranking from which each column is taken."""
    role, among = query.role, query.filter
    choices = {
        "metric": result.ranking.metric,
        "primary": "1" if among.primary else "",
        "track": among.track,
        "part": str(query.part) if query.part != role.default_part else "",
    }
    query_string = urlencode({name: value for name, value in choices.items() if value})
    return {
        column.slug: f"{reverse('ranking', args=[role.task.slug, column.slug])}?{query_string}"
        for column in result.table.columns
    }


def _switches(query: OverallQuery, params: QueryDict) -> list[Switch]:
    role, among = query.role, query.filter
    of_parts = ranking_controls.part_switches(role, query.part, params)
    if query.part is None:
        return of_parts
    links = [
        Link("Primary", with_params(params, contrastive=None), among.primary),
        Link("With contrastive", with_params(params, contrastive="1"), not among.primary),
    ]
    switches = [Switch("Systems", links)]
    if role.task.tracks:
        switches.append(ranking_controls.track_switch(role.task, among.track, params))
    return switches + of_parts


def _of_filter(
    query: OverallQuery, result: OverallResult | None, params: QueryDict
) -> list[Notice]:
    """Say which systems the table is among, unless it is the official one of all tracks."""
    among = query.filter
    if query.part is None or (among.primary and not among.track):
        return []
    link = Link("Remove the filter.", with_params(params, contrastive=None, track=None))
    labels = result.table.labels.values() if result else ()
    if among.track and not any(label.track for label in labels):
        baselines = " Only the baselines are shown." if labels else ""
        return [Notice(f"No system of the track “{among.track}” is scored.{baselines}", link=link)]
    text = f"These ranks and tests are among {scopes.overall_filter_in_words(among)}."
    if not among.primary:
        text += " This view is not official."
    return [Notice(text, link=link)]


def _board(
    query: OverallQuery, chosen: OverallResult, results: list[OverallResult], params: QueryDict
) -> ShownBoard:
    phase = query.role.phase
    taken_out = phase.test_sets.filter(counts_overall=False).values_list("title", flat=True)
    return overall_table.board(
        chosen,
        column_urls(query, chosen),
        picking.present(chosen, params),
        [*caveats.not_counting(list(taken_out)), *caveats.trying_often(phase.board, chosen)],
        others=[result for result in results if result is not chosen],
    )
