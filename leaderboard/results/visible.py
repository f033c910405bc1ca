"""Which stored rankings one visitor may see: the right part, under the right names."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from leaderboard.config import reuse
from leaderboard.evaluation import stored_pairs
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Measure, Part, Submission, Task, TestSet, TestSetRanking, Version
from leaderboard.results import labels
from leaderboard.results.labelled import Result
from leaderboard.results.labels import Label
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole, Role
from scoring.inference import RankedSystem


@dataclass(frozen=True)
class RankingQuery:
    """Which of a test set's rankings a visitor has asked for, and may see."""

    role: PhaseRole
    test_set: TestSet
    version: Version
    part: Part | None  # None while the phase shows no scores
    filter: entries.Filter

    @classmethod
    def of(
        cls,
        role: Role,
        test_set: TestSet,
        *,
        version: int | None = None,
        part: str = "",
        track: str = "",
        primary: bool = False,
        derived: bool = False,
    ) -> Self:
        """Check what was asked for, and refuse what is not there or not open to the visitor."""
        role = role.in_phase(test_set.phase)
        ready = {one.number: one for one in test_set.history if one.ready}
        if version is not None and version not in ready:
            raise Http404(f"This test set has no ranking for version {version}.")
        require_track(role.task, track)
        shown = test_set.shown_version if version is None else ready[version]
        if derived:
            role.require_data()
        among = entries.WITH_DERIVED if derived else entries.Filter(primary, track)
        return cls(role, test_set, shown, choose_part(role, part), among)

    def among_all_entries(self) -> Self:
        return replace(self, filter=entries.Filter())

    def query_string(self, measure: Measure | None = None) -> str:
        """Return what a link must end in to keep these choices. The defaults need nothing."""
        choices: dict[str, str | int] = {}
        if measure and measure != self.version.measures[0]:
            choices["metric"] = measure.name
        if self.filter.derived:
            choices["derived"] = 1
        elif self.filter.primary:
            choices["primary"] = 1
        if self.filter.track:
            choices["track"] = self.filter.track
        if self.part and self.part != self.role.default_part:
            choices["part"] = self.part
        if self.version != self.test_set.shown_version:
            choices["version"] = self.version.number
        return f"?{urlencode(choices)}" if choices else ""

    @property
    def offers_derived(self) -> bool:
        """Return whether there is a consensus that this visitor may add to the ranking."""
        return self.role.sees_data and entries.active(self.test_set).filter(derived=True).exists()

    @property
    def has_later_entries(self) -> bool:
        """Return whether any of the entries that pass the filter came after the results."""
        if not any(entry.after_results for entry in self.submissions):
            return False  # This is the usual case, and it needs no further query.
        return any(label.after_results for label in self.entered.values())

    @cached_property
    def submissions(self) -> list[Submission]:
        """Return all of the test set's submissions, latest first."""
        return _submissions(self.test_set)

    def submission(self, entry_id: str) -> Submission:
        """Return the submission with this id in a ranking. One that is deleted is not found."""
        for entry in self.submissions:
            if str(entry.pk) == entry_id:
                return entry
        raise Http404("There is no such entry.")

    @cached_property
    def labels(self) -> dict[str, Label]:
        """Return the label of each of the test set's submissions, by its id in a ranking."""
        return labels.of_entries(self.role, self.submissions, _entry_counts(self.test_set.pk))

    @cached_property
    def entered(self) -> dict[str, Label]:
        """Return the labels of the entries that are in the running and pass the filter.

        They are in the order of their arrival, which gives no score away.
        """
        failed = entries.failed(self.test_set)
        rankable = [entry for entry in self.submissions if entry.active and entry.pk not in failed]
        if self.version != self.test_set.shown_version:
            rankable = entries.of_version(self.version, rankable)
        primaries = entries.primaries(self.test_set, rankable)
        # While the scores are hidden, so is each team's choice of its primary.
        among = self.filter if self.part else entries.Filter(track=self.filter.track)
        ids = [str(entry.pk) for entry in reversed(rankable) if among.admits(entry, primaries)]
        return {entry_id: self.labels[entry_id] for entry_id in ids}

    def not_scored(self, result: Result) -> dict[str, Label]:
        """Return the labels of the entries that should have the result's score, but do not."""
        meant = self.meant_for(self.measure(result.ranking.metric))
        running = (entry for entry in meant.values() if entry.active and not entry.derived)
        if not self.filter.derived and all(str(entry.pk) in result.labels for entry in running):
            return {}  # This is the usual case, and it needs no query for the failed entries.
        lacking = meant.keys() - result.labels.keys()
        return {one: label for one, label in self.entered.items() if one in lacking}

    def meant_for(self, measure: Measure) -> dict[str, Submission]:
        """Return the submissions that the measure is meant for, by their ids in a ranking."""
        kind = kind_of(measure)
        return {str(entry.pk): entry for entry in self.submissions if kind.is_for(entry)}

    def measure(self, name: str) -> Measure:
        """Return the measure of this name in any letter case, or for no name the official one."""
        for measure in self.version.measures:
            if not name or measure.name.lower() == name.lower():
                return measure
        raise Http404("This test set is not scored by that metric.")

    def nameless_systems(self) -> dict[str, dict[str, RankedSystem]]:
        """Return each system's numbers by metric and id, but not its name, which is slower."""
        found = {}
        rankings = _rankings(self.version.pk, self.part or "", self.filter.key)
        for metric, summary in rankings.values_list("metric", "summary"):
            systems = BoardRanking.from_summary(summary).systems
            found[metric] = {system.id: system for system in systems}
        return found

    @stored_pairs.from_one_run
    def results(self, *only: Measure, pairs: bool = True) -> list[Result]:
        """Return a result for each metric, the official one first, or `only` for these.

        There are none while the task hides its scores.
        """
        if self.part is None:
            return []
        measures = only or self.version.measures
        metrics = [measure.name for measure in measures]
        by_metric = _rows_by_metric(self.version.pk, self.part, self.filter.key, metrics, pairs)
        tables = {name: stored_pairs.table_of(row, wanted=pairs) for name, row in by_metric.items()}
        return [
            Result.of_row(by_metric[measure.name], self.labels, tables[measure.name])
            if measure.name in by_metric
            else self._empty_result(measure)
            for measure in measures
        ]

    def _empty_result(self, measure: Measure) -> Result:
        """Stand in for a ranking that no worker has stored yet."""
        ranking = BoardRanking(
            metric=measure.name,
            label=measure.label,
            higher_is_better=measure.higher_is_better,
            signature=measure.signature,
            method=kind_of(measure).method_in(self.version, self.test_set.method),
            units=0,
            systems=[],
            pairs=[],
            description=[],
            warnings=[],
            segments=0,
        )
        return Result(ranking, {})


