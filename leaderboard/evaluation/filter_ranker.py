"""Ranking one part of a test set by one measure under several filters, which share their work."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from leaderboard.evaluation import kinds, shared_draws
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.evaluation.remembered import RememberedEntries
from leaderboard.evaluation.resegmenting import signatures
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Submission
from scoring.inference import Entry
from scoring.inference.narrowing import narrowed


class Contestant(NamedTuple):
    """All that a ranking takes from an entry, besides its statistics."""

    id: int
    sort_name: str
    primary: bool


class FilterRanker:
    """Ranks choices among the `rankable` entries. Ask it for the widest choice first.

    Where a score may have gaps, a system's numbers depend on its rivals, and nothing is shared.
    """

    def __init__(
        self, scored_part: ScoredPart, measure: Measure, rankable: Sequence[Submission]
    ) -> None:
        self._scored_part = scored_part
        self._kind = kinds.kind_of(measure)
        self._rankable = rankable
        self._first: BoardRanking | None = None
        self.statistics = self._kind.statistics(scored_part)

    def rank(self, contestants: Sequence[Contestant]) -> BoardRanking:
        if self._scored_part.size == 0:
            contestants = []
        ranking = self._read_off_the_first(contestants) or self._rank_anew(contestants)
        self._first = self._first or ranking
        ids = [one.id for one in contestants]
        about_cuts = signatures.warnings(self._scored_part.version, self._kind.measure, ids)
        return replace(
            ranking,
            is_primary={str(one.id): one.primary for one in contestants},
            warnings=[*ranking.warnings, *about_cuts],
        )

    def _read_off_the_first(self, contestants: Sequence[Contestant]) -> BoardRanking | None:
        if self._first is None or not self._kind.has_scoring_job:
            return None
        ids = {str(one.id) for one in contestants}
        has_them_all = ids <= {system.id for system in self._first.systems}
        return narrowed(self._first, ids) if has_them_all else None

    def _rank_anew(self, contestants: Sequence[Contestant]) -> BoardRanking:
        systems = [self._entry(contestant) for contestant in contestants]
        method = self._scored_part.version.test_set.method
        return self._kind.rank(self._scored_part, systems, method)

    def _entry(self, one: Contestant) -> Entry:
        if self._kind.has_scoring_job:
            return self._remembered.entry(one.id, str(one.id), one.sort_name)
        return Entry(str(one.id), one.sort_name, self.statistics[one.id])

    @cached_property
    def _remembered(self) -> RememberedEntries:
        part = self._scored_part
        return RememberedEntries(
            (part.key, self._kind.measure.signature, shared_draws.digest(part.positions)),
            {entry.pk: entry.received_at for entry in self._rankable},
            partial(self._kind.statistics, part),
        )
