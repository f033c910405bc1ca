"""The human ratings that a task has already, from which a new round's gap is estimated.

They are found through the measures of its test sets. An open round has none, so it is never read.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from leaderboard.evaluation.kinds.by_round import ByRound
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Part, TestSet
from scoring.metrics.base import Statistics
from scoring.rating.significance import MOST_SYSTEMS, RatedSegments


@dataclass(frozen=True)
class EarlierRatings:
    test_set: TestSet
    measure: Measure
    tables: list[Statistics]  # for a few of the rated systems
    segments: RatedSegments  # which the rows of the tables stand for

    @property
    def were_uploaded(self) -> bool:
        return self.measure.kind != ByRound.name


def most_telling_first(
    test_set: TestSet, submission_ids: Collection[int]
) -> Iterator[EarlierRatings]:
    """Yield this test set's ratings, and then the others'. Each is read when it is asked for.

    Where two or more of these submissions were rated, the tables are theirs alone.
    """
    others = TestSet.all_in(test_set.task).exclude(pk=test_set.pk)
    for one in (test_set, *others.defer("example", "meta", "origin").prefetch_related("versions")):
        whole = ScoredPart(one.version, Part.ALL, public_percent=0, split_id=one.split_id)
        for kind in _human_measures(one):
            rated = sorted(set(kind.layers(one.pk).values_list("submission", flat=True)))
            wanted = [pk for pk in rated if pk in submission_ids]
            chosen = (wanted if len(wanted) > 1 else rated)[:MOST_SYSTEMS]
            tables = list(kind.statistics(whole, only=chosen).values())
            segments = RatedSegments(whole.size, whole.documents, whole.domains)
            yield EarlierRatings(one, kind.measure, tables, segments)


def _human_measures(test_set: TestSet) -> Iterator[Outside]:
    """Yield the first criterion of each round, the latest round first, and then the uploads."""
    measures = [measure for measure in test_set.version.measures if measure.by_people]
    of_rounds = {one.scores_key: one for one in measures if one.kind == ByRound.name}
    if of_rounds:
        for round_ in test_set.rounds.only("test_set").order_by("-pk"):
            if measure := of_rounds.get(round_.scores_key(0)):
                yield ByRound(measure)
    yield from (Outside(measure) for measure in measures if measure.kind == Outside.name)
