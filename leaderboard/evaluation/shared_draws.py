"""Lining up test sets that have the same sources, so that one draw resamples them together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.evaluation import versions
from leaderboard.models import TestSet
from scoring import inference
from scoring.inference.draws import key_of
from scoring.metrics import Metric

Positions = NDArray[np.intp]  # of segments in the source, from 0 and in order


@dataclass(frozen=True)
class ScoredRows:
    """One test set's statistics for each contender, with a row for each of `positions`."""

    test_set: TestSet
    metric: Metric
    positions: Positions
    tables: Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class SourceDraw:
    """The segments of a source that are resampled together, with their document ids."""

    key: str
    positions: Positions
    documents: list[str] | None


def line_up(
    shares: Sequence[ScoredRows], names: Mapping[str, str]
) -> list[inference.ScoredTestSet]:
    """Return the test sets as the library takes them. Those with equal keys share a draw."""
    lined_up = []
    for share, draw in zip(shares, draws(shares), strict=True):
        systems = [
            inference.Entry(one, names[one], _padded(table, share.positions, draw.positions))
            for one, table in share.tables.items()
        ]
        lined_up.append(inference.ScoredTestSet(share.metric, systems, draw.key, draw.documents))
    return lined_up


def draws(shares: Sequence[ScoredRows]) -> Iterator[SourceDraw]:
    """Yield the draw by which each test set is resampled."""
    texts = [versions.handed_out(share.test_set) for share in shares]
    for share, text in zip(shares, texts, strict=True):
        with_same_sources = [
            other.positions
            for other, other_text in zip(shares, texts, strict=True)
            if other_text.sources == text.sources
        ]
        drawn = _positions_to_draw(share.positions, with_same_sources)
        documents = [text.documents[position] for position in drawn] if text.documents else None
        yield SourceDraw(key_of(text.sources or [], drawn.tolist()), drawn, documents)


def _positions_to_draw(own: Positions, with_same_sources: Sequence[Positions]) -> Positions:
    """Return the segments that any test set with these sources scores, so that all share a draw.

    A test set that lacks most of them is drawn alone, as a resample could hold none of its own.
    """
    union = np.unique(np.concatenate(with_same_sources))
    return union if 2 * len(own) >= len(union) else own


def _padded(table: NDArray[Any], own: Positions, drawn: Positions) -> NDArray[Any]:
    """Add a row of zeros, which counts for nothing, for each drawn segment that the table lacks."""
    padded = np.zeros((len(drawn), table.shape[1]), table.dtype)
    padded[np.searchsorted(drawn, own)] = table
    return padded
