"""The head-to-head table of a ranking, whose rows are written only as they are read."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from scoring.inference import Ranking
from scoring.inference.pairs import PairList, PairTable
from scoring.presentation.context import Context
from scoring.tables.table import Table
from scoring.wording import p_value

_HEADER = ["System", "Against", "Lead", "Wins", "Ties", "p", "Significant"]


def pairs_table(ranking: Ranking, context: Context) -> Table:
    pairs = PairList.of(ranking.pairs, context.with_full_names(ranking.systems))
    widest = PairList(pairs.table[_extremes(pairs)], pairs.systems)
    return Table(
        title=f"Head to head by {ranking.label}",
        opening=context.opening(),
        header=[*_HEADER, "Segments"] if pairs.are_rated else _HEADER,
        align="llrrrrlr" if pairs.are_rated else "llrrrrl",
        rows=_PairRows(pairs, ranking.decimals),
        widest_rows=list(_PairRows(widest, ranking.decimals)),
    )


def _extremes(pairs: PairList) -> list[int]:
    """Return the rows that have each name on each side, and the extremes of each number."""
    table = pairs.table
    rows = [row for side in "ab" for row in np.unique(table[side], return_index=True)[1].tolist()]
    for name in pairs.numbers:
        rows += [table[name].argmin(), table[name].argmax()]
    if pairs.are_rated:
        rows.append((table["segments"] * table["disagrees"]).argmax())
    return rows


class _PairRows(Sequence[Sequence[str]]):
    def __init__(self, pairs: PairList, decimals: int) -> None:
        self._pairs = pairs
        self._decimals = decimals

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._rows(self._pairs.table[index])
        return self._rows(self._pairs.table[[index]])[0]

    def __iter__(self) -> Iterator[Sequence[str]]:
        for block in self._pairs.blocks():
            yield from self._rows(block)

    def _rows(self, block: PairTable) -> list[list[str]]:
        systems = self._pairs.systems
        return [
            [
                systems[a].name,
                systems[b].name,
                f"{delta:.{self._decimals}f}",
                f"{wins:.1%}",
                f"{ties:.1%}",
                p_value(p, 4),
                "yes" if significant else "no",
                *([_shared_segments(*rated)] if rated else []),
            ]
            for a, b, delta, wins, ties, p, significant, *rated in block.tolist()
        ]


def _shared_segments(segments: int, disagrees: bool) -> str:
    return f"against the means, on {segments:,}" if disagrees else f"{segments:,}"
