"""What the findings would hold for each test set and overall, and what they leave out and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from leaderboard.evaluation import screening
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Submission
from leaderboard.organizing.findings import contents
from leaderboard.organizing.findings.preview import FindingsPreview, TestSetPreview
from leaderboard.rules import entries
from leaderboard.web.presenters import wording
from scoring.wording import counted, listed


@dataclass(frozen=True)
class PreviewLine:
    """An entry, a team or a metric, perhaps with a sentence about it."""

    name: str
    team: str = ""
    url: str = ""
    remark: str = ""


@dataclass(frozen=True)
class PreviewSection:
    """What the findings would hold for one test set, or overall."""

    title: str
    summary: str
    included: list[PreviewLine]
    left_out: list[PreviewLine]
    warnings: list[str]

    @property
    def included_heading(self) -> str:
        return f"In the findings: {counted(len(self.included), 'system')}"


def of_test_set(preview: TestSetPreview) -> PreviewSection:
    test_set = preview.test_set
    flags = screening.flags(test_set)
    warnings = [
        f"“{entry}” of {entry.team} is flagged. {flags[entry]}"
        for entry in preview.official
        if entry in flags
    ]
    return PreviewSection(
        title=test_set.title,
        summary=_test_set_summary(preview),
        included=[_entry_line(entry) for entry in preview.official],
        left_out=_entries_left_out(preview),
        warnings=warnings + _gaps_in_the_scores(preview),
    )


def _test_set_summary(preview: TestSetPreview) -> str:
    if not preview.official:
        return "It is left out of the findings, because it has no entry in the running."
    official, *others = [one.measure.label for one in preview.coverage]
    metrics = ", ".join([f"{official} (official)", *others])
    segments = counted(preview.scored_part.size, "segment")
    summary = f"Version {preview.planned.version_number}, {segments}, ranked by {metrics}."
    passed_over = entries.rankable(preview.test_set).filter(derived=False).count()
    passed_over -= len(preview.official)
    if passed_over > 0:
        summary += (
            f" Findings rank primary entries only, which leaves out {wording.entries(passed_over)}."
        )
    return summary


def _entry_line(entry: Submission, remark: str = "") -> PreviewLine:
    team = "baseline" if entry.team.of_organizers else entry.team.name
    return PreviewLine(entry.name, team, entry.get_absolute_url(), remark)


def _entries_left_out(preview: TestSetPreview) -> list[PreviewLine]:
    """Return the entries that are out of the running, in the order of their arrival.

    One that its team withdrew is listed only if that leaves the team with no entry.
    """
    test_set = preview.test_set
    failed = entries.failed(test_set)
    ranked_teams = {entry.team_id for entry in preview.official}
    lines = []
    for entry in test_set.submissions.select_related("team").defer("warnings").reverse():
        if entry.disqualified_for:
            lines.append(_entry_line(entry, f"Disqualified: {entry.disqualified_for}"))
        elif entry.withdrawn:
            if entry.team_id not in ranked_teams and not entry.derived:
                lines.append(_entry_line(entry, "Withdrawn."))
        elif entry.derived:
            lines.append(_entry_line(entry, "It was made from the other entries."))
        elif entry.pk in failed:
            lines.append(_entry_line(entry, "It could not be scored."))
    return lines


def _gaps_in_the_scores(preview: TestSetPreview) -> list[str]:
    """Name the systems that a ranking would lack, where no worker is going to score them."""
    gaps = []
    for coverage in preview.coverage:
        kind, label = kind_of(coverage.measure), coverage.measure.label
        if not coverage.unscored:
            continue
        if not kind.can_rank(preview.scored_part.version):
            gaps.append(f"No system is ranked by {label}, because there is no reference.")
        elif not kind.has_scoring_job:
            names = ", ".join(system.name for system in coverage.unscored)
            gaps.append(f"The ranking by {label} leaves out those without its scores: {names}.")
    return gaps


def overall(preview: FindingsPreview) -> PreviewSection:
    if len(preview.entered) < 2:
        summary = "There is no overall ranking, because it needs two test sets with entries."
        return PreviewSection("Overall", summary, included=[], left_out=[], warnings=[])
    entered_all, left_out = {}, []
    for contender, name in contents.contenders(preview.plan.test_sets).items():
        if missed := _test_sets_without(contender, preview.entered):
            left_out.append(PreviewLine(name, remark=f"No entry for {listed(missed)}."))
        else:
            entered_all[contender] = name
    if not entered_all:
        summary = "There is no overall ranking, because nobody entered all of the test sets."
        return PreviewSection("Overall", summary, included=[], left_out=left_out, warnings=[])
    if any(one.obstacle for one in preview.entered):
        summary = "The overall ranking is known once every test set is scored."
        return PreviewSection("Overall", summary, included=[], left_out=left_out, warnings=[])
    ranked = {contender for field in preview.overall for contender in field.ranked}
    return PreviewSection(
        "Overall",
        _overall_summary(preview),
        included=[PreviewLine(name) for one, name in entered_all.items() if one in ranked],
        left_out=left_out,
        warnings=_gaps_overall(preview, entered_all),
    )


def _overall_summary(preview: FindingsPreview) -> str:
    if not preview.overall:
        return "There is no overall ranking."
    titles = listed([one.test_set.title for one in preview.entered])
    metrics = ", ".join(field.measure.label for field in preview.overall)
    return f"The mean score over {titles}, ranked by {metrics}."


def _test_sets_without(contender: str, test_sets: Sequence[TestSetPreview]) -> list[str]:
    return [
        one.test_set.title
        for one in test_sets
        if all(system.contender != contender for system in one.planned.systems)
    ]


def _gaps_overall(preview: FindingsPreview, entered_all: Mapping[str, str]) -> list[str]:
    """Name the metrics without an overall ranking, and those who lack the scores for one."""
    gaps = []
    for field in preview.overall:
        lacking = [name for one, name in entered_all.items() if one not in field.ranked]
        if lacking:
            gaps.append(
                f"The ranking by {field.measure.label} leaves out those without its scores in "
                f"every test set: {', '.join(lacking)}."
            )
    labels = {
        coverage.measure.name: coverage.measure.label
        for one in preview.entered
        for coverage in one.coverage
    }
    for field in preview.overall:
        del labels[field.measure.name]
    if labels:
        gaps.append(
            f"There is no overall ranking by {listed(list(labels.values()), 'or')}. That takes the "
            "same metric in every test set, with everyone's scores on the same segments."
        )
    return gaps
