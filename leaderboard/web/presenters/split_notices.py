"""What organizers are told about a test set's public part. It never says which segments it has."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse

from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Part, Phase, TestSet
from leaderboard.organizing import public_parts
from leaderboard.web.presenters.elements import Link, Notice
from scoring.wording import listed


@dataclass(frozen=True)
class PublicPartSection:
    summary: str
    is_guessable: bool
    can_draw_again: bool


def about_guessable(test_sets: Sequence[TestSet]) -> list[Notice]:
    """Warn of these test sets, whose public part is a plain stride."""
    if not test_sets:
        return []
    first = test_sets[0]
    text = (
        f"Teams can work out which segments are in the public part of "
        f"{listed([test_set.title for test_set in test_sets])}, because it was taken at even steps."
    )
    url = reverse("design", args=[first.task.slug, first.slug])
    return [Notice(text, "warning", Link("Draw it again in secret", f"{url}#public-part"))]


def section(test_set: TestSet) -> PublicPartSection | None:
    """Return what the Design tab says of the public part, if the phase has one."""
    if test_set.phase.board != Phase.Board.PART:
        return None
    version = test_set.version
    public = ScoredPart.of(version, Part.PUBLIC).size
    summary = f"The live board uses {public:,} of the {version.scored_count:,} scored segments."
    if others := public_parts.sharing(test_set):
        titles = listed([other.title for other in others])
        summary += f" It has the same sources as {titles}, so a draw holds for them all."
    return PublicPartSection(
        summary,
        is_guessable=test_set in public_parts.guessable(test_set.phase),
        can_draw_again=public_parts.can_draw_again(test_set.phase),
    )
