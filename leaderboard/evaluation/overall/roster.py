"""Which entries of a phase make which rows, under each filter."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from leaderboard.evaluation.overall.contenders import Contender, contender_of
from leaderboard.models import Job, Phase, Submission, TestSet
from leaderboard.rules import disclosure, entries, phase_names

# For each contender's id, its entry by the id of the test set.
_EntriesByContender = dict[str, dict[int, Submission]]


@dataclass(frozen=True)
class Contenders:
    """The rows of the tables of one filter."""

    names: dict[str, str]  # by id. They order equal scores, and betray no anonymous team.
    entry_ids: dict[int, dict[str, int]]  # by the test set's id, and then by the contender's
    after_results: list[str]  # the ids of those with an entry that came to a standing board


@dataclass(frozen=True)
class Roster:
    """The test sets that are meant to count in a phase, and the entries that are in the running."""

    phase: Phase
    test_sets: list[TestSet]
    earliest_first: list[Submission]
    primaries: set[int]

    @classmethod
    def of(cls, phase: Phase) -> Self:
        """Read them in a few queries, however many test sets there are."""
        counting = phase.test_sets.filter(counts_overall=True).defer("meta", "origin", "example")
        test_sets = list(counting.prefetch_related("versions", "split"))
        for test_set in test_sets:
            test_set.task = phase.task
        primary_systems = set(phase.primary_systems.values_list("pk", flat=True))
        earliest_first: list[Submission] = []
        primaries: set[int] = set()
        for latest_first in _rankable(phase, test_sets):
            primaries |= entries.primaries_in(phase, primary_systems, latest_first)
            earliest_first += reversed(latest_first)
        return cls(phase, test_sets, earliest_first, primaries)

    @cached_property
    def received_at(self) -> dict[int, datetime]:
        return {entry.pk: entry.received_at for entry in self.earliest_first}

    @cached_property
    def rated_only(self) -> frozenset[int]:
        """Return the ids of the entries that are only rated."""
        return frozenset(entry.pk for entry in self.earliest_first if entry.rated_only)

    def contenders(self, among: entries.Filter) -> Contenders:
        admitted = self._admitted(among)
        rows = self._official(admitted)
        if not among.primary:
            rows |= self._contrastive(admitted)
        entry_ids: dict[int, dict[str, int]] = {test_set.pk: {} for test_set in self.test_sets}
        names, after_results = {}, []
        for contender, own in sorted(rows.items()):
            for test_set_id, entry in own.items():
                entry_ids[test_set_id][contender] = entry.pk
            names[contender] = self._sort_name(contender, next(iter(own.values())))
            if any(entry.after_results for entry in own.values()):
                after_results.append(contender)
        return Contenders(names, entry_ids, after_results)

    def _admitted(self, among: entries.Filter) -> list[Submission]:
        """Return the entries that pass the filter. Of a track, only its own test sets count.

        A baseline passes for every track, and must not leave out all of one track's teams.
        """
        passing = [entry for entry in self.earliest_first if among.admits(entry, self.primaries)]
        of_track = {one.test_set_id for one in passing if among.track and one.track == among.track}
        return [entry for entry in passing if entry.test_set_id in of_track or not of_track]

    def _official(self, admitted: list[Submission]) -> _EntriesByContender:
        rows: _EntriesByContender = defaultdict(dict)
        for entry in admitted:
            if entry.pk in self.primaries:
                rows[contender_of(entry)][entry.test_set_id] = entry
        return rows

    def _contrastive(self, admitted: list[Submission]) -> _EntriesByContender:
        """Return the latest entries of each system, unless the official rows have them all."""
        latest: dict[int, dict[int, Submission]] = defaultdict(dict)
        for entry in admitted:
            latest[entry.system_id][entry.test_set_id] = entry
        return {
            Contender(system_id=system_id).id: own
            for system_id, own in latest.items()
            if any(entry.pk not in self.primaries for entry in own.values())
        }

    def _sort_name(self, contender: str, entry: Submission) -> str:
        if disclosure.hides_name(self.phase.task, entry.team):
            # Equal names go by the team's id, which another phase may show with its name.
            return f"{entry.pk:012}" if self._has_other_phases else ""
        return entry.name if Contender.of_id(contender).team_id is None else entry.team.name

    @cached_property
    def _has_other_phases(self) -> bool:
        return phase_names.has_several(self.phase.task)


def _rankable(phase: Phase, test_sets: list[TestSet]) -> Iterator[list[Submission]]:
    """Yield what `entries.rankable` gives for each of the test sets."""
    active = Submission.objects.filter(Submission.ACTIVE, test_set__in=test_sets)
    failed_jobs = Job.objects.filter(kind__in=Job.SCORING_KINDS, state=Job.State.FAILED)
    with_failures = set(
        active.filter(pk__in=failed_jobs.values("target")).values_list("test_set", flat=True)
    )
    by_test_set = defaultdict(list)
    for entry in active.defer("description", "warnings", "digest"):
        by_test_set[entry.test_set_id].append(entry)
    team_by_id = phase.task.teams.in_bulk()
    for test_set in test_sets:
        failed = entries.failed(test_set) if test_set.pk in with_failures else set()
        rankable = [entry for entry in by_test_set[test_set.pk] if entry.pk not in failed]
        for entry in rankable:
            entry.test_set, entry.team = test_set, team_by_id[entry.team_id]
        yield rankable
