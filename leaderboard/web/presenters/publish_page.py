"""The preview that organizers see before they publish: what is in, and what is left out and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.evaluation import screening
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Part, Publication, Submission, Task
from leaderboard.organizing.findings import contents
from leaderboard.organizing.findings.preview import FindingsPreview, TestSetPreview
from leaderboard.rules import entries, schedule
from leaderboard.web.presenters import wording
from leaderboard.web.presenters.elements import Notice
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


@dataclass(frozen=True)
class PublishPage:
    notices: list[Notice]
    part: str  # in words
    sections: list[PreviewSection]
    can_publish: bool
    already_published: Publication | None
    digest: str
    live: bool


def present(preview: FindingsPreview) -> PublishPage:
    obstacles = preview.obstacles
    published = None if obstacles else preview.already_published()
    is_unchanged = published is not None and published.results is not None
    waiting = [one.activity for one in preview.test_sets if one.obstacle and one.activity.busy]
    stalls = dict.fromkeys(filter(None, (activity.why_stalled for activity in waiting)))
    sections = [_test_set_section(one) for one in preview.test_sets]
    if len(preview.test_sets) > 1:
        sections.append(_overall_section(preview))
    return PublishPage(
        notices=[
            _whether_open(preview.task),
            *(Notice(obstacle, "error") for obstacle in obstacles),
            *(Notice(stall, "warning") for stall in stalls),
        ],
        part=Part(preview.plan.part).label.lower(),
        sections=sections,
        can_publish=not obstacles and not is_unchanged,
        already_published=published if is_unchanged else None,
        digest=preview.digest,
        live=bool(waiting),
    )


def _whether_open(task: Task) -> Notice:
    if schedule.has_ended(task):
        return Notice("Submissions have ended for every team.")
    end = schedule.last_deadline(task) if task.deadline else task.results_at
    if end is None:
        state = "The task is still open, and has no deadline."
    elif schedule.phase(task) == "closed":
        state = f"The task is still open for an extension, until {schedule.written(end, task)}."
    else:
        state = f"The task is still open, until {schedule.written(end, task)}."
    return Notice(f"{state} Entries that come later will not be in these findings.", "warning")


def _test_set_section(preview: TestSetPreview) -> PreviewSection:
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
    summary = (
        f"Version {preview.planned.version_number}, {counted(preview.scored_part.size, 'segment')}"
        f", ranked by {', '.join([f'{official} (official)', *others])}."
    )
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


def _overall_section(preview: FindingsPreview) -> PreviewSection:
    if len(preview.entered) < 2:
        summary = "There is no overall ranking, because it needs two test sets with entries."
        return PreviewSection("Overall", summary, [], [], [])
    included, left_out = [], []
    for contender, name in contents.contenders(preview.plan.test_sets).items():
        if missed := _test_sets_without(contender, preview.entered):
            left_out.append(PreviewLine(name, remark=f"No entry for {listed(missed)}."))
        else:
            included.append(PreviewLine(name))
    if not included:
        summary = "There is no overall ranking, because nobody entered all of the test sets."
        return PreviewSection("Overall", summary, [], left_out, [])
    titles = [one.test_set.title for one in preview.entered]
    summary = f"The mean score over {listed(titles)}."
    if any(one.obstacle for one in preview.entered):
        return PreviewSection("Overall", summary, included, left_out, [])
    if not preview.overall:
        summary, included = "There is no overall ranking.", []
    return PreviewSection("Overall", summary, included, left_out, _gaps_overall(preview))


def _test_sets_without(contender: str, test_sets: Sequence[TestSetPreview]) -> list[str]:
    return [
        one.test_set.title
        for one in test_sets
        if all(system.contender != contender for system in one.planned.systems)
    ]


def _gaps_overall(preview: FindingsPreview) -> list[str]:
    """Name the metrics without an overall ranking, and those who lack the scores for one."""
    in_all = {
        contender: name
        for contender, name in contents.contenders(preview.plan.test_sets).items()
        if not _test_sets_without(contender, preview.entered)
    }
    gaps = []
    for field in preview.overall:
        if lacking := [name for contender, name in in_all.items() if contender not in field.names]:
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
