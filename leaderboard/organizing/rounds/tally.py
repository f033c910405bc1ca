"""What a round's results would rest on if it were closed now. It tells nothing of any score."""

from dataclasses import dataclass

from django.db.models import Count, F

from leaderboard.evaluation import versions
from leaderboard.models import Item, Round, Submission
from leaderboard.rating import counting
from leaderboard.rules import entries


@dataclass(frozen=True)
class Tally:
    segments: int  # that the round has drawn
    rated_positions: set[int]  # of the segments whose ratings count
    dropped: int  # how many of those a correction has dropped since
    unit: str  # what the test takes as independent: "document", or without ids "segment"
    units: int  # how many of those are rated
    ratings: int  # that count
    ratings_of_left_out: int  # by raters who are left out
    unfinished_ratings: int  # in a half-rated segment, or a passage that counts for another
    unranked: list[Submission]  # of the round, but without a rating or out of the running
    primaries_outside: list[Submission]  # the primary entries that would not be ranked

    @classmethod
    def of(cls, round_: Round) -> "Tally":
        test_set = round_.test_set
        counted = counting.counted_items(round_).order_by()
        ratings_at = dict(counted.values_list("position").annotate(Count("pk")))
        positions, ratings = set(ratings_at), sum(ratings_at.values())
        rated_ids = {
            pk for (ids,) in counted.values_list(F("counted_ids")).distinct() for pk in ids
        }
        given = Item.objects.filter(assignment__passage__round=round_, is_spoiled=False)
        given = given.exclude(answered_at=None)
        of_left_out = given.filter(assignment__round_rater__left_out=True).count()
        in_round = round_.submissions.select_related("team").order_by("pk")
        scored = versions.scored_positions(test_set.version).tolist()
        documents = versions.documents(test_set.version)
        unit_at = dict(zip(scored, documents or map(str, scored), strict=True))
        return cls(
            segments=round_.segment_count,
            rated_positions=positions,
            dropped=len(positions - unit_at.keys()),
            unit="document" if documents else "segment",
            units=len({unit_at[position] for position in positions & unit_at.keys()}),
            ratings=ratings,
            ratings_of_left_out=of_left_out,
            unfinished_ratings=given.count() - of_left_out - ratings,
            unranked=[one for one in in_round if one.pk not in rated_ids or not one.active],
            primaries_outside=[
                entry
                for entry in entries.official(test_set)
                if entry.pk not in rated_ids and not entry.team.of_organizers
            ],
        )
