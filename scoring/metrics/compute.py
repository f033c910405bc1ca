"""Statistics for many metrics and systems at once."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from scoring.errors import InputError
from scoring.metrics.base import Metric, References, Statistics
from scoring.metrics.blocks import (
    BLOCK_CHARACTERS,
    BlockMetric,
    check_output,
    check_references,
    cut,
    rows,
    sum_lengths,
)

# A worker has to start Python and import NumPy. It needs at least this much work to pay.
_SECONDS_PER_WORKER = 0.15
# Short tasks keep all workers busy to the end, and progress moving.
_SECONDS_PER_TASK = 0.5


class _ScoringStep(NamedTuple):
    metric: int
    segments: slice
    seconds: float


def compute_statistics(
    metrics: Sequence[Metric],
    references: References,
    outputs: Sequence[Sequence[str]],
    *,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[list[Statistics]]:
    """Statistics as `[metric][system]`.

    `jobs` is the most processes to use, this one included; None is one for each core. Small
    work, plug-ins and `progress(done, total)` always run in the calling thread.
    """
    if jobs is not None and (isinstance(jobs, bool) or not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs must be a whole number of 1 or more, not {jobs!r}.")
    check_references(references)
    for number, output in enumerate(outputs, 1):
        check_output(references, output, f"Output {number}")
    results: list[list[Statistics]] = [[] for _ in metrics]
    if not outputs:
        return results

    built_in = {i: metric for i, metric in enumerate(metrics) if isinstance(metric, BlockMetric)}
    tasks = _plan(built_in, references, outputs)
    total = len(tasks) + (len(metrics) - len(built_in)) * len(outputs)
    steps = iter(range(1, total + 1))

    def advance() -> None:
        if progress:
            progress(next(steps), total)

    for i, other in enumerate(metrics):
        if i not in built_in:
            scorer = other.index(references)
            for output in outputs:
                results[i].append(scorer(output))
                advance()

    def call(number: int) -> Callable[[], Statistics]:
        metric, segments, _ = tasks[number]
        return partial(
            _score_block, built_in[metric], rows(references, segments), rows(outputs, segments)
        )

    worth = int(sum(task.seconds for task in tasks) / _SECONDS_PER_WORKER)
    processes = min(jobs or _cores(), worth, len(tasks))
    with closing(_run(call, len(tasks), processes)) as finished:
        for number, block in finished:
            i, segments, _ = tasks[number]
            if not results[i]:
                shape = len(references[0]), block.shape[-1]
                results[i] = [np.empty(shape, block.dtype) for _ in outputs]
            for statistics, part in zip(results[i], block, strict=True):
                statistics[segments] = part
            advance()
    return results


def _plan(
    metrics: dict[int, BlockMetric], references: References, outputs: References
) -> list[_ScoringStep]:
    """Each block of references is indexed once, scored against all outputs, and dropped."""
    sizes = sum_lengths(references)
    work = sizes.copy()
    for output in outputs:
        lengths = sum_lengths([output])
        work += lengths
        sizes = np.maximum(sizes, lengths // 4)
    tasks = []
    for i, metric in metrics.items():
        seconds = work * metric.seconds_per_character
        for block in cut(sizes, BLOCK_CHARACTERS):
            limit = _SECONDS_PER_TASK / metric.seconds_per_character
            for part in cut(work[block], limit, block.start):
                tasks.append(_ScoringStep(i, part, float(seconds[part].sum())))
    return tasks


def _score_block(metric: BlockMetric, references: References, outputs: References) -> Statistics:
    scorer = metric.prepare(references)
    return np.stack([scorer(output) for output in outputs])


def _run(
    call: Callable[[int], Callable[[], Statistics]], count: int, processes: int
) -> Generator[tuple[int, Statistics], None, None]:
    if processes > 1:
        from scoring.metrics.workers import run_in_processes

        yield from run_in_processes(call, count, processes)
    else:
        for number in range(count):
            yield number, call(number)()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