def _rankings(version_id: int, part: str, filter_key: str) -> QuerySet[TestSetRanking]:
    return TestSetRanking.objects.filter(version=version_id, segments=part, systems=filter_key)


@reuse.shared
def _rows_by_metric(
    version_id: int, part: str, filter_key: str, metrics: list[str], pairs: bool
) -> dict[str, TestSetRanking]:
    rankings = _rankings(version_id, part, filter_key).filter(metric__in=metrics)
    return {row.metric: row for row in stored_pairs.rows_of(rankings, pairs=pairs)}


@reuse.shared
def _submissions(test_set: TestSet) -> list[Submission]:
    return list(test_set.submissions.select_related("team").defer("warnings"))


@reuse.shared
def _entry_counts(test_set_id: int) -> dict[int, int]:
    return entries.scored_by_team(Submission.objects.filter(test_set=test_set_id))


def choose_part(role: PhaseRole, name: str) -> Part | None:
    """Return the part of this name if the visitor may see it, or for no name the public's."""
    if not name:
        return role.default_part
    if name not in role.parts:
        raise PermissionDenied("The task shows no scores on those segments.")
    return Part(name)


def require_track(task: Task, track: str) -> None:
    """Refuse a track that the task does not have. No track stands for all of them."""
    if track and track not in task.tracks:
        raise Http404("This task has no such track.")
