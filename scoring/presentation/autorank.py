"""What must stand beside a ranking by AutoRank, where its whole description has no room."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring.inference import Ranking


def about_the_field(ranking: Ranking) -> list[str]:
    """Return a sentence for AutoRank, and none for another metric."""
    if ranking.metric != "autorank":
        return []
    return ["AutoRank starts at 1 for the best system, and depends on who else is in the field."]
