"""A test set's own page, which shows its ranking."""

from dataclasses import dataclass

from django.core.paginator import Page
from django.http import QueryDict
from django.template.defaultfilters import pluralize
from django.utils import timezone

from leaderboard.config import reuse
from leaderboard.evaluation import awaited_scores, kinds, screening, without_references
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Event, Measure, TestSet
from leaderboard.results import caveats
from leaderboard.results.activity import Activity
from leaderboard.results.labelled import Result
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import audit
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import (
    answer_columns,
    boards,
    long_lists,
    picking,
    ranking_controls,
    scope_notices,
    scorer_notices,
    submit_offers,
    task_parts,
)
from leaderboard.web.presenters.answer_columns import AnswerColumn, ColumnChooser
from leaderboard.web.presenters.boards import ShownBoard
from leaderboard.web.presenters.bylines import Byline, byline
from leaderboard.web.presenters.elements import Link, Notice
from leaderboard.web.presenters.ranking_controls import Controls
from leaderboard.web.presenters.ranking_table import TableContent

_CHANGES_A_PAGE = 20
_MOST_FLAGS = 3
# A scorer may be at work for hours, so the page asks less often then.
_SECONDS_WITH_WORKERS, _SECONDS_WITH_SCORERS = 1, 5


@dataclass(frozen=True)
class UnrankedEntry:
    name: str
    byline: Byline


@dataclass(frozen=True)
class Changelog:
    """What the organizers have changed since the opening."""

    versions: int  # how many there are, or 0 if the test set was never corrected
    events: "Page[Event]"


@dataclass(frozen=True)
class RankingPage:
    files: list[Link]
    why_no_submitting: str  # It stands in the place of the link to the form.
    controls: Controls
    notices: list[Notice]
    working: str  # what the workers are doing
    troubles: list[Notice]  # of the workers
    board: ShownBoard | None  # None while no system is ranked
    chooser: ColumnChooser
    exports: list[Link]
    entered: list[UnrankedEntry]  # shown in the place of a board
    is_filtered_by_track: bool
    changelog: Changelog | None
    live: bool
    refresh_seconds: int


def present(query: RankingQuery, activity: Activity, params: QueryDict) -> RankingPage:
    measure = query.measure(params.get("metric", ""))
    role, test_set = query.role, query.test_set
    why_no_submitting = _why_no_submitting(role, test_set)
    chooser = answer_columns.present(query, params)
    scorers = scorer_notices.present(query, measure)
    has_workers = activity.busy and kind_of(measure).has_scoring_job
    is_scoring = has_workers or measure.name in scorers.under_way
    results = query.results(measure)
    board = _board(query, measure, results, is_scoring, params, chooser.columns)
    entered = []
    if board is None:
        state = _why_unranked(results, is_due=activity.busy or is_scoring)
        entered = [UnrankedEntry(one.name, byline(one, state)) for one in query.entered.values()]
    slugs = [role.task.slug, test_set.slug]
    return RankingPage(
        files=task_parts.file_links(role, test_set),
        why_no_submitting=why_no_submitting,
        controls=ranking_controls.controls(query, measure, params),
        notices=[*_notices(query, measure, activity, params), *scorers.notices, *_flags(query)],
        working=_working(activity),
        troubles=_troubles(activity),
        board=board,
        chooser=chooser,
        exports=ranking_controls.export_links("ranking-export", slugs, params),
        entered=entered,
        is_filtered_by_track=bool(query.filter.track),
        changelog=_changelog(query, params),
        live=activity.busy or bool(scorers.under_way),
        refresh_seconds=_SECONDS_WITH_WORKERS if activity.busy else _SECONDS_WITH_SCORERS,
    )


@reuse.shared
def _why_no_submitting(role: PhaseRole, test_set: TestSet) -> str:
    return submit_offers.why_not(role, test_set, timezone.now())


def _board(
    query: RankingQuery,
    measure: Measure,
    results: list[Result],
    is_scoring: bool,
    params: QueryDict,
    answers: tuple[AnswerColumn, ...],
) -> ShownBoard | None:
    if not results or not results[0].systems:
        return None
    [result] = results
    other_measures = [other for other in query.version.measures if other != measure]
    content = TableContent(
        result=result,
        others=query.results(*other_measures, pairs=False) if other_measures else [],
        not_scored=query.not_scored(result),
        link_query=query.query_string(measure),
        is_scoring=is_scoring,
        answers=answers,
    )
    warnings = caveats.trying_often(query.role.phase.board, result)
    warnings += caveats.about_a_tie_break(measure, other_measures)
    return boards.present(content, picking.present(result, params), warnings)


def _why_unranked(results: list[Result], *, is_due: bool) -> str:
    """Return what is said of each entry while the measure ranks none."""
    if not results:  # The task hides its scores, so the entry may well have one.
        return ""
    return "not ranked yet" if is_due else results[0].numbers.without_score


def _notices(
    query: RankingQuery, measure: Measure, activity: Activity, params: QueryDict
) -> list[Notice]:
    """Say in which ways this is not the current, official and complete ranking."""
    shown, latest = query.version, query.test_set.version
    notices = scope_notices.of_query(query, params)
    if not latest.ready:
        state = "waits for the organizers, as some entries could not be scored against it"
        if activity.busy or awaited_scores.hold_up(latest, query.submissions):
            state = "is being scored"
        meanwhile = f"Until that is done, this page shows version {shown.number}."
        notices.append(Notice(f"Version {latest.number} {state}. {meanwhile}"))
    if not kinds.ranked(shown):
        text = (
            "The references are not in yet. Entries are accepted now and scored when they arrive."
        )
        notices.append(Notice(text))
    elif not kind_of(measure).can_rank(shown):
        notices.append(Notice(without_references.what_is_idle(shown)))
    return notices


def _flags(query: RankingQuery) -> list[Notice]:
    """Tell organizers of their own flagged baselines, such as a reference that tops the board."""
    if not query.role.organizes:
        return []
    notices = []
    for entry, flag in screening.flags(query.test_set).items():
        if entry.team.of_organizers and str(entry.pk) in query.entered:
            text = f"“{entry}” is flagged, which only organizers see. {flag}"
            notices.append(Notice(text, "warning", Link("See the entry", entry.get_absolute_url())))
    return notices[:_MOST_FLAGS]


def _working(activity: Activity) -> str:
    if waiting := activity.waiting:
        return f"Scoring {waiting} submission{pluralize(waiting)}"
    return "Updating the ranking" if activity.busy else ""


@reuse.shared
def _troubles(activity: Activity) -> list[Notice]:
    notices = []
    if reason := activity.why_stalled:
        notices.append(Notice(reason, "warning"))
    if activity.rank_job and activity.rank_job.failed:
        text = (
            "The ranking could not be updated, so it may be out of date. "
            "The organizers can see why and try again."
        )
        notices.append(Notice(text, "error"))
    return notices


def _changelog(query: RankingQuery, params: QueryDict) -> Changelog | None:
    history = query.test_set.history
    versions = len(history) if len(history) > 1 else 0
    events: Page[Event] = long_lists.named_page(
        reuse.shared(audit.shown_with)(query.test_set), "changes", params, _CHANGES_A_PAGE
    )
    return Changelog(versions, events) if versions or events else None
