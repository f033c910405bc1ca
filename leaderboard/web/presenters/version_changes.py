"""The page of a test set's versions, which shows how a correction moved the ranking."""

from dataclasses import dataclass, replace
from typing import Literal

from django.http import QueryDict
from django.urls import reverse

from leaderboard.evaluation import awaited_scores
from leaderboard.models import Measure, Version
from leaderboard.results.activity import Activity
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import entries
from leaderboard.web.presenters import ranking_controls, scope_notices
from leaderboard.web.presenters.elements import Link, Notice, with_params
from scoring.inference import RankedSystem
from scoring.wording import decimals


@dataclass(frozen=True)
class VersionLine:
    version: Version
    state: Literal["ready", "scoring", "awaiting", "failed", "replaced"]
    links: list[Link]


@dataclass(frozen=True)
class Move:
    """One system in the version before and in this one."""

    before: RankedSystem
    after: RankedSystem
    places: int  # gained; below 0 if lost

    @property
    def change(self) -> float:
        return float(self.after.score - self.before.score)


@dataclass(frozen=True)
class Movement:
    """How the ranking by one metric moved from one version to the next."""

    before: Version
    after: Version
    tabs: list[Link]
    notices: list[Notice]
    moves: list[Move]
    decimals: int


@dataclass(frozen=True)
class VersionsPage:
    lines: list[VersionLine]
    moved: int  # the active entries that the latest version has scored, or has kept the scores of
    to_move: int
    why_stalled: str
    movement: Movement | None
    live: bool

    @property
    def refresh_seconds(self) -> int:
        """Return how long to wait: longer for a scorer, which may be at work for hours."""
        return 5 if any(line.state == "awaiting" for line in self.lines) else 1


def present(query: RankingQuery, activity: Activity, params: QueryDict) -> VersionsPage:
    measure = query.measure(params.get("metric", ""))
    test_set = query.test_set
    to_move = entries.active(test_set).count()
    lines = [_line(version, query, activity, params) for version in test_set.history]
    return VersionsPage(
        lines=lines,
        moved=max(to_move - activity.waiting, 0),
        to_move=to_move,
        why_stalled=activity.why_stalled,
        movement=_movement(query, measure, params),
        live=any(line.state in ("scoring", "awaiting") for line in lines),
    )


def _line(
    version: Version, query: RankingQuery, activity: Activity, params: QueryDict
) -> VersionLine:
    test_set = query.test_set
    mending = _mending_links(version, query) if query.role.organizes else []
    if not version.ready:
        if version != test_set.version:
            return VersionLine(version, "replaced", mending)
        if activity.busy:
            return VersionLine(version, "scoring", mending)
        awaits_scorer = awaited_scores.hold_up(version, query.submissions)
        return VersionLine(version, "awaiting" if awaits_scorer else "failed", mending)
    links = [Link("Ranking", f"{test_set.get_absolute_url()}?version={version.number}")]
    is_first = version == test_set.history[0]
    if not is_first and version != query.version:
        url = with_params(params, version=str(version.number), metric=None)
        links.append(Link("What moved", url))
    return VersionLine(version, "ready", [*links, *mending])


def _mending_links(version: Version, query: RankingQuery) -> list[Link]:
    slugs = [query.role.task.slug, query.test_set.slug]
    links = []
    if version != query.test_set.version:
        url = f"{reverse('corrections', args=slugs)}?back={version.number}#back"
        links.append(Link(f"Go back to version {version.number}", url))
    if version.number > 1:
        url = reverse("version-reason", args=[*slugs, version.number])
        links.append(Link("Change the reason" if version.reason else "Give a reason", url))
    return links


def _movement(query: RankingQuery, measure: Measure, params: QueryDict) -> Movement | None:
    """Compare with the last version before that was scored, if there is one and scores show."""
    after = query.version
    earlier = [one for one in query.test_set.history if one.ready and one.number < after.number]
    if not earlier or query.part is None:
        return None
    before = earlier[-1]
    then = _systems(replace(query, version=before), measure.name)
    now = _systems(query, measure.name)
    tabs = ranking_controls.metric_tabs(query, measure, params)
    notices = [
        *scope_notices.secrecy(query.role, query.part),
        *scope_notices.of_filter(query, params),
    ]
    places = decimals(system.score for system in now)
    return Movement(before, after, tabs, notices, _moves(then, now), places)


def _systems(query: RankingQuery, metric: str) -> list[RankedSystem]:
    """Return the systems, best first, or none if the version does not have the metric."""
    for measure in query.version.measures:
        if measure.name == metric:
            return query.results(measure, pairs=False)[0].systems
    return []


def _moves(then: list[RankedSystem], now: list[RankedSystem]) -> list[Move]:
    """Return a move for each system that both rankings have. Places count among those alone."""
    system_then = {system.id: system for system in then}
    ids_now = {system.id for system in now}
    order_then = [system.id for system in then if system.id in ids_now]
    place_then = {system_id: place for place, system_id in enumerate(order_then)}
    in_both = [system for system in now if system.id in system_then]
    return [
        Move(before=system_then[system.id], after=system, places=place_then[system.id] - place)
        for place, system in enumerate(in_both)
    ]
