"""One test set's share of an overall table: its own ranking, and its statistics for the mean."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.cli.offline.standings import Standings
from scoring.errors import InputError
from scoring.inference import Entry, Ranking, ScoredTestSet
from scoring.inference.averaging import DomainMap
from scoring.inference.draws import DrawLayout, key_of
from scoring.inference.gaps import rated


class UnfairMeanError(InputError):
    """A metric's scores cannot be averaged over the test sets, though another's may be."""


@dataclass(frozen=True)
class FileShare:
    """One test set by one metric."""

    slug: str
    standings: Standings
    own_ranking: Ranking
    domains: DomainMap | None  # only if its method averages over them
    sources: Sequence[str] | None
    draw: DrawLayout | None

    def lined_up(self, ranked: Collection[str]) -> ScoredTestSet:
        """Return the test set with the statistics of the `ranked` systems laid out for its draw."""
        if self.draw is None:
            return self._drawn_by_its_sources(ranked)
        draw, row_of = self.draw, self.standings.row_of
        unknown = {number for number in draw.segments if number is not None} - set(row_of)
        if unknown and ranked:
            raise InputError(f"Its draw names segment {min(unknown)}, which it does not score.")
        entries = self._changed(ranked, lambda table: draw.lay_out(table, row_of))
        domains = self.domains
        if domains and ranked:
            domains = draw.lay_out_domains(domains, row_of)
        return ScoredTestSet(self.standings.metric, entries, draw.key, draw.documents, domains)

    def _drawn_by_its_sources(self, ranked: Collection[str]) -> ScoredTestSet:
        rows, all_documents = self._rows_with_scores(ranked), self.standings.documents
        key = key_of(self.sources or [self.slug], rows.tolist())
        documents = [all_documents[row] for row in rows] if all_documents else None
        entries = self._changed(ranked, lambda table: table[rows])
        domains = self.domains.only(rows) if self.domains else None
        return ScoredTestSet(self.standings.metric, entries, key, documents, domains)

    def _rows_with_scores(self, ranked: Collection[str]) -> NDArray[np.intp]:
        entries = [entry for entry in self.standings.entries if entry.id in ranked]
        if not self.standings.may_have_gaps or not entries:
            return np.arange(len(self.standings.entries[0].statistics))
        first = entries[0]
        for other in entries:
            if not np.array_equal(rated(first), rated(other)):
                raise UnfairMeanError(
                    f"{first.name} and {other.name} have scores for different segments, so no "
                    f"mean of theirs by {self.standings.metric.label} is fair."
                )
        return np.flatnonzero(rated(first))

    def _changed(
        self, ids: Collection[str], change: Callable[[NDArray[Any]], NDArray[Any]]
    ) -> list[Entry]:
        return [
            replace(entry, statistics=change(entry.statistics)) if entry.id in ids else entry
            for entry in self.standings.entries
        ]
