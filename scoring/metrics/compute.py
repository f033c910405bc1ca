"""The statistics of many metrics and systems are computed at once, on all cores where that pays."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from itertools import count
from typing import NamedTuple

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

# A worker has to start Python and import NumPy, so it takes this much work to pay for each.
_SECONDS_PER_WORKER = 0.2
# Short steps keep all workers busy to the end, and progress moving.
_SECONDS_PER_STEP = 0.5
# An output's characters count this many times less than a reference's, which are also indexed.
_OUTPUT_DISCOUNT = 4


class _ScoringStep(NamedTuple):
    """One metric's work on one block of segments of all outputs."""

    metric: BlockMetric
    place: int  # The metric has this index among the caller's metrics.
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

    steps = _plan(metrics, references, outputs)
    plugins = {
        place: metric for place, metric in enumerate(metrics) if not isinstance(metric, BlockMetric)
    }
    total = len(steps) + len(plugins) * len(outputs)
    done = count(1)

    def advance() -> None:
        if progress:
            progress(next(done), total)

    with closing(_run(steps, references, outputs, jobs, meanwhile)) as finished:
        for number, block in finished:
            step = steps[number]
            if not results[step.place]:
                shape = len(references[0]), block.shape[-1]
                results[step.place] = [np.empty(shape, block.dtype) for _ in outputs]
            for statistics, of_block in zip(results[step.place], block, strict=True):
                statistics[step.segments] = of_block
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
    metrics: Sequence[Metric], references: References, outputs: Outputs
) -> list[_ScoringStep]:
    """Cut the work of the built-in metrics into steps that are small in memory and in time.

    A step indexes its block of the references once, scores all outputs against it, and drops it.
    """
    if not any(isinstance(metric, BlockMetric) for metric in metrics):
        return []  # There may then be no references to cut.
    # A step holds one output at a time, but takes time for all of them.
    held_characters = sum_lengths(references)
    read_characters = held_characters.copy()
    for output in outputs:
        lengths = sum_lengths([output])
        read_characters += lengths
        held_characters = np.maximum(held_characters, lengths // _OUTPUT_DISCOUNT)
    blocks = cut(held_characters, BLOCK_CHARACTERS)

    steps = []
    for place, metric in enumerate(metrics):
        if not isinstance(metric, BlockMetric):
            continue
        seconds = read_characters * metric.seconds_per_character
        characters_per_step = _SECONDS_PER_STEP / metric.seconds_per_character
        for block in blocks:
            for segments in cut(read_characters[block], characters_per_step, block.start):
                steps.append(_ScoringStep(metric, place, segments, float(seconds[segments].sum())))
    return steps


def _run(
    steps: Sequence[_ScoringStep],
    references: References,
    outputs: Outputs,
    jobs: int | None,
    meanwhile: Callable[[], None],
) -> Generator[tuple[int, Statistics], None, None]:
    """Yield each step's number and its `outputs x segments x k` statistics, in any order."""

    def work_of(number: int) -> Callable[[], Statistics]:
        metric, segments = steps[number].metric, steps[number].segments
        of_outputs = list(map(_Segments, rows(outputs, segments)))
        return partial(metric.score_block, rows(references, segments), of_outputs)

    processes = min(_processes_that_pay(sum(step.seconds for step in steps), jobs), len(steps))
    if processes > 1:
        from scoring.metrics.workers import run_in_processes  # Small work starts faster without.

        yield from run_in_processes(work_of, len(steps), processes, meanwhile)
    else:
        meanwhile()
        for number in range(len(steps)):
            yield number, work_of(number)()


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
