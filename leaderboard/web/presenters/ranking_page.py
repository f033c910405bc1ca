"""A test set's own page, which shows its ranking."""

from dataclasses import dataclass

from django.http import QueryDict
from django.template.defaultfilters import pluralize

from leaderboard.models import Event
from leaderboard.results.activity import Activity
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import audit
from leaderboard.web.presenters import ranking_controls, ranking_table, task_parts
from leaderboard.web.presenters.bylines import Byline, byline
from leaderboard.web.presenters.elements import Link, Notice, with_params
from leaderboard.web.presenters.ranking_controls import Controls

_MOST_CHANGES = 20


@dataclass(frozen=True)
class UnrankedEntry:
    name: str
    byline: Byline


@dataclass(frozen=True)
class Changelog:
    """What the organizers have changed since the opening."""

    versions: int  # how many there are, or 0 if the test set was never corrected
    events: list[Event]


@dataclass(frozen=True)
class RankingPage:
    files: list[Link]
    controls: Controls
    notices: list[Notice]
    working: str  # what the workers are doing
    troubles: list[Notice]  # of the workers
    board: str  # markup, or nothing while no system is ranked
    exports: list[Link]
    entered: list[UnrankedEntry]  # shown in the place of a board
    changelog: Changelog | None
    live: bool


def present(query: RankingQuery, activity: Activity, params: QueryDict) -> RankingPage:
    measure = query.measure(params.get("metric", ""))
    role, test_set = query.role, query.test_set
    results = query.results(measure)
    board, entered = "", []
    if results and results[0].ranking.systems:
        board = ranking_table.html(results[0], query.query_string(measure))
    else:
        entered = [UnrankedEntry(label.name, byline(label)) for label in query.entered.values()]
    slugs = [role.task.slug, test_set.slug]
    return RankingPage(
        files=task_parts.file_links(role, test_set),
        controls=ranking_controls.controls(query, measure, params),
        notices=_notices(query, activity, params),
        working=_working(activity),
        troubles=_troubles(activity),
        board=board,
        exports=ranking_controls.export_links("ranking-export", slugs, params),
        entered=entered,
        changelog=_changelog(query),
        live=activity.busy,
    )


def _notices(query: RankingQuery, activity: Activity, params: QueryDict) -> list[Notice]:
    """Say in which ways this is not the current, official and complete ranking."""
    shown, latest = query.version, query.test_set.version
    notices = ranking_controls.secrecy(query.role, query.part)
    if shown != query.test_set.shown_version:
        text = f"This is version {shown.number}, which has been corrected since."
        current = Link("See the current ranking.", with_params(params, version=None, metric=None))
        notices.append(Notice(text, "warning", current))
    if not latest.ready:
        state = "waits for the organizers, as some entries could not be scored against it"
        if activity.busy:
            state = "is being scored"
        meanwhile = f"Until that is done, this page shows version {shown.number}."
        notices.append(Notice(f"Version {latest.number} {state}. {meanwhile}"))
    if not shown.reference_count:
        text = (
            "The references are not in yet. Entries are accepted now and scored when they arrive."
        )
        notices.append(Notice(text))
    if query.filter.derived:
        text = "The consensus is derived from the other outputs, so this view is not official."
        notices.append(Notice(text, "warning"))
    return notices


def _working(activity: Activity) -> str:
    if waiting := activity.waiting:
        return f"Scoring {waiting} submission{pluralize(waiting)}"
    return "Updating the ranking" if activity.busy else ""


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


def _changelog(query: RankingQuery) -> Changelog | None:
    history = query.test_set.history
    versions = len(history) if len(history) > 1 else 0
    events = list(audit.shown_with(query.test_set)[:_MOST_CHANGES])
    return Changelog(versions, events) if versions or events else None
