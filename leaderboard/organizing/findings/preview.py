"""What findings would hold if they were published now, and what stands in their way."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.overall import Lineup
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Phase, Publication, Submission, Task, TestSet
from leaderboard.models.plans import PlannedTestSet
from leaderboard.organizing.findings import contents, human_ratings, live_gaps, planning
from leaderboard.organizing.findings.contents import Coverage
from leaderboard.organizing.findings.results import FindingsResults
from leaderboard.results.activity import Activity
from leaderboard.rules import disclosure, entries, splits


@dataclass(frozen=True)
class TestSetPreview:
    """One test set's share. All of it rests on one reading of its version and its entries."""

    test_set: TestSet
    activity: Activity
    official: list[Submission]  # in the order of `planned.systems`
    planned: PlannedTestSet
    scored_part: ScoredPart
    coverage: list[Coverage]

    @classmethod
    def of(cls, test_set: TestSet) -> Self:
        # Jobs are read first, so a job that ends between the reads shows in the statistics.
        activity = Activity.of(test_set)
        scored_part = ScoredPart.of(test_set.version, splits.final_part(test_set.phase))
        official = entries.official(test_set)
        # The plan's revisions are read before the statistics, so it is never the newer of the two.
        planned = planning.plan_test_set(test_set, official)
        coverage = contents.coverage(planned, scored_part)
        if not planned.scored_systems and not any(one.scored for one in coverage):
            # Entries that are only rated, and have no ratings yet, make no ranking.
            official, planned = [], planning.plan_test_set(test_set, [])
            coverage = contents.coverage(planned, scored_part)
        return cls(test_set, activity, official, planned, scored_part, coverage)

    @property
    def obstacle(self) -> str:
        """Return what the official ranking still lacks, or nothing if it is whole."""
        awaited = live_gaps.obstacle(self.scored_part.version, self.awaited)
        return awaited or self._why_unscored() or self._why_empty()

    @property
    def warnings_about_rounds(self) -> list[str]:
        return human_ratings.warnings_before_publishing(self.coverage, self.test_set)

    @cached_property
    def awaited(self) -> list[live_gaps.LiveGap]:
        return live_gaps.find(self.scored_part.version, self.official)

    def _why_unscored(self) -> str:
        test_set, version = self.test_set, self.scored_part.version
        if self.activity.waiting:
            return f"{test_set} is still being scored."
        failed = {job.target for job in self.activity.scoring_jobs if job.failed}
        lacking = contents.lacking(self.coverage, self.scored_part)
        for system in lacking:
            if system.id in failed:
                return (
                    f"Primary entry no. {system.id} of {test_set} could not be scored. "
                    "Try its job again, remove the metric that failed, or disqualify it."
                )
        if version.ready and not lacking:
            return ""
        # The ranking job asks for missing scores, and it is what makes a version ready.
        if self.activity.busy:
            return f"{test_set} is still being scored."
        return f"Version {version.number} of {test_set} is not complete. Try its failed jobs again."

    def _why_empty(self) -> str:
        test_set, official = self.test_set, self.coverage[0]
        if not self.official:
            return ""
        if self.scored_part.size == 0:
            return (
                f"The {self.scored_part.part} part of {test_set} has no scored segment. "
                "Take segments back into scoring, or rank on the whole test set."
            )
        if official.unscored and not official.scored:
            label, remedy = official.measure.label, kind_of(official.measure).remedy
            return f"No primary entry of {test_set} has {label} scores. {remedy} first."
        return ""


class FindingsPreview:
    """One reading of a phase. Made under `locks.lock_whole`, it shows a single moment."""

    def __init__(self, phase: Phase) -> None:
        self.phase = phase
        self.test_sets = [TestSetPreview.of(test_set) for test_set in phase.test_sets.all()]
        self.entered = [preview for preview in self.test_sets if preview.official]
        self.plan = planning.plan_phase(phase, [preview.planned for preview in self.test_sets])

    @property
    def digest(self) -> str:
        """Return a value that changes whenever the findings would hold something else."""
        return fingerprint(asdict(self.plan))

    @property
    def obstacles(self) -> list[str]:
        """Return each reason why the findings cannot be published now."""
        reasons = []
        if not self.phase.official:
            reasons.append("A phase for practice has no findings.")
        if self.phase.task.visibility == Task.Visibility.DRAFT:
            reasons.append("A draft cannot be published.")
        if not disclosure.keeps_no_results_back(self.phase):
            reasons.append(
                "The findings show every score and name, so they must wait for the results date, "
                "or until you reveal the results."
            )
        reasons += filter(None, (preview.obstacle for preview in self.test_sets))
        if not self.entered:
            reasons.append("No test set has an entry yet.")
        return reasons

    @cached_property
    def overall(self) -> list[Lineup]:
        """Return the lineup of each metric that gets an overall table of all tracks."""
        scored_parts = [preview.scored_part for preview in self.entered]
        return contents.overall_lineups(self.plan, scored_parts, track="")

    def already_published(self) -> Publication | None:
        """Return the last findings, if they hold all that these would or are yet to be computed."""
        last = self.phase.publications.first()
        if last is None or last.plan != self.plan:
            return None
        if last.results is None or self._is_all_in(FindingsResults.from_json(last.results)):
            return last
        return None

    def outdated_by_scores(self) -> Publication | None:
        """Return the last findings, if scores have changed since in a version that they rank."""
        last = self.phase.publications.defer("results").first()
        latest = {one.scored_part.version.pk: one.scored_part.version for one in self.test_sets}
        for planned in last.plan.test_sets if last else []:
            version = latest.get(planned.version)
            if version and planning.revisions_of(version, planned.systems) != planned.revisions:
                return last
        return None

    def _is_all_in(self, results: FindingsResults) -> bool:
        """Return whether findings of the same plan lack nothing. Those of early releases can."""
        means = [table.ranking for table in results.overall.tables if table.systems]
        published = [one.rankings for one in results.test_sets] + [means]
        published_sizes = [[len(ranking.systems) for ranking in group] for group in published]
        sizes = [[len(one.scored) for one in preview.coverage] for preview in self.entered]
        sizes.append([len(lineup.ranked) for lineup in self.overall if lineup.ranked])
        return published_sizes == sizes
