"""What the findings' overall tables would hold, and whom they would leave out."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlencode

from django.urls import reverse

from leaderboard.evaluation.rated_only import ranks_rated_entries
from leaderboard.models import Part
from leaderboard.models.plans import FindingsPlan
from leaderboard.organizing.findings import contents
from leaderboard.organizing.findings.preview import FindingsPreview
from leaderboard.results import caveats
from leaderboard.results.overall import OverallQuery
from leaderboard.rules.access import PhaseRole
from leaderboard.rules.entries import Filter
from leaderboard.web.presenters import overall_page, overall_table, phase_parts
from leaderboard.web.presenters.elements import Link
from leaderboard.web.presenters.publish_sections import PreviewLine, PreviewSection
from scoring.wording import listed


def section(role: PhaseRole, preview: FindingsPreview) -> PreviewSection:
    plan = preview.plan
    choices = Link("Choose what counts", phase_parts.url("overall-rules", role.phase))
    plain = PreviewSection("Overall", "", [], [], [], links=[choices])
    if len(plan.counting) < 2:
        reason = "it needs two test sets that count and have entries"
        return replace(plain, summary=f"There is no overall ranking, because {reason}.")
    labels = contents.overall_labels(plan, track="")
    names = {contender: label.full_name for contender, label in labels.items()}
    gaps = _gaps_by_contender(plan)
    lacking = [PreviewLine(names[one], remark=gap) for one, gap in gaps.items()]
    plain = replace(plain, left_out=[] if plan.missing_counts_as_worst else lacking)
    if any(one.obstacle for one in preview.entered):
        summary = "The overall ranking is known once every test set is scored."
        return replace(plain, summary=summary)
    ranked = {contender for lineup in preview.overall for contender in lineup.ranked}
    complete = {one: name for one, name in names.items() if one not in gaps}
    return replace(
        plain,
        summary=_summary(preview),
        included=[
            PreviewLine(name, remark=gaps.get(one, ""))
            for one, name in names.items()
            if one in ranked
        ],
        warnings=_gaps_in_the_scores(preview, complete),
        table=_live_table(role, plan) if preview.overall else "",
        links=[*(_track_link(role, plan, track) for track in plan.tracks), choices],
    )


def _gaps_by_contender(plan: FindingsPlan) -> dict[str, str]:
    """Say which test sets each contender has not entered, if there are any."""
    gaps = {}
    for contender, own in contents.overall_rows(plan, track="").items():
        if missed := [planned.title for planned in plan.counting if planned.slug not in own]:
            gaps[contender] = f"No entry for {listed(missed)}."
    return gaps


def _summary(preview: FindingsPreview) -> str:
    plan = preview.plan
    if not preview.overall:
        return "There is no overall ranking."
    titles = listed([planned.title for planned in plan.counting])
    metrics = ", ".join(lineup.measure.label for lineup in preview.overall)
    sentences = [f"The mean score over {titles}, ranked by {metrics}."]
    sentences += caveats.not_counting(
        [one.title for one in plan.test_sets if not one.counts_overall]
    )
    if plan.missing_counts_as_worst:
        sentences.append("A missing test set counts as the worst score.")
    if not any(lineup.ranked for lineup in preview.overall):
        sentences.append("Nobody entered all of the test sets, so the table has no means.")
    if plan.tracks:
        sentences.append("Each track that has entered two of them also gets a table of its own.")
    return " ".join(sentences)


def _gaps_in_the_scores(preview: FindingsPreview, complete: Mapping[str, str]) -> list[str]:
    """Name the metrics without an overall ranking, and those who lack the scores for one."""
    gaps = []
    labels_of_rows = contents.overall_labels(preview.plan, track="")
    for lineup in preview.overall:
        takes_all = ranks_rated_entries(lineup.measure)
        meant = [one for one in complete if takes_all or not labels_of_rows[one].rated_only]
        if lacking := [complete[one] for one in meant if one not in lineup.ranked]:
            gaps.append(
                f"The ranking by {lineup.measure.label} leaves out those without its scores in "
                f"every test set: {', '.join(lacking)}."
            )
    with_table = {lineup.measure.name for lineup in preview.overall}
    labels = {
        coverage.measure.name: coverage.measure.label
        for one in preview.entered
        for coverage in one.coverage
        if one.planned.counts_overall and coverage.measure.name not in with_table
    }
    if labels:
        gaps.append(
            f"There is no overall ranking by {listed(list(labels.values()), 'or')}. That takes the "
            "same metric in every test set, with everyone's scores on the same segments."
        )
    return gaps


def _live_table(role: PhaseRole, plan: FindingsPlan) -> str:
    """Return the stored table of the findings' part, as a request never resamples."""
    query = OverallQuery(role, Part(plan.part), Filter(primary=True))
    results = query.results(metric="")
    if not results:
        return ""
    return overall_table.board(results[0], overall_page.column_urls(query, results[0])).table


def _track_link(role: PhaseRole, plan: FindingsPlan, track: str) -> Link:
    choices = urlencode({"phase": role.phase.slug, "part": plan.part, "track": track})
    url = f"{reverse('overall', args=[role.task.slug])}?{choices}"
    return Link(f"The table of the track “{track}”", url)
