"""Which entry each system of a score file is."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from leaderboard.models import Submission, TestSet
from leaderboard.models.names import fold_name
from leaderboard.organizing.outside_scores.answers import ADD, LEAVE_OUT, EntryAnswer
from leaderboard.rules import entries
from scoring.formats.scores.appraise_writing import system_cell

# A message shows this many characters of a name at most.
LONGEST_NAME = 200


@dataclass(frozen=True)
class NamedSystem:
    """A system's name in the files, and what becomes of its scores in one test set."""

    name: str
    place: str  # where it first occurs
    candidates: list[Submission]  # the entries that the name could mean
    answer: EntryAnswer  # It is blank while nobody has said.
    entry: Submission | None

    @property
    def is_added(self) -> bool:
        """Return whether it becomes an entry that is only rated."""
        return self.answer == ADD and self.entry is None

    @property
    def is_left_out(self) -> bool:
        return self.answer == LEAVE_OUT

    @property
    def is_plain(self) -> bool:
        return len(self.candidates) == 1

    @property
    def gets_scores(self) -> bool:
        return self.entry is not None or self.is_added

    @property
    def target(self) -> int | str:
        """Return a value that is equal for two names whose scores go to one entry."""
        return self.entry.pk if self.entry else fold_name(self.name[:LONGEST_NAME])

    @property
    def refusal(self) -> str:
        """Return what is still open about it, for a sender who sees no preview."""
        if self.gets_scores or self.is_left_out:
            return ""
        name = self.name[:LONGEST_NAME]
        if self.answer != "":
            return f"“{name}” cannot be entry no. {self.answer}, which is not on this board."
        if not self.candidates:
            return (
                f"{self.place}: no entry or team is called “{name}”. Correct the name, or choose "
                "to leave out systems that are not on the board."
            )
        numbers = ", ".join(str(pk) for pk in sorted(entry.pk for entry in self.candidates))
        return (
            f"{self.place}: several entries are called “{name}”. Write the number of the one "
            f"that is meant in its place: {numbers}."
        )


class BoardNames:
    """A test set's entries, by all that a file may call them."""

    def __init__(self, test_set: TestSet) -> None:
        self.active = list(entries.active(test_set).defer("warnings"))
        self.primaries = entries.official(test_set)

    def match(
        self, places: Mapping[str, str], chosen: Mapping[str, EntryAnswer], unknown: str
    ) -> dict[str, NamedSystem]:
        """Take the place of each name and the answers so far, and return each name's system.

        A name that differs from an entry's only in its case means it, unless another name does.
        """
        claimed = {entry for name in places for entry in self._by_name.get(name, [])}
        by_id = {entry.pk: entry for entry in self.active}
        systems = {}
        for name, place in places.items():
            alike = self._by_folded_name.get(fold_name(name[:LONGEST_NAME]), [])
            found = self._by_name.get(name) or [entry for entry in alike if entry not in claimed]
            answer = chosen.get(name, _usual_answer(found, unknown))
            entry = by_id.get(answer) if isinstance(answer, int) else None
            if answer == ADD:  # No two baselines that differ only in their case are added.
                entry = next((one for one in alike if _is_baseline_named(one, name)), None)
            systems[name] = NamedSystem(name, place, found, answer, entry)
        return systems

    @cached_property
    def _by_name(self) -> dict[str, list[Submission]]:
        """A name is an entry's own, a team's for its primary entry, or else an entry's number."""
        by_name: dict[str, list[Submission]] = defaultdict(list)
        for entry in self.active:
            by_name[entry.name].append(entry)
        for primary in self.primaries:
            team = primary.team
            if not team.of_organizers:
                # A team's name means its primary entry, whatever it has called its others. If it
                # has one in each of several tracks, the name could mean any of them.
                own = [entry for entry in self.primaries if entry.team_id == team.pk]
                of_other_teams = [entry for entry in by_name[team.name] if entry.team_id != team.pk]
                by_name[team.name] = [*own, *of_other_teams]
        by_number = {str(entry.pk): [entry] for entry in self.active}
        return by_number | by_name | {numbered_name(entry): [entry] for entry in self.active}

    @cached_property
    def _by_folded_name(self) -> dict[str, list[Submission]]:
        by_folded: dict[str, list[Submission]] = defaultdict(list)
        for name, named in self._by_name.items():
            known = by_folded[fold_name(name)]
            known += [entry for entry in named if entry not in known]
        return by_folded


def numbered_name(entry: Submission) -> str:
    """Return what an export of ratings calls an entry whose own name would not do."""
    return system_cell(f"{entry.name} (no. {entry.pk})")


def _usual_answer(candidates: list[Submission], unknown: str) -> EntryAnswer:
    """Return what holds for a name without an answer of its own."""
    if not candidates:
        return unknown
    return candidates[0].pk if len(candidates) == 1 else ""


def _is_baseline_named(entry: Submission, name: str) -> bool:
    return entry.team.of_organizers and fold_name(entry.name) == fold_name(name)
