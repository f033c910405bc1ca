"""Notices that say in which ways a page's numbers are not those of the plain, current ranking."""

from django.http import QueryDict
from django.utils.html import format_html

from leaderboard.models import Part
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import phase_names
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import wording
from leaderboard.web.presenters.elements import Link, Notice, with_params


def of_query(query: RankingQuery, params: QueryDict) -> list[Notice]:
    """Return the notices on the part, the version and the filter."""
    return [
        *secrecy(query.role, query.part),
        *version(query, params),
        *of_filter(query, params),
        *_later_entries(query, params),
    ]


def _later_entries(query: RankingQuery, params: QueryDict) -> list[Notice]:
    """Say so if the ranking is among entries that came to a standing board."""
    if not query.has_later_entries:
        return []
    text = "Some of these entries came after the results. They are marked, and are not official."
    return [Notice(text, link=Link("See the official ranking.", with_params(params, primary="1")))]


def secrecy(role: PhaseRole, part: Part | None) -> list[Notice]:
    """Say which segments the scores are on, unless they are the whole and open to all."""
    phase = role.phase
    if part is None:
        until = "the organizers reveal the results"
        if phase.results_at:
            until = wording.moment(phase.results_at, role.task)
        subject = phase_names.subject(phase)
        return [Notice(format_html("This {} shows no scores until {}.", subject, until))]
    if part == Part.PUBLIC:
        final = "the whole" if phase.final_on_whole else "the hidden part"
        text = "These scores are on the public part of the test set."
        return [Notice(f"{text} The final ranking uses {final}.")]
    if part != role.default_part:
        return [Notice("Only organizers see these scores until the results date.", "warning")]
    if part == Part.HIDDEN:
        return [Notice("These are the final scores, on the part of the test set that was hidden.")]
    return []


def version(query: RankingQuery, params: QueryDict) -> list[Notice]:
    """Say so if the page shows an earlier version than the current one."""
    if query.version == query.test_set.shown_version:
        return []
    text = f"This is version {query.version.number}, which has been corrected since."
    current = Link("See the current version.", with_params(params, version=None, metric=None))
    return [Notice(text, "warning", current)]


def of_filter(query: RankingQuery, params: QueryDict) -> list[Notice]:
    """Say which entries the ranks and tests are among, unless that is all of them."""
    among = query.filter
    if among.derived:
        text = "The consensus is derived from the other outputs, so this view is not official."
        return [Notice(text, "warning")]
    if empty := _empty_track(query):
        return [Notice(empty, link=Link("See all tracks.", with_params(params, track=None)))]
    if query.part is None or not (among.primary or among.track):
        return []
    everyone = Link("Remove the filter.", with_params(params, primary=None, track=None))
    return [Notice(f"These ranks and tests are among {among.in_words}.", link=everyone)]


def _empty_track(query: RankingQuery) -> str:
    """Say so if the chosen track has no entries. Baselines without a track do not count."""
    track = query.filter.track
    if not track or any(label.track == track for label in query.entered.values()):
        return ""
    kind = "primary entries" if query.filter.primary and query.part else "entries"
    baselines = " Only the baselines are shown." if query.entered else ""
    return f"The track “{track}” has no {kind}.{baselines}"
