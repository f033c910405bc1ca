"""Outputs are cut to one test set's segments, on all cores where that pays."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from scoring.errors import InputError
from scoring.metrics import blocks
from scoring.metrics.base import References, Unit, normalized
from scoring.metrics.compute import check_jobs, core_count, run_steps
from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions
from scoring.resegmentation.cutting import cut_document
from scoring.resegmentation.documents import join_documents, join_lines, segments_by_document
from scoring.resegmentation.units import check_lengths, choose_unit
from scoring.wording import counted

# This is about how fast a document is cut, by the characters of its references. Only a long one
# takes more, and that is a step of its own anyway.
_SECONDS_PER_CHARACTER = {"word": 1e-6, "char": 5e-6}
_SECONDS_PER_STEP = 0.1
# A worker has to start Python and import NumPy. It needs at least this much work to pay.
_SECONDS_PER_WORKER = 0.3


class _CuttingStep(NamedTuple):
    """Some documents of one output."""

    output: int
    documents: slice


class Resegmenter:
    """Cuts outputs to the segments of some references. It refuses a document that is too long.

    `documents` has a document id for each segment. Of the options, `lang` picks the `unit`, and
    `normalize` puts the texts into the Unicode form in which the metrics will see them.
    """

    def __init__(
        self,
        references: References,
        documents: Sequence[str] | None = None,
        options: MetricOptions = DEFAULT_OPTIONS,
    ) -> None:
        if not references:
            raise InputError("An output can be resegmented only where there is a reference.")
        sides = [normalized(side, options) for side in references]
        self._options, self._size = options, len(sides[0])
        segments = segments_by_document(documents, self._size)
        self.documents = list(segments)
        self.unit = choose_unit(options.lang, sides)
        for side in sides:
            check_lengths(self.documents, join_documents(side, segments), self.unit, "A reference")
        self._indices = list(segments.values())
        # This is indexed by document, then by segment, and then by reference.
        self._references = [[[side[at] for side in sides] for at in own] for own in self._indices]
        characters = blocks.sum_lengths(sides) + 1
        sizes = np.array([characters[own].sum() for own in self._indices])
        self._seconds = sizes * _SECONDS_PER_CHARACTER[self.unit]

    def check(self, texts: Sequence[str], whose: str = "The output") -> None:
        """Refuse an output that does not have a text for each of `documents`, or has a long one."""
        if len(texts) != len(self.documents):
            raise InputError(
                f"{whose} has {counted(len(texts), 'document')}, but the test set has "
                f"{len(self.documents):,}."
            )
        check_lengths(self.documents, texts, self.unit, whose)

    def cut(self, texts: Sequence[str]) -> list[str]:
        """Given an output's text for each of `documents`, return its text for each segment."""
        return self.cut_all([texts], jobs=1)[0]

    def cut_all(
        self,
        outputs: Sequence[Sequence[str]],
        *,
        jobs: int | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> list[list[str]]:
        """Do what `cut` does for each output, in at most `jobs` processes, or one for each core.

        `progress` is called with the share that is done.
        """
        check_jobs(jobs)
        for texts in outputs:
            self.check(texts)
        runs = blocks.cut(self._seconds, _SECONDS_PER_STEP)
        steps = [_CuttingStep(output, run) for output in range(len(outputs)) for run in runs]
        results = [[""] * self._size for _ in outputs]
        with closing(self._run(steps, outputs, jobs)) as finished:
            for done, (number, documents) in enumerate(finished, 1):
                step = steps[number]
                for indices, pieces in zip(self._indices[step.documents], documents, strict=True):
                    for at, piece in zip(indices, pieces, strict=True):
                        results[step.output][at] = piece
                if progress:
                    progress(done / len(steps))
        return results

    def _run(
        self, steps: Sequence[_CuttingStep], outputs: Sequence[Sequence[str]], jobs: int | None
    ) -> Generator[tuple[int, list[list[str]]], None, None]:
        """Yield each step's number and the pieces of its documents, in any order."""

        def work_of(number: int) -> Callable[[], list[list[str]]]:
            output, documents = steps[number]
            texts = normalized(outputs[output][documents], self._options)
            return partial(_cut_documents, texts, self._references[documents], self.unit)

        processes_that_pay = int(len(outputs) * self._seconds.sum() / _SECONDS_PER_WORKER)
        processes = min(jobs or core_count(), processes_that_pay, len(steps))
        return run_steps(work_of, len(steps), processes)


def _cut_documents(
    texts: Sequence[str], references: Sequence[Sequence[Sequence[str]]], unit: Unit
) -> list[list[str]]:
    pairs = zip(texts, references, strict=True)
    return [cut_document(join_lines([text]), segments, unit) for text, segments in pairs]
