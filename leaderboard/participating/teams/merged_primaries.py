"""Which entries are primary once two teams are one.

Those of the team that stays remain primary. Those of the other do where they have no rival.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Self

from leaderboard.models import Phase, Submission, System, Team, TestSet
from leaderboard.participating import systems
from leaderboard.rules import entries


@dataclass
class MergedPrimaries:
    # These are the arriving entries that stay primary, and those that stop being so.
    kept: list[Submission] = field(default_factory=list)
    displaced: list[Submission] = field(default_factory=list)
    # These stay primary only if they become the team's choice for their test set.
    pinned: list[Submission] = field(default_factory=list)
    # These arriving systems stop being the choice for a phase.
    unchosen: list[tuple[System, Phase]] = field(default_factory=list)

    @classmethod
    def of(cls, source: Team, target: Team, test_sets: list[TestSet]) -> Self:
        """Work it out for the test sets that `source` has entered. Nothing is stored."""
        by_phase = defaultdict(list)
        for test_set in test_sets:
            by_phase[test_set.phase].append(test_set)
        found = cls()
        for phase, its_test_sets in by_phase.items():
            found._add_phase(source, target, phase, its_test_sets)
        return found

    def _add_phase(self, source: Team, target: Team, phase: Phase, entered: list[TestSet]) -> None:
        chosen = list(phase.primary_systems.filter(team__in=[source, target]))
        chosen_ids = {system.pk for system in chosen}
        contests = [_Contest(test_set, source, target, chosen_ids) for test_set in entered]
        displaced = [entry for contest in contests for entry in contest.displaced]
        unchosen = _giving_way(phase, chosen, source, displaced)
        self.displaced += displaced
        self.unchosen += [(system, phase) for system in unchosen]
        for contest in contests:
            self.kept += contest.kept
            self.pinned += contest.needing_choice(chosen_ids - {one.pk for one in unchosen})


def _giving_way(
    phase: Phase, chosen: list[System], source: Team, displaced: list[Submission]
) -> list[System]:
    """Return the arriving primary systems that meet a rival system, or that lose a test set."""
    track_of = {system: systems.competing_track(system, phase) for system in chosen}
    arriving = [system for system in chosen if system.team_id == source.pk]
    taken = {track_of[system] for system in chosen if system not in arriving}
    losing = {entry.system_id for entry in displaced}
    return [system for system in arriving if track_of[system] in taken or system.pk in losing]


class _Contest:
    """The two teams' entries for one test set."""

    def __init__(self, test_set: TestSet, source: Team, target: Team, chosen_ids: set[int]) -> None:
        self._phase, self._target = test_set.phase, target
        self._latest_first = list(entries.rankable(test_set).filter(team__in=[source, target]))
        ids = entries.primaries_in(self._phase, chosen_ids, self._latest_first)
        primaries = [entry for entry in self._latest_first if entry.pk in ids]
        self._staying = [entry for entry in primaries if entry.team_id == target.pk]
        arriving = [entry for entry in primaries if entry.team_id == source.pk]
        taken = {self._track(entry) for entry in self._staying}
        self.displaced = [entry for entry in arriving if self._track(entry) in taken]
        self.kept = [entry for entry in arriving if entry not in self.displaced]

    def needing_choice(self, chosen_ids: set[int]) -> list[Submission]:
        """Merge the entries in memory, and return those that should be primary but are not."""
        for entry in self._latest_first:
            if entry.team_id != self._target.pk:
                entry.team = self._target
                entry.chosen = entry.chosen and entry in self.kept
        ids = entries.primaries_in(self._phase, chosen_ids, self._latest_first)
        return [entry for entry in (*self._staying, *self.kept) if entry.pk not in ids]

    def _track(self, entry: Submission) -> str | None:
        return entries.competing_track(self._phase, entry.track)
