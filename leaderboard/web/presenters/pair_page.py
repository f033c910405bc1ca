"""The page of two systems: the verdict, where they differ, and their outputs side by side."""

from dataclasses import dataclass

from django.http import Http404, QueryDict
from django.urls import reverse

from leaderboard.results.visible import RankingQuery
from leaderboard.web.presenters import compared_text, comparisons, ranking_controls, wording
from leaderboard.web.presenters.axis import Axis
from leaderboard.web.presenters.duels import Duel, duels_of
from leaderboard.web.presenters.elements import Link, Notice
from scoring.comparison import verdict
from scoring.comparison.markup import MANY_SLICES, Markup
from scoring.errors import InputError
from scoring.inference import RankedSystem, Ranking
from scoring.plots import Figure


@dataclass(frozen=True)
class Breakdown:
    """The two systems' scores by domain, or by length."""

    kind: str
    figure: Figure
    table: str  # markup


@dataclass(frozen=True)
class PairPage:
    a: RankedSystem
    b: RankedSystem
    systems: list[tuple[RankedSystem, str]]  # each of the two, with the address of its page
    ranking: Ranking
    decimals: int
    verdict: str
    duel: Duel  # from the side of `a`
    wins_and_ties: str
    tabs: list[Link]
    notices: list[Notice]
    histogram: Figure | None
    breakdowns: list[Breakdown]
    text: compared_text.ComparedText | None
    why_no_text: str

    note_on_breakdowns = MANY_SLICES

    @property
    def lacks_package(self) -> bool:
        """Return whether details are missing although the two have segments to compare on."""
        return self.histogram is None and self.duel.segments != 0

    @property
    def figures(self) -> dict[str, Figure | None]:
        by_kind = {breakdown.kind: breakdown.figure for breakdown in self.breakdowns}
        return {"differences": self.histogram, **by_kind}


def present(query: RankingQuery, a_id: int, b_id: int, params: QueryDict) -> PairPage:
    """Return the page. Unless these are two systems of the ranking, it is not found."""
    role, measure = query.role, query.measure(params.get("metric", ""))
    result = query.results(measure)[0]
    a, b = result.system(a_id), result.system(b_id)
    if a is None or b is None or a_id == b_id:
        raise Http404
    duel = duels_of(result, a)[b.id]
    decimals = Axis.of(result.ranking).decimals
    why_no_text, smallest_slice = role.why_no_data, role.smallest_slice
    histogram, breakdowns, text = None, [], None
    try:
        comparison = comparisons.compare(query, measure, a, b)
    except InputError:
        pass  # The metric is a plug-in that only the workers have, so the page has no details.
    else:
        markup = Markup(comparison, decimals=decimals, fewest=smallest_slice or 0)
        histogram = markup.histogram()
        if smallest_slice is not None:
            breakdowns = _breakdowns(markup)
        if not why_no_text:
            text = compared_text.present(markup, params)
    link_query = query.query_string(measure)
    return PairPage(
        a=a,
        b=b,
        systems=[(system, _path(query, system) + link_query) for system in (a, b)],
        ranking=result.ranking,
        decimals=decimals,
        verdict=verdict(result.pair(a_id, b_id), measure.label, decimals),
        duel=duel,
        wins_and_ties=_wins_and_ties(duel),
        tabs=ranking_controls.metric_tabs(query, measure, params),
        notices=ranking_controls.secrecy(role, query.part),
        histogram=histogram,
        breakdowns=breakdowns,
        text=text,
        why_no_text=why_no_text,
    )


def _path(query: RankingQuery, system: RankedSystem) -> str:
    return reverse("system", args=[query.role.task.slug, query.test_set.slug, system.id])


def _wins_and_ties(duel: Duel) -> str:
    wins = f"wins {wording.percent(duel.wins)} of the resamples"
    return f"{wins} and ties {wording.percent(duel.ties)}" if duel.ties else wins


def _breakdowns(markup: Markup) -> list[Breakdown]:
    breakdowns = []
    for kind in ("domain", "length"):
        if found := markup.slices(kind):
            figure, table = found
            breakdowns.append(Breakdown(kind, figure, table))
    return breakdowns
