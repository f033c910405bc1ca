"""Measures whose per-segment scores the organizers upload, such as COMET or human ratings."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from leaderboard.evaluation import arrays
from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.kinds.base import IdsByMeasure, MeasureKind, StatisticsById
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, OutsideScores, Submission, Version
from scoring.inference import Power, Ranking
from scoring.inference.rating_power import estimate_rating_power
from scoring.inference.ratings import rank_ratings
from scoring.metrics import MetricOptions
from scoring.metrics.base import References
from scoring.metrics.mean import Mean, has_score, on_scored_segments

# A signature ends with this word and with a digest of that length.
_DATA, _DIGEST_LENGTH = "|data:", 12


class Outside(MeasureKind):
    """A row of its statistics is a sum of scores and their count, or two zeros without a score.

    Each upload lays its scores over the earlier ones. All versions that have the measure share
    those layers, so whatever changes the layers gives each of them the measure `signed_anew`.
    """

    name = "outside"
    has_scoring_job = False
    remedy = "Upload them again"
    power_needs = "two systems with different scores on ten or more of the same segments."

    @classmethod
    def prepare(cls, metric: Mean, tables: StatisticsById) -> tuple[Measure, list[OutsideScores]]:
        """Return a measure for a new test set, with its lowest layer for each submission."""
        signature = _signature(metric, tables)
        rows = [
            OutsideScores(submission_id=submission_id, signature=signature, npy=arrays.pack(table))
            for submission_id, table in tables.items()
        ]
        measure = Measure(
            name=metric.name,
            label=metric.label,
            signature=signature,
            higher_is_better=metric.higher_is_better,
            slow=False,
            kind=cls.name,
        )
        return measure, rows

    @property
    def key(self) -> str:
        """Return what the measure's layers are stored under."""
        return self.measure.scores_key or self.measure.signature

    def layers(self, test_set_id: int) -> QuerySet[OutsideScores]:
        """Return the layers of each submission together, the lowest first."""
        rows = OutsideScores.objects.filter(submission__test_set=test_set_id, signature=self.key)
        return rows.order_by("submission_id", "pk")

    def whole_tables(
        self, test_set_id: int, only: Collection[int] | None = None
    ) -> Iterator[tuple[int, NDArray[Any]]]:
        """Yield the id of each submission with a layer, and its statistics for every segment."""
        layers = self.layers(test_set_id)
        if only is not None:
            layers = layers.filter(submission__in=only)
        rows = layers.values_list("submission", "is_opaque", "npy").iterator(20)
        for submission_id, its_rows in groupby(rows, itemgetter(0)):
            table = arrays.unpack(next(its_rows)[2])
            for _, is_opaque, npy in its_rows:  # noqa: B031 - This goes on after the first.
                layer = arrays.unpack(npy)
                table = layer if is_opaque else laid_over(table, layer)
            yield submission_id, table

    def tables_in(
        self, version: Version, only: Collection[int] | None = None
    ) -> Iterator[tuple[int, NDArray[Any]]]:
        """Yield each submission's id, and its statistics for every segment of the version."""
        return self.whole_tables(version.test_set_id, only)

    def revisions(self, version: Version) -> Mapping[int, str]:
        """Digest the layers that uploads gave. One that no upload gave stays for good."""
        uploaded = self.layers(version.test_set_id).exclude(upload=None)
        layers = defaultdict(list)
        for submission_id, *layer in uploaded.values_list("submission", "is_opaque", "digest"):
            layers[submission_id].append(layer)
        return {submission_id: fingerprint(own) for submission_id, own in layers.items()}

    def signed_anew(self, version: Version) -> Measure:
        """Return the measure with a signature for the layers that it has now.

        Where it has only those that no upload gave, their digest is the one in its key.
        """
        revisions = self.revisions(version)
        if not revisions and not self.measure.scores_key:
            return self.measure
        digest = self.key.partition(_DATA)[2]
        if revisions or not digest:
            digest = fingerprint(digest, revisions)[:_DIGEST_LENGTH]
        start = self.metric(version.options).signature_of([]).rpartition(_DATA)[0]
        signature = f"{start}{_DATA}{digest}"
        key = "" if self.key == signature else self.key
        return replace(self.measure, signature=signature, scores_key=key)

    def metric(self, options: MetricOptions) -> Mean:
        return Mean(self.measure.name, self.measure.label, self.measure.higher_is_better)

    def renewed(self, references: References, options: MetricOptions) -> Measure:
        return self.measure

    def change_note(self) -> str:
        return f"Changed the scores or the settings of {self.measure.label}."

    def can_rank(self, version: Version) -> bool:
        return True

    def is_for(self, entry: Submission) -> bool:
        return True

    def statistics(
        self, scored_part: ScoredPart, only: Collection[int] | None = None
    ) -> StatisticsById:
        """Leave out the submissions that have no score in this part."""
        positions = scored_part.positions
        tables = {}
        for submission_id, whole in self.tables_in(scored_part.version, only):
            table = whole[positions]
            if has_score(table).any():
                tables[submission_id] = table
        return tables

    def ranking_function(self) -> Callable[..., Ranking]:
        return rank_ratings

    def power_function(self) -> Callable[..., Power | None]:
        return estimate_rating_power

    def common_rows(self, tables: Sequence[NDArray[Any]]) -> NDArray[np.bool_] | None:
        rows = has_score(tables[0])
        all_alike = all(np.array_equal(has_score(table), rows) for table in tables)
        return rows if all_alike else None

    def scores_to_publish(self, scored_part: ScoredPart, ids: Collection[int]) -> StatisticsById:
        return self.statistics(scored_part, only=ids)

    def signature_to_publish(self, scored_part: ScoredPart, ranked: IdsByMeasure) -> str:
        """Digest the published scores alone, so that anyone can check them against it."""
        tables = list(self.scores_to_publish(scored_part, ranked[self.measure.name]).values())
        if not tables:
            return self.measure.signature
        if not scored_part.documents and not scored_part.domains:
            tables = on_scored_segments(tables)
        return self.metric(scored_part.version.options).signature_of(tables)


def new_layer(submission_id: int | None, key: str, table: NDArray[Any]) -> OutsideScores:
    """Return an unsaved layer, with the digest by which a ranking notices that it has come."""
    npy = arrays.pack(table)
    digest = hashlib.sha256(npy).hexdigest()
    return OutsideScores(submission_id=submission_id, signature=key, npy=npy, digest=digest)


def laid_over(below: NDArray[Any], layer: NDArray[Any]) -> NDArray[Any]:
    """Return the layer's statistics for the segments that it has a score for, and else `below`."""
    return np.where(has_score(layer)[:, np.newaxis], layer, below)


def _signature(metric: Mean, tables: Mapping[int, NDArray[Any]]) -> str:
    """Mark each table with its owner, as the same scores under swapped names are another metric."""
    return metric.signature_of(table + 2 * submission_id for submission_id, table in tables.items())
