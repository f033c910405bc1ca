"""What an entry's team is told if the ranking by a round of rating lacks the entry."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.kinds.by_round import ByRound
from leaderboard.models import Measure, Submission, Version

_NOT_IN_IT = "Not rated in this round"


@dataclass(frozen=True)
class RatedEntries:
    """The entries that have ratings in one closed round."""

    ids: Collection[int]
    opened_at: datetime | None  # None if the round has been deleted

    @classmethod
    def by_measure(cls, version: Version) -> dict[Measure, Self]:
        return {
            kind.measure: cls(kind.revisions(version), kind.opened_at())
            for kind in map(kind_of, version.measures)
            if isinstance(kind, ByRound)
        }

    def why_unranked(
        self, entry: Submission, ranked: Collection[str] | None, *, is_due: bool
    ) -> str:
        """Return the reason, or nothing if a ranking that `is_due` is about to have the entry.

        `ranked` is None while scores are hidden. Who was in a round can tell who leads, so only
        a ranking that has some of its entries gives that away.
        """
        if self.opened_at is None or entry.received_at > self.opened_at:
            return _NOT_IN_IT
        if ranked is None:
            return "Not shown yet"
        if entry.pk not in self.ids:
            return _NOT_IN_IT if ranked or is_due else "Not rated on these segments"
        if not entry.active:
            return "Not ranked"
        return "" if is_due else "Not rated on these segments"
