"""The page of two systems: the verdict, where they differ, and their outputs side by side."""

from dataclasses import dataclass, field

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, QueryDict
from django.urls import reverse

from leaderboard.evaluation import versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.kinds.autorank import parts_in
from leaderboard.models import Measure
from leaderboard.results.labelled import Result
from leaderboard.results.visible import RankingQuery
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import (
    boards,
    compared_text,
    comparisons,
    ranking_controls,
    scope_notices,
    wording,
)
from leaderboard.web.presenters.comparisons import AwaitedComparison
from leaderboard.web.presenters.duels import Duel, duels_of
from leaderboard.web.presenters.elements import JobStatus, Link, Notice
from leaderboard.web.presenters.pair_errors import ErrorSummary, PairErrors
from scoring.comparison import verdict
from scoring.comparison.compared import ComparedPair
from scoring.comparison.markup import MANY_SLICES, Markup
from scoring.errors import InputError
from scoring.inference import RankedSystem, Ranking
from scoring.plots import Figure
from scoring.wording import listed

_DOING = "Working out where the two differ"
_NO_PACKAGE = "The details need this metric's package on the web server, which does not have it."


@dataclass(frozen=True)
class Breakdown:
    """The two systems' scores by domain, or by length."""

    kind: str
    figure: Figure
    table: str  # markup


@dataclass(frozen=True)
class PairDetails:
    """What the ranking does not tell. While a worker has yet to make it, there is a `status`."""

    histogram: Figure | None = None
    breakdowns: list[Breakdown] = field(default_factory=list)
    errors: ErrorSummary | None = None
    text: compared_text.ComparedText | None = None
    status: JobStatus | None = None
    why_missing: str = ""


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
    warnings: list[str]
    is_resegmented: bool
    details: PairDetails
    why_no_text: str
    has_references: bool
    without_text: list[str]  # the names of those that are only rated, and have none
    uncut: list[str]  # the names of those whose text has yet to be resegmented

    template = "analysis/pair.html"
    note_on_breakdowns = MANY_SLICES

    @property
    def live(self) -> bool:
        return self.details.status is not None and not self.details.status.failed

    @property
    def figures(self) -> dict[str, Figure | None]:
        by_kind = {breakdown.kind: breakdown.figure for breakdown in self.details.breakdowns}
        return {"differences": self.details.histogram, **by_kind}


@dataclass(frozen=True)
class UnscoredPairPage:
    """The page of two entries of which the metric has not scored one, or either."""

    a_name: str
    b_name: str
    verdict: str
    tabs: list[Link]
    notices: list[Notice]
    figures: dict[str, Figure | None] = field(default_factory=dict)

    template = "analysis/pair_not_scored.html"
    live = False


def present(
    query: RankingQuery, a_id: int, b_id: int, params: QueryDict
) -> PairPage | UnscoredPairPage:
    """Return the page. Unless these are two entries that pass the filter, it is not found."""
    if a_id == b_id:
        raise Http404
    role, measure = query.role, query.measure(params.get("metric", ""))
    result = query.results(measure)[0]
    a, b = result.system(a_id), result.system(b_id)
    if a is None or b is None:
        return _not_scored(query, measure, result, [str(a_id), str(b_id)], params)
    duel = duels_of(result, a)[b.id]
    decimals = result.ranking.decimals
    why_no_text = role.why_no_data
    without_text = [one.name for one in (a, b) if not query.submission(one.id).has_output]
    may_show = [] if why_no_text or without_text else [a, b]
    uncut = [
        one.name for one in may_show if not versions.can_give_output(query.version, int(one.id))
    ]
    with_text = bool(may_show) and not uncut
    try:
        comparison = comparisons.compare(query, measure, a, b, with_text=with_text)
        errors = PairErrors.find(query, measure, a, b)
        details = _details(role, comparison, errors, decimals, params, with_text=with_text)
    except InputError as error:
        reason = str(error) if _has_package(query, measure) else _NO_PACKAGE
        details = PairDetails(why_missing=reason)
    except ObjectDoesNotExist:  # What it rests on has just gone, and the next request starts anew.
        details = PairDetails(status=JobStatus(role, None, _DOING))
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
        notices=scope_notices.of_query(query, params),
        warnings=boards.warnings_about(result.ranking),
        is_resegmented=bool(query.version.resegment),
        details=details,
        why_no_text=why_no_text,
        has_references=query.version.reference_count > 0,
        without_text=without_text,
        uncut=uncut,
    )


def _details(
    role: PhaseRole,
    comparison: ComparedPair | AwaitedComparison,
    errors: PairErrors | None,
    decimals: int,
    params: QueryDict,
    *,
    with_text: bool,
) -> PairDetails:
    if isinstance(comparison, AwaitedComparison):
        return PairDetails(status=JobStatus(role, comparison.job, _DOING))
    smallest_slice = role.smallest_slice
    markup = Markup(comparison, decimals=decimals, fewest=smallest_slice or 0)
    return PairDetails(
        histogram=markup.histogram(),
        breakdowns=[] if smallest_slice is None else _breakdowns(markup),
        errors=errors.summary() if errors else None,
        text=compared_text.present(markup, params, errors) if with_text else None,
    )


def _has_package(query: RankingQuery, measure: Measure) -> bool:
    """Return False if the metric, or one that it combines, is a plug-in that only workers have."""
    try:
        for one in [measure, *parts_in(query.version.measures, measure)]:
            kind_of(one).metric(query.version.options)
    except InputError:
        return False
    return True


def _not_scored(
    query: RankingQuery, measure: Measure, result: Result, ids: list[str], params: QueryDict
) -> UnscoredPairPage:
    if not all(one in result.labels or one in query.entered for one in ids):
        raise Http404
    a_name, b_name = (query.labels[one].full_name for one in ids)
    missing = [query.labels[one].full_name for one in ids if one not in result.labels]
    subject = f"{listed(missing)} {'is' if len(missing) == 1 else 'are'}"
    lacking = f"{subject} {result.ranking.not_scored_by_it}"
    return UnscoredPairPage(
        a_name=a_name,
        b_name=b_name,
        verdict=f"{lacking}, so the two cannot be compared by it.",
        tabs=ranking_controls.metric_tabs(query, measure, params),
        notices=scope_notices.of_query(query, params),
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
