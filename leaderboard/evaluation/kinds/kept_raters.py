"""Warnings for a round in which some systems lack the ratings of a rater from their own team.

A rater's harshness cancels only between systems that they have both rated. A round's own tests
compare nothing else, but its mean scores do, and so does all that is computed from those means.
"""

from collections.abc import Sequence

from leaderboard.models import Round, Version
from scoring.inference import Entry, Ranking
from scoring.inference.autorank import AutoRankPart
from scoring.inference.gaps import rated
from scoring.inference.pairs import RatedPair

_CAUSE = (
    "A rater was kept from a team, whose systems lack those ratings. They stand too high if that "
    "rater was harsh, and too low if lenient."
)


def about_a_round(ranking: Ranking, entries: Sequence[Entry]) -> list[str]:
    """Say how far the gaps between its scores lie from those that were tested."""
    if _are_rated_alike(entries):
        return []
    score = {system.id: system.score for system in ranking.systems}
    shifts = (
        abs(score[pair.a_id] - score[pair.b_id] - pair.delta)
        for pair in ranking.pairs
        if isinstance(pair, RatedPair) and pair.segments
    )
    return [
        f"{_CAUSE} Here the gap between two scores is up to {max(shifts, default=0):.1f} points "
        "off that on their shared segments. Go by the ranks and ties, which rest on those alone."
    ]


def about_autorank(version: Version, parts: Sequence[AutoRankPart]) -> list[str]:
    """Warn of each such round among its parts, as AutoRank tests the means."""
    rounds = {one.name for one in version.measures if one.scores_key.startswith(Round.KEY_PREFIX)}
    return [
        f"{_CAUSE} That can sway the ranks and ties here, though not those by {part.metric.label}."
        for part in parts
        if part.metric.name in rounds and not _are_rated_alike(part.entries)
    ]


def _are_rated_alike(entries: Sequence[Entry]) -> bool:
    return len({rated(entry).tobytes() for entry in entries}) < 2
