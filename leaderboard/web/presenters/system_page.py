"""The page of one system: its scores, whom it beats, and its team's progress."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.http import Http404, QueryDict
from django.urls import reverse

from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Submission
from leaderboard.models.questions import answer_in_words
from leaderboard.participating import entry_texts
from leaderboard.results.labelled import Result
from leaderboard.results.labels import Label
from leaderboard.results.public_answers import PublicAnswers
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import ranking_controls, scope_notices
from leaderboard.web.presenters.bylines import Byline, byline
from leaderboard.web.presenters.duels import Duel, duels_of
from leaderboard.web.presenters.elements import Link, Notice
from scoring import plots
from scoring.errors import InputError
from scoring.inference import RankedSystem, Ranking

_DETAIL_NAMES = {f"precision_{n}": f"{n}-gram precision" for n in range(1, 5)} | {"f1": "F1"}
_DETAILS_THAT_TELL_OF_THE_REFERENCE = ("output_length", "reference_length", "edits")
_HEADINGS = {"worse": "Loses to", "tied": "Ties with", "better": "Beats"}
_UNTESTED_HEADING = "Shares no segment with"  # This shows only where it applies.
_MOST_ENTRIES_DRAWN = 40


@dataclass(frozen=True)
class MetricLine:
    """One system under one metric."""

    ranking: Ranking
    place: RankedSystem | None  # None if the metric has not scored it
    details: dict[str, str]  # the parts of the score, by their names


@dataclass(frozen=True)
class Opponent:
    duel: Duel
    url: str  # of the pair's page
    note: str


@dataclass(frozen=True)
class SystemPage:
    label: Label
    byline: Byline
    links: list[Link]
    answers: list[tuple[str, str]]  # the public ones, each after its question
    notices: list[Notice]
    lines: list[MetricLine]
    reading: str
    warnings: list[str]
    tabs: list[Link]
    ranking: Ranking  # by the metric of the chosen tab
    opponents: dict[str, list[Opponent]]  # under a heading for each verdict; empty if not scored
    progress: plots.Figure | None


def present(query: RankingQuery, entry: Submission, params: QueryDict) -> SystemPage:
    """Return the page. An entry that the filter leaves out has none, and is not found."""
    role = query.role
    sees_data = role.sees_data
    if entry.derived and sees_data:
        query = replace(query, filter=entries.WITH_DERIVED)
    meant = [one for one in query.version.measures if kind_of(one).is_for(entry)]
    measure = query.measure(params.get("metric") or (meant[0].name if meant else ""))
    results = dict(zip(query.version.measures, query.results(pairs=False), strict=True))
    [results[measure]] = query.results(measure)
    lines = _lines(query, {one: results[one] for one in meant}, entry, sees_data)
    if not any(line.place for line in lines) and str(entry.pk) not in query.entered:
        raise Http404
    label = query.labels[str(entry.pk)]
    return SystemPage(
        label=label,
        byline=byline(label, _kind(label, results.values(), entry)),
        links=_links(role, entry, sees_data),
        answers=_answers(query, entry),
        notices=scope_notices.of_query(query, params),
        lines=lines,
        reading=entry.reading if role.sees_warnings(entry.team) else "",
        warnings=entry.warnings if role.sees_warnings(entry.team) else [],
        tabs=ranking_controls.metric_tabs(query, measure, params),
        ranking=results[measure].ranking,
        opponents=_opponents(query, measure, results[measure], entry),
        progress=_progress(query, measure, entry),
    )


def _answers(query: RankingQuery, entry: Submission) -> list[tuple[str, str]]:
    public = PublicAnswers.of(query)
    given = public.by_entry.get(str(entry.pk), {})
    answered = [question for question in public.questions if question.key in given]
    return [(question.text, answer_in_words(given[question.key])) for question in answered]


def _kind(label: Label, results: Iterable[Result], entry: Submission) -> str:
    if label.baseline:
        return "entered by the organizers"
    return "" if all(result.is_primary(str(entry.pk)) for result in results) else "contrastive"


def _links(role: PhaseRole, entry: Submission, sees_data: bool) -> list[Link]:
    arguments = [role.task.slug, entry.test_set.slug, entry.pk]
    links = []
    if sees_data and entry.has_output:
        links.append(Link("Output", reverse("submission-output", args=arguments)))
        if entry_texts.version_with_cut(entry):
            links.append(Link("Output as cut", reverse("submission-cut", args=arguments)))
    if role.organizes or role.owns(entry.team):
        links.append(Link("The submission", reverse("submission", args=arguments)))
    return links


def _lines(
    query: RankingQuery, results: dict[Measure, Result], entry: Submission, sees_data: bool
) -> list[MetricLine]:
    scored_part = ScoredPart.of(query.version, str(query.part))
    lines = []
    for measure, result in results.items():
        place, details = result.system(entry.pk), {}
        if place:
            details = {
                _DETAIL_NAMES.get(key, key.replace("_", " ")): _written(key, value)
                for key, value in _details(scored_part, measure, entry).items()
                if sees_data or key not in _DETAILS_THAT_TELL_OF_THE_REFERENCE
            }
        lines.append(MetricLine(result.ranking, place, details))
    return lines


def _details(scored_part: ScoredPart, measure: Measure, entry: Submission) -> dict[str, float]:
    kind = kind_of(measure)
    if measure.parts:  # Each of those has a line of its own.
        return {}
    statistics = kind.statistics(scored_part, [entry.pk])
    if entry.pk not in statistics:  # Its scores were removed, and the ranking has yet to follow.
        return {}
    try:
        return kind.metric(scored_part.version.options).details(statistics[entry.pk].sum(axis=0))
    except InputError:  # The metric is a plug-in that only the workers have.
        return {}


def _written(key: str, value: float) -> str:
    # The mean length of several references may have a fraction.
    if isinstance(value, int) or (key == "reference_length" and value.is_integer()):
        return f"{value:,.0f}"
    return f"{value:.3f}" if key == "brevity_penalty" else f"{value:,.2f}"


def _opponents(
    query: RankingQuery, measure: Measure, result: Result, entry: Submission
) -> dict[str, list[Opponent]]:
    system = result.system(entry.pk)
    if system is None:
        return {}
    opponents: dict[str, list[Opponent]] = {heading: [] for heading in _HEADINGS.values()}
    slugs, link_query = [query.role.task.slug, query.test_set.slug], query.query_string(measure)
    for duel in duels_of(result, system).values():
        url = reverse("pair", args=[*slugs, system.id, duel.other.id]) + link_query
        heading = _HEADINGS.get(duel.verdict, _UNTESTED_HEADING)
        opponents.setdefault(heading, []).append(Opponent(duel, url, _shared_segments(duel)))
    return opponents


def _shared_segments(duel: Duel) -> str:
    if duel.segments is None:
        return ""
    shared = f"{duel.segments:,} shared"
    return f"{shared}, against the means" if duel.disagrees else shared


def _progress(query: RankingQuery, measure: Measure, entry: Submission) -> plots.Figure | None:
    """Draw the team's entries in the order of their arrival, unless that links anonymous ones."""
    team = entry.team
    if team.of_organizers or not query.role.sees_name(team):
        return None
    everyone = query.among_all_entries().results(measure, pairs=False)[0]
    rows = []
    for submission in team.submissions.filter(test_set=query.test_set).reverse():
        if place := everyone.system(submission.pk):
            received = submission.received_at.astimezone(query.role.task.zone)
            rows.append((f"{received:%d %b %H:%M} {submission}", place.score, *place.ci))
    rows = rows[-_MOST_ENTRIES_DRAWN:]
    if len(rows) < 2:
        return None
    label = everyone.ranking.label
    title = f"{label} of each entry, earliest first"
    caption = f"The latest {len(rows)} entries of {team}, with 95% intervals."
    return plots.Figure(
        title, caption, plots.intervals(title, rows, label, everyone.ranking.decimals)
    )
