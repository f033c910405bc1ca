"""Drawing the passages that a round of human rating covers."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from scoring.testsets.positions import stride

LONGEST_PASSAGE = 10


def draw_passages(
    available: Collection[int],
    size: int,
    *,
    documents: Sequence[str] | None = None,
    domains: Sequence[str] | None = None,
) -> list[list[int]]:
    """Return passages that have about `size` of the available segments, or all if they are fewer.

    Segments go by their positions, at which `documents` and `domains` describe them. A passage is
    a document, a run of a long one's segments, or a single segment if there are no documents.
    """
    by_document = defaultdict(list)
    for position in sorted(available):
        by_document[documents[position] if documents else position].append(position)
    passages = [run for whole in by_document.values() for run in _even_runs(whole)]
    if size >= len(available):
        return passages
    if domains:
        passages.sort(key=lambda passage: domains[passage[0]])
    count = max(1, round(size * len(passages) / len(available)))
    return sorted(passages[at] for at in stride(len(passages), count))


def _even_runs(positions: list[int]) -> list[list[int]]:
    count = -(-len(positions) // LONGEST_PASSAGE)
    starts = [*stride(len(positions), count).tolist(), len(positions)]
    return [positions[start:end] for start, end in pairwise(starts)]
