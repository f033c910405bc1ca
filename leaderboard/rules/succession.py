"""Which entry is a team's primary one after a change to one of its entries, and how to say so."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass

from leaderboard.models import Submission, TestSet
from leaderboard.rules import entries

# The key is the track, or None where a team has one primary entry for all tracks.
_ByTrack = dict[str | None, Submission]


@dataclass(frozen=True)
class Succession:
    """A team's primary entries in one test set, before a change and after it."""

    before: _ByTrack
    after: _ByTrack
    track: str | None  # of the entry that changes
    names_test_set: bool

    @property
    def foretold(self) -> str:
        """Return what a page says before the change is made."""
        return self._in_words(is_made=False)

    @property
    def told(self) -> str:
        """Return what a reply, the log and an email say once it is made."""
        return self._in_words(is_made=True)

    def _in_words(self, *, is_made: bool) -> str:
        sentences = []
        for track in dict.fromkeys([self.track, *self.before, *self.after]):
            old, new = self.before.get(track), self.after.get(track)
            where = self._where(track)
            if old and not new:
                has = "now has" if is_made else "will have"
                sentences.append(f"The team {has} no primary entry{where}.")
            elif new and (new != old or track == self.track):
                becomes = "is now" if is_made else "will be"
                verb = "stays" if new == old else becomes
                sentences.append(f"“{new}” (no. {new.pk}) {verb} the team's primary entry{where}.")
        return " ".join(sentences)

    def _where(self, track: str | None) -> str:
        in_track = f" in the track “{track}”" if track else ""
        return in_track + (" for this test set" if self.names_test_set else "")


class TeamsEntries:
    """The entries of one entry's team in its test set, read once for any number of changes."""

    def __init__(self, entry: Submission) -> None:
        self._entry = entry
        test_set = entry.test_set
        self._latest_first: list[Submission] = []
        if not entry.team.of_organizers and not entry.after_results:
            own = entry.team.submissions.filter(test_set=test_set).defer("warnings", "description")
            self._latest_first = list(own.exclude(pk__in=entries.failed(test_set)))
        self._before = _primaries(test_set, self._latest_first)
        self._names_test_set = test_set.task.test_sets.count() > 1

    @property
    def is_primary(self) -> bool:
        return self._entry in self._before.values()

    def supposing(self, values: Mapping[str, object]) -> Succession:
        """Return what follows if the entry's fields get these values. It changes nothing."""
        changed, test_set = copy(self._entry), self._entry.test_set
        for field, value in values.items():
            setattr(changed, field, value)
        supposed = [changed if one == changed else one for one in self._latest_first]
        track = entries.competing_track(test_set.phase, changed.track)
        return Succession(self._before, _primaries(test_set, supposed), track, self._names_test_set)


def _primaries(test_set: TestSet, latest_first: Sequence[Submission]) -> _ByTrack:
    running = [entry for entry in latest_first if entry.active]
    ids = entries.primaries(test_set, running)
    return {
        entries.competing_track(test_set.phase, entry.track): entry
        for entry in running
        if entry.pk in ids
    }
