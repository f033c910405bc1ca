"""The human ratings that a task has already, from which a new round's gap is estimated.

They are found through the measures of its test sets. An open round has none, so it is never read.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from leaderboard.evaluation import kinds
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
    """Yield this test set's ratings and then the others', in each those of rounds before uploads.

    Each is read only when it is asked for. It has just these submissions if it rated two of them.
    """
    others = TestSet.all_in(test_set.task).exclude(pk=test_set.pk)
    for one in (test_set, *others.defer("example", "meta", "origin").prefetch_related("versions")):
        by_people = [measure for measure in one.version.measures if measure.by_people]
        whole = ScoredPart(one.version, Part.ALL, public_percent=0, split_id=one.split_id)
        for measure in sorted(by_people, key=lambda measure: measure.kind != ByRound.name):
            kind = kinds.kind_of(measure)
            if not isinstance(kind, Outside):
                continue
            rated = sorted(set(kind.layers(one.pk).values_list("submission", flat=True)))
            wanted = [pk for pk in rated if pk in submission_ids]
            chosen = (wanted if len(wanted) > 1 else rated)[:MOST_SYSTEMS]
            tables = list(kind.statistics(whole, only=chosen).values())
            segments = RatedSegments(whole.size, whole.documents, whole.domains)
            yield EarlierRatings(one, measure, tables, segments)
