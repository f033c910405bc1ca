"""What the findings would hold for each test set, and what they leave out and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.evaluation import screening
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Submission
from leaderboard.organizing.findings.preview import TestSetPreview
from leaderboard.rules import entries
from leaderboard.web.presenters import wording
from leaderboard.web.presenters.elements import Link
from scoring.wording import counted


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
    table: str = ""  # markup
    links: Sequence[Link] = ()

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
        warnings=warnings + preview.warnings_about_rounds + _gaps_in_the_scores(preview),
    )


def _test_set_summary(preview: TestSetPreview) -> str:
    if not preview.official:
        return "It is left out of the findings, because it has no entry in the running."
    official, *others = [one.measure for one in preview.coverage]
    ranking = [one.label for one in others if kind_of(one).can_rank(preview.scored_part.version)]
    metrics = ", ".join([f"{official.label} (official)", *ranking])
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
    kind = "only rated" if entry.rated_only else "baseline"
    team = kind if entry.team.of_organizers else entry.team.name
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
        elif entry.is_of_declined_team:
            lines.append(_entry_line(entry, "Its team is declined."))
        elif entry.derived:
            lines.append(_entry_line(entry, "It was made from the other entries."))
        elif entry.rated_only and not preview.official:
            lines.append(_entry_line(entry, "It has no ratings."))
        elif entry.pk in failed:
            lines.append(_entry_line(entry, "It could not be scored."))
    return lines


def _gaps_in_the_scores(preview: TestSetPreview) -> list[str]:
    """Name the systems that a ranking would lack, where no worker is going to score them."""
    gaps = []
    awaited = {gap.measure: gap.in_words for gap in preview.awaited}
    for coverage in preview.coverage:
        kind, label = kind_of(coverage.measure), coverage.measure.label
        if not coverage.unscored:
            continue
        if not kind.can_rank(preview.scored_part.version):
            gaps.append(f"No system is ranked by {label}, because there is no reference.")
        elif reason := awaited.get(coverage.measure):
            gaps.append(f"The ranking by {label} would leave entries out. {reason}")
        elif not kind.has_scoring_job:
            names = ", ".join(system.name for system in coverage.unscored)
            gaps.append(f"The ranking by {label} leaves out those without its scores: {names}.")
    return gaps
