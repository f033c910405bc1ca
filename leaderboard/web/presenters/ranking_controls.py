"""What stands around a ranking: its tabs, its switches and its downloads."""

from dataclasses import dataclass

from django.http import QueryDict
from django.urls import reverse

from leaderboard.models import Measure, Part, Task
from leaderboard.results import agreement
from leaderboard.results.visible import RankingQuery
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import picking
from leaderboard.web.presenters.elements import Link, Switch, with_params


@dataclass(frozen=True)
class Controls:
    tabs: list[Link]
    switches: list[Switch]


def controls(query: RankingQuery, measure: Measure | None, params: QueryDict) -> Controls:
    """Return the controls of a test set's ranking, or with no measure of "Side by side"."""
    role, test_set = query.role, query.test_set
    if query.part is None:
        return Controls([], part_switches(role, None, params))
    tabs = metric_tabs(query, measure, params, path=test_set.get_absolute_url())
    if len(query.version.measures) > 1:
        path = reverse("agreement", args=[role.task.slug, test_set.slug])
        url = path + with_params(params, metric=None)
        text = "Which metric to trust" if agreement.is_offered(query.version) else "Side by side"
        tabs.append(Link(text, url, current=measure is None))
    switches = [_systems_switch(query, params)]
    if role.task.tracks:
        switches.append(track_switch(role.task, query.filter.track, params))
    return Controls(tabs, switches + part_switches(role, query.part, params))


def metric_tabs(
    query: RankingQuery, chosen: Measure | None, params: QueryDict, path: str = ""
) -> list[Link]:
    """Return a tab for each metric. They lead to `path`, or else stay on the same page."""
    measures = query.version.measures
    official = measures[0] if len(measures) > 1 else None
    return [
        Link(
            measure.label,
            # An n-gram is in one metric's tokens, so it would not be found under another.
            path + with_params(params, metric=measure.name, page=None, ngram=None),
            current=measure == chosen,
            note="official" if measure == official else "",
        )
        for measure in measures
    ]


def _systems_switch(query: RankingQuery, params: QueryDict) -> Switch:
    among = query.filter
    only_primary = among.primary and not among.derived
    links = [
        Link("All entries", with_params(params, primary=None, derived=None), not among.primary),
        Link("Primary", with_params(params, primary="1", derived=None), only_primary),
    ]
    if query.offers_derived:
        url = with_params(params, derived="1", primary=None, track=None)
        links.append(Link("With the consensus", url, among.derived))
    return Switch("Systems", links)


def track_switch(task: Task, chosen: str, params: QueryDict) -> Switch:
    links = [Link("All tracks", with_params(params, track=None), not chosen)]
    for track in task.tracks:
        links.append(Link(track, with_params(params, track=track, derived=None), track == chosen))
    return Switch("Track", links)


def part_switches(role: PhaseRole, chosen: Part | None, params: QueryDict) -> list[Switch]:
    """Return the switch between the parts of the test set, if the visitor has a choice."""
    links = []
    if role.default_part is None:
        links.append(Link("As the public sees it", with_params(params, part=None), chosen is None))
    for part in role.parts:
        links.append(Link(part.label, with_params(params, part=part.value), part == chosen))
    return [Switch("Segments", links)] if len(links) > 1 else []


def export_links(route: str, slugs: list[str], params: QueryDict, **added: str) -> list[Link]:
    """Return the downloads of the ranking, each with the page's parameters and those `added`.

    The route takes the slugs, and then a suffix.
    """

    def link(text: str, suffix: str, **changes: str) -> Link:
        query_string = with_params(params, **{picking.PARAMETER: None}, **added, **changes)
        return Link(text, reverse(route, args=[*slugs, suffix]) + query_string)

    return [
        link("CSV", "csv"),
        link("Pairs as CSV", "csv", pairs="1"),
        link("JSON", "json"),
        link("LaTeX", "tex"),
        link("Markdown", "md"),
        link("Figure (SVG)", "svg"),
    ]
