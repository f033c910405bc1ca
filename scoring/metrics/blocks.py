"""Metrics work on blocks of consecutive segments, which bounds memory and fits the CPU's cache."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.metrics.base import Metric, References, Scorer, Statistics, is_blank, normalized
from scoring.metrics.ngrams import has_kernel

Outputs = Sequence[Sequence[str]]
BatchScorer = Callable[[Outputs], Statistics]  # It returns `outputs x segments x k`.

BLOCK_CHARACTERS = 48_000
# Without the kernel, an index takes up to 300 bytes for a character. Blocks past this many
# characters of references are indexed anew for each output.
KEPT_CHARACTERS = 500_000
# The blocks are cut by the references. An output that is this many times as long is cut again.
_LONG_OUTPUT = 8
# A batch of outputs has about this many characters. It takes 8 bytes for each.
_BATCH_CHARACTERS = 500_000
# A segment's counts against one reference take as much memory as this many characters.
_CHARACTERS_PER_ROW = 50


class BlockMetric(Metric):
    """A built-in metric. A segment's statistics depend on no other segment, so work can be cut."""

    slow = False
    seconds_per_character: float
    """This rough cost decides whether more processes would pay and how much to give each."""

    def index_block(self, references: References) -> Scorer:
        """Do as `Metric.index` does, for one block whose text is already normalized."""
        raise NotImplementedError

    def prepare(self, references: References) -> Scorer:
        """Index one block as a whole, and return a scorer for that block of any output."""
        scorer = self.index_block([normalized(side, self.options) for side in references])
        return lambda output: scorer(normalized(output, self.options))

    def score_block(self, references: References, outputs: Outputs) -> Statistics:
        """Return the statistics of one block of all outputs, as `outputs x segments x k`."""
        scorer = self.prepare(references)
        return np.stack([scorer(output) for output in outputs])

    def index(self, references: References) -> Scorer:
        check_references(references)
        references = [list(side) for side in references]
        sizes = sum_lengths(references)
        characters_before = np.cumsum(sizes) - sizes
        blocks = cut(sizes, BLOCK_CHARACTERS)
        kept = {
            block.start: self.prepare(rows(references, block))
            for block in blocks
            if characters_before[block.start] < KEPT_CHARACTERS
        }

        def statistics(output: Sequence[str]) -> Statistics:
            check_output(references, output)
            output_sizes = sum_lengths([output])
            results = []
            for block in blocks:
                parts = cut(output_sizes[block], _LONG_OUTPUT * BLOCK_CHARACTERS, block.start)
                if len(parts) == 1 and block.start in kept:
                    results.append(kept[block.start](output[block]))
                    continue
                for part in parts:
                    scorer = self.prepare(rows(references, part))
                    results.append(scorer(output[part]))
            return np.concatenate(results)

        return statistics


class BatchMetric(BlockMetric):
    """A metric that scores a block of several outputs faster together than one by one."""

    def index_for_batches(self, references: References) -> BatchScorer:
        """Do as `index_block` does, but return a scorer that takes several outputs."""
        raise NotImplementedError

    def index_block(self, references: References) -> Scorer:
        scorer = self.index_for_batches(references)
        return lambda output: scorer([output])[0]

    def score_block(self, references: References, outputs: Outputs) -> Statistics:
        scorer = self.index_for_batches([normalized(side, self.options) for side in references])
        of_counts = _CHARACTERS_PER_ROW * len(references) * len(references[0])
        sizes = np.array([of_counts + sum(map(len, output)) for output in outputs])
        limit = _BATCH_CHARACTERS if has_kernel() else BLOCK_CHARACTERS  # Only the kernel gains.
        batches = (
            [normalized(output, self.options) for output in outputs[batch]]
            for batch in cut(sizes, limit)
        )
        return np.concatenate(list(map(scorer, batches)))


def check_references(references: References) -> None:
    if len(references) == 0 or len(references[0]) == 0:
        raise InputError("There are no references to score against.")
    for number, side in enumerate(references, 1):
        if len(side) != len(references[0]):
            raise InputError(
                f"References differ in their number of segments: {len(side)} in reference "
                f"{number}, {len(references[0])} in reference 1."
            )


def check_output(references: References, output: Sequence[str], name: str = "The output") -> None:
    if len(output) != len(references[0]):
        raise InputError(
            f"{name} has the wrong number of segments: {len(output)} given, "
            f"{len(references[0])} expected."
        )


def sum_lengths(sides: References) -> NDArray[np.intp]:
    """Return each segment's characters over all sides, plus one, as an empty one costs time too."""
    sizes = np.ones(len(sides[0]), np.intp)
    for side in sides:
        sizes += np.fromiter(map(len, side), np.intp, len(side))
    return sizes


def cut(sizes: NDArray[np.intp], limit: float, first: int = 0) -> list[slice]:
    """Cut the segments into runs of about equal size, numbering the segments from `first`.

    Without its last segment, no run is above the limit.
    """
    ends = np.cumsum(sizes)
    total = ends[-1]
    run_size = total / np.ceil(total / limit)
    run_of_segment = (ends - sizes) // run_size
    starts = np.flatnonzero(np.diff(run_of_segment)) + 1
    bounds = [0, *starts.tolist(), len(sizes)]
    return [slice(first + start, first + stop) for start, stop in pairwise(bounds)]


def rows(sides: References, block: slice) -> list[Sequence[str]]:
    """Return this block of each reference or output."""
    return [side[block] for side in sides]


def fill_blanks(references: References) -> References:
    """Put a segment's first real reference in place of each blank one.

    To a metric that takes the best or the closest reference, a repeated one is as good as none.
    """
    if len(references) == 1:
        return references
    filled = []
    for row in zip(*references, strict=True):
        first = next((text for text in row if not is_blank(text)), "")
        filled.append([first if is_blank(text) else text for text in row])
    return list(zip(*filled, strict=True))
