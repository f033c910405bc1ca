"""Stored statistics, as `scoring.inference` wants them."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from leaderboard.evaluation import arrays, versions
from leaderboard.models import Measure, OutsideScores, Statistics, Version
from leaderboard.rules import splits
from scoring.inference import Entry, Method, rank_statistics
from scoring.inference.ratings import rank_ratings
from scoring.metrics import Metric


class ScoredPart:
    """One part of one version."""

    def __init__(self, version: Version, part: str, public_percent: int) -> None:
        self.version = version
        self.part = part
        self.public_percent = public_percent

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Over the scored segments."""
        return splits.mask(self.version, self.part, self.public_percent)

    @cached_property
    def places(self) -> NDArray[np.intp]:
        """Of this part's segments among all that are handed out, from 0."""
        numbers = self.version.segments.filter(scored=True).values_list("number", flat=True)
        return np.array(numbers, np.intp)[self.mask] - 1

    @cached_property
    def documents(self) -> list[str] | None:
        names = versions.documents(self.version)
        return self.cut(names) if names else None

    def cut(self, scored: Sequence[str]) -> list[str]:
        return list(compress(scored, self.mask))

    def metric(self, measure: Measure) -> Metric:
        return versions.Scoring.of(self.version).metric(measure.name)

    def scored(self, measure: Measure) -> set[int]:
        if measure.outside:
            return set(self.statistics(measure))
        return set(self._rows(measure).values_list("submission", flat=True))

    def statistics(
        self, measure: Measure, only: Collection[int] | None = None
    ) -> dict[int, NDArray[Any]]:
        """By submission. Outside scores are there for those with a rating in this part."""
        rows = self._rows(measure)
        rows = rows if only is None else rows.filter(submission__in=only)
        kept = self.places if measure.outside else self.mask
        found = {
            pk: arrays.unpack(npy)[kept]
            for pk, npy in rows.values_list("submission", "npy").iterator(20)
        }
        return {pk: one for pk, one in found.items() if not measure.outside or one[:, 1].any()}

    def rank(self, measure: Measure, systems: Sequence[Entry], method: Method) -> dict[str, Any]:
        ranking = (rank_ratings if measure.outside else rank_statistics)(
            self.metric(measure),
            systems,
            signature=measure.signature,
            documents=self.documents,
            method=method,
        )
        return ranking.as_dict() | {"segments": int(self.mask.sum())}

    def _rows(self, measure: Measure) -> QuerySet[Any]:
        if measure.outside:
            own = OutsideScores.objects.filter(submission__test_set=self.version.test_set_id)
            return own.filter(signature=measure.signature)
        return Statistics.objects.filter(version=self.version, signature=measure.signature)
