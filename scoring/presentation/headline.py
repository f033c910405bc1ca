"""The result of a ranking: one sentence, and the rows that stand out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from scoring.wording import counted, listed

if TYPE_CHECKING:
    from scoring.inference import RankedSystem

WHAT_BOLD_MEANS = "No system is significantly better than one in bold."
_MOST_NAMES = 5


def headline(
    systems: Sequence[RankedSystem],
    name: Callable[[RankedSystem], str] = attrgetter("name"),
    *,
    has_unranked: bool = False,
) -> str:
    """Say who leads among the systems, which come best first, or nothing if there are none.

    `name` writes a system's name. It may return markup, as the rest is only letters, digits and
    plain punctuation. `has_unranked` says that there are entries without this score.
    """
    if not systems:
        return ""
    if len(systems) == 1:
        return f"{name(systems[0])} is the only system in this ranking."
    unbeaten = [system for system in systems if system.unbeaten]
    if not unbeaten:  # Pairs that were rated on different segments can beat each other in a ring.
        return "No system is unbeaten: each is significantly worse than some other."
    names = listed([name(system) for system in unbeaten], most=_MOST_NAMES)
    if not all(system.was_tested_against_all for system in unbeaten):
        return (
            f"There is no clear lead: {names} {'is' if len(unbeaten) == 1 else 'are'} unbeaten, "
            "but some systems were rated on no common segment and cannot be compared."
        )
    if len(unbeaten) == 1:
        return _one_leader(unbeaten[0], names, has_unranked)

    are_many = len(unbeaten) > _MOST_NAMES
    if len(unbeaten) == len(systems) and are_many:
        return f"All {len(systems):,} systems are tied for first: no two differ significantly."
    if all(system.unbeaten for system in systems[: len(unbeaten)]):
        if are_many:
            return f"{len(unbeaten):,} systems are tied for first: {names}."
        return f"{names} are tied for first."

    gap = next(place for place, system in enumerate(systems) if not system.unbeaten)
    return (
        f"{names} are unbeaten and share the lead, although {name(unbeaten[gap])} stands below "
        f"{name(systems[gap])}, which is beaten."
    )


def highlighted_rows(systems: Sequence[RankedSystem]) -> set[int]:
    """Return the rows of the unbeaten systems. A system that has no rival is not highlighted."""
    if len(systems) < 2:
        return set()
    return {row for row, system in enumerate(systems) if system.unbeaten}


def _one_leader(leader: RankedSystem, name: str, has_unranked: bool) -> str:
    # Its worst place is 1 plus the number of systems that it does not beat.
    not_beaten_by_it = leader.rank[1] - 1
    if not_beaten_by_it == 0:
        rival = "ranked system" if has_unranked else "system"
        return f"{name} wins: it is significantly better than every other {rival}."
    return (
        f"{name} is the only unbeaten system, but it is not significantly better than "
        f"{counted(not_beaten_by_it, 'other')}."
    )
