"""The jobs that cut an entry's text to the references' segments, and then have it scored.

Each segment takes part, scored or not. So the words that belong to a dropped segment are dropped
with it, and no cut changes when a segment is dropped or taken back.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from leaderboard.evaluation import statistics
from leaderboard.evaluation.resegmenting import cuts
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Cut, Job, Output, Submission, Version
from scoring.errors import InputError
from scoring.metrics import MetricOptions
from scoring.resegmentation import Resegmenter, Unit, check_lengths, segments_by_document
from scoring.resegmentation.documents import join_documents
from scoring.resegmentation.units import units_of

# A step holds one unit of a reference against one of the output. This many take about a second.
MOST_FAST_STEPS = 1_000_000_000
# Reading a unit and placing the boundaries take about as long as this many steps.
_STEPS_A_UNIT = 4000


def cut_if_quick(submission_id: int, progress: Progress) -> Store:
    """Cut the entry on the fast queue, or pass it to the slow one if that would take long."""
    return _cut(submission_id, progress, may_take_long=False)


def cut_slowly(submission_id: int, progress: Progress) -> Store:
    return _cut(submission_id, progress, may_take_long=True)


def _cut(submission_id: int, progress: Progress, *, may_take_long: bool) -> Store:
    submission = Submission.objects.select_related("test_set").get(pk=submission_id)
    latest = submission.test_set.version
    due: dict[str, Version] = {}
    for version in statistics.versions_that_score(submission):
        if cuts.is_due(version, submission_id):
            due.setdefault(version.cut_digest, version)
    rows, steps = [], 0
    for done, (digest, version) in enumerate(due.items(), 1):
        output = Output.objects.get(submission=submission_id)
        try:
            plan = _CutPlan.of(version, output)
        except InputError:
            if output.documents is None:  # It came before the limit held, and keeps its segments.
                rows.append(Cut(submission=submission, digest=digest, segments=output.segments))
            elif version == latest:
                raise
            continue
        steps += plan.steps
        if steps > MOST_FAST_STEPS and not may_take_long:
            return lambda: queue.request(Job.Kind.CUT_SLOW, submission_id)
        rows.append(Cut(submission=submission, digest=digest, segments=plan.cut()))
        progress(done / len(due))

    def store() -> None:
        Cut.objects.bulk_create(rows, ignore_conflicts=True)
        statistics.request_scores([submission_id], latest)

    return store


@dataclass(frozen=True)
class _CutPlan:
    """An output's texts, each with the segments that it is to be cut to."""

    resegmenter: Resegmenter
    texts: list[str]
    steps: int

    @classmethod
    def of(cls, version: Version, output: Output) -> Self:
        """Return the plan, and refuse if a document is too long to cut."""
        columns = version.columns("document", *version.reference_columns)
        references = [columns[name] for name in version.reference_columns]
        current, own = columns.get("document"), output.documents
        if own is None:
            return cls._within(current, output.segments, references, version.options)
        spread = output.in_first_segments()
        try:
            return cls._within(_shared_stretches(own, current), spread, references, version.options)
        except InputError:  # Together they are too long.
            return cls._within(own, spread, references, version.options)

    @classmethod
    def _within(
        cls,
        documents: Sequence[str] | None,
        segments: Sequence[str],
        references: list[list[str]],
        options: MetricOptions,
    ) -> Self:
        resegmenter = Resegmenter(references, documents, options)
        members, unit = segments_by_document(documents, len(segments)), resegmenter.unit
        texts = join_documents(segments, members)
        check_lengths(members, texts, unit, "The output")
        steps = sum(
            _steps(text, reference, unit)
            for side in references
            for text, reference in zip(texts, join_documents(side, members), strict=True)
        )
        return cls(resegmenter, texts, steps)

    def cut(self) -> list[str]:
        return self.resegmenter.cut(self.texts)


def _steps(text: str, reference: str, unit: Unit) -> int:
    in_text, in_reference = len(units_of(text, unit)), len(units_of(reference, unit))
    return in_text * in_reference + _STEPS_A_UNIT * (in_text + in_reference)


def _shared_stretches(own: list[str], current: list[str] | None) -> list[str]:
    """Return the documents within which to cut an entry, as the test set's may have changed since.

    Of a boundary that has moved, nobody knows whether the output follows the old place or the new.
    So only those of the entry's boundaries hold that the test set still has.
    """
    is_interleaved = sum(1 for _ in groupby(own)) > len(set(own))
    if is_interleaved:
        return own
    current = current or [""] * len(own)
    stretches = own[:1]
    for at in range(1, len(own)):
        starts_both = own[at] != own[at - 1] and current[at] != current[at - 1]
        stretches.append(own[at] if starts_both else stretches[-1])
    return stretches
