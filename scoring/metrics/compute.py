"""The statistics of many metrics and systems are computed at once, on all cores where that pays."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np

from scoring.errors import InputError
from scoring.metrics.base import Metric, References, Statistics
from scoring.metrics.blocks import (
    BLOCK_CHARACTERS,
    BlockMetric,
    Outputs,
    check_output,
    cut,
    rows,
    sum_lengths,
)
from scoring.metrics.inputs import Sources, aligned_texts, check_texts, index_texts

T = TypeVar("T")

# A worker has to start Python and import NumPy, so it takes this much work to pay for each.
_SECONDS_PER_WORKER = 0.2
# Short steps keep all workers busy to the end, and progress moving.
_SECONDS_PER_STEP = 0.5
# Little work is cut this finely too, unless a step would then cost more to start than to do.
_FEWEST_STEPS = 10
_SHORTEST_STEP_SECONDS = 0.02
# An output's characters count this many times less than a reference's, which are also indexed.
_OUTPUT_DISCOUNT = 4


class _ScoringStep(NamedTuple):
    """The work of all built-in metrics on one block of segments of all outputs."""

    segments: slice
    seconds: float


class _Segments(list[str]):
    """Segments that are pickled as bytes, for a worker.

    A string that is pickled keeps its UTF-8 for good, so the outputs would be held twice here.
    """

    def __reduce__(self) -> tuple[object, ...]:
        return _decoded, ([text.encode("utf-8", "surrogatepass") for text in self],)


def _decoded(segments: list[bytes]) -> list[str]:
    return [text.decode("utf-8", "surrogatepass") for text in segments]


def compute_statistics(
    metrics: Sequence[Metric],
    references: References,
    outputs: Outputs,
    *,
    sources: Sources | None = None,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> list[list[Statistics]]:
    """Return the statistics of each metric for each output, as `[metric][system]`.

    `jobs` is the most processes to use, this one included; None is one for each core. Small
    work, plug-ins and `progress(done, total)` always run in the calling thread. So does
    `meanwhile`, which is other work of the caller's: it runs first, while any workers go ahead.
    """
    check_jobs(jobs)
    check_texts(metrics, references, sources)
    for number, output in enumerate(outputs, 1):
        check_output(aligned_texts(references, sources) or outputs, output, f"Output {number}")
    results: list[list[Statistics]] = [[] for _ in metrics]
    if not outputs:
        meanwhile()
        return results

    built_in = {place: one for place, one in enumerate(metrics) if isinstance(one, BlockMetric)}
    plugins = {place: one for place, one in enumerate(metrics) if place not in built_in}
    block_metrics = list(built_in.values())
    steps = _plan(block_metrics, references, outputs)
    total = len(steps) + len(plugins) * len(outputs)
    done = count(1)

    def advance() -> None:
        if progress:
            progress(next(done), total)

    with closing(_run(block_metrics, steps, references, outputs, jobs, meanwhile)) as finished:
        for number, blocks in finished:
            for place, block in zip(built_in, blocks, strict=True):
                if not results[place]:
                    shape = len(references[0]), block.shape[-1]
                    results[place] = [np.empty(shape, block.dtype) for _ in outputs]
                for statistics, of_block in zip(results[place], block, strict=True):
                    statistics[steps[number].segments] = of_block
            advance()

    for place, plugin in plugins.items():
        scorer = index_texts(plugin, references, sources)
        for output in outputs:
            results[place].append(scorer(output))
            advance()
    return results


def worker_started_early(
    metrics: Sequence[Metric], characters: int, jobs: int | None
) -> AbstractContextManager[None]:
    """Return a context in which a command reads and scores about so many characters.

    If that will take a worker, one starts at once, and is ready when the texts have been read.
    """
    costs = (metric.seconds_per_character for metric in metrics if isinstance(metric, BlockMetric))
    if _processes_that_pay(characters * sum(costs), jobs) == 1:
        return nullcontext()
    from scoring.metrics.workers import spare_process

    return spare_process()


def _processes_that_pay(seconds: float, jobs: int | None) -> int:
    return min(jobs or core_count(), 1 + int(seconds / _SECONDS_PER_WORKER))


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and (isinstance(jobs, bool) or not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs must be a whole number of 1 or more, not {jobs!r}.")


def _plan(
    metrics: Sequence[BlockMetric], references: References, outputs: Outputs
) -> list[_ScoringStep]:
    """Cut the work of the built-in metrics into steps that are small in memory and in time.

    A step indexes its block of the references once, scores all outputs against it, and drops it.
    """
    if not metrics:
        return []  # There may then be no references to cut.
    # A step holds one output or one batch at a time, but takes time for all outputs.
    held_characters = sum_lengths(references)
    read_characters = held_characters.copy()
    for output in outputs:
        lengths = sum_lengths([output])
        read_characters += lengths
        held_characters = np.maximum(held_characters, lengths // _OUTPUT_DISCOUNT)
    blocks = cut(held_characters, BLOCK_CHARACTERS)

    seconds_per_character = sum(metric.seconds_per_character for metric in metrics)
    seconds = read_characters * seconds_per_character
    share = max(seconds.sum() / _FEWEST_STEPS, _SHORTEST_STEP_SECONDS)
    step_seconds = min(share, _SECONDS_PER_STEP)
    return [
        _ScoringStep(segments, float(seconds[segments].sum()))
        for block in blocks
        for segments in cut(
            read_characters[block], step_seconds / seconds_per_character, block.start
        )
    ]


def _score_block(
    metrics: Sequence[BlockMetric], references: References, outputs: Outputs
) -> list[Statistics]:
    return [metric.score_block(references, outputs) for metric in metrics]


def _run(
    metrics: Sequence[BlockMetric],
    steps: Sequence[_ScoringStep],
    references: References,
    outputs: Outputs,
    jobs: int | None,
    meanwhile: Callable[[], None],
) -> Generator[tuple[int, list[Statistics]], None, None]:
    """Yield each step's number and each metric's `outputs x segments x k` counts, in any order."""

    def work_of(number: int) -> Callable[[], list[Statistics]]:
        segments = steps[number].segments
        of_outputs = list(map(_Segments, rows(outputs, segments)))
        return partial(_score_block, metrics, rows(references, segments), of_outputs)

    processes = min(_processes_that_pay(sum(step.seconds for step in steps), jobs), len(steps))
    return run_steps(work_of, len(steps), processes, meanwhile)


def run_steps(
    work_of: Callable[[int], Callable[[], T]],
    steps: int,
    processes: int,
    meanwhile: Callable[[], None] = lambda: None,
) -> Generator[tuple[int, T], None, None]:
    """Call `meanwhile`, and yield each step's number with the result of its work, in any order."""
    if processes > 1:
        from scoring.metrics.workers import run_in_processes  # Small work starts faster without.

        yield from run_in_processes(work_of, steps, processes, meanwhile)
    else:
        meanwhile()
        for number in range(steps):
            yield number, work_of(number)()


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
