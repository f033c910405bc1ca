"""The ranking across all of a task's test sets."""

from dataclasses import dataclass

from django.http import QueryDict

from leaderboard.jobs import queue
from leaderboard.models import Job, Part
from leaderboard.results import caveats, visible
from leaderboard.results.labelled import Result
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import boards, picking, ranking_controls, scope_notices
from leaderboard.web.presenters.boards import ShownBoard
from leaderboard.web.presenters.elements import JobStatus, Link, Notice, with_params
from leaderboard.web.presenters.ranking_controls import Controls
from leaderboard.web.presenters.ranking_table import TableContent
from scoring.wording import listed


@dataclass(frozen=True)
class OverallPage:
    controls: Controls
    notices: list[Notice]
    status: JobStatus
    shows_scores: bool
    board: ShownBoard | None
    exports: list[Link]
    live: bool


def present(role: PhaseRole, part: Part | None, params: QueryDict) -> OverallPage:
    # The job is read before its results, so that one that ends in between is not missed.
    status = JobStatus(role, queue.find(Job.Kind.OVERALL, role.task.pk), "Updating the ranking")
    results = visible.overall_results(role, part)
    chosen = choose(results, params.get("metric", ""))
    tabs = [
        Link(one.ranking.label, with_params(params, metric=one.ranking.metric), one is chosen)
        for one in results
    ]
    return OverallPage(
        controls=Controls(tabs, ranking_controls.part_switches(role, part, params)),
        notices=scope_notices.secrecy(role, part) + ([] if chosen else _without_entries(role)),
        status=status,
        shows_scores=part is not None,
        board=_board(role, chosen, results, params) if chosen else None,
        exports=ranking_controls.export_links("overall-export", [role.task.slug], params),
        live=status.unfinished,
    )


def _without_entries(role: PhaseRole) -> list[Notice]:
    """Name the test sets that nobody has entered, if they are why there is no ranking."""
    test_sets = list(role.phase.test_sets.filter(counts_overall=True))
    empty = [one.title for one in test_sets if not entries.active(one).exists()]
    others_make_a_ranking = len(test_sets) - len(empty) >= 2
    if not (empty and others_make_a_ranking):
        return []
    text = (
        f"There is no entry for {listed(empty)} yet, and this ranking covers every test set. "
        "The overall ranking of the findings covers those that have entries."
    )
    return [Notice(text)]


def _board(role: PhaseRole, chosen: Result, results: list[Result], params: QueryDict) -> ShownBoard:
    others = [result for result in results if result is not chosen]
    content = TableContent(chosen, others, not_scored={}, link_query=None)
    warnings = caveats.trying_often(role.phase.board, chosen)
    return boards.present(content, picking.present(chosen, params), warnings)


def choose(results: list[Result], metric: str) -> Result | None:
    """Return the result by the metric of this name in any letter case, or else the first."""
    for result in results:
        if result.ranking.metric.lower() == metric.lower():
            return result
    return results[0] if results else None
