"""What a site knows about a ranking, and a download must say because it travels alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from scoring.wording import listed

if TYPE_CHECKING:
    from scoring.inference import RankedSystem
    from scoring.inference.overall import LeftOutSystem


@dataclass(frozen=True)
class Credit:
    """Who is behind a system, and what kind of entry it is."""

    full_name: str  # with its team, so that no two systems of a ranking have the same
    team: str = ""
    track: str = ""
    contrastive: bool = False
    baseline: bool = False
    derived: bool = False
    team_entries: int | None = None  # how many of its team's entries were scored, if that is told
    after_results: bool = False  # it came to a board that stayed open, and is not official
    system_names: Sequence[str] = ()  # In an overall table a row has its team's name, and these.
    rated_only: bool = False  # No metric scores it, as with a human reference.


@dataclass(frozen=True)
class Scope:
    """Which entries a ranking is among and which segments it rests on, in words."""

    subject: str  # the task and the test set
    filter: str  # such as "primary entries"
    part: str  # such as "public part"
    version: str  # such as "2"

    @property
    def sentence(self) -> str:
        return f"{self.subject}: {self.filter}, on the {self.part}, version {self.version}."


@dataclass(frozen=True)
class Context:
    """What a site adds to a ranking. The commands rank plain files, and use `NO_CONTEXT`."""

    scope: Scope | None = None
    credits: Mapping[str, Credit] = field(default_factory=dict)  # by id, also of unranked entries
    notes: Sequence[str] = ()  # sentences that stand beside the ranking on its page
    # These are further columns for the end of a ranking's CSV, by heading and then by id.
    more_columns: Mapping[str, Mapping[str, str | float]] = field(default_factory=dict)

    def credit(self, system: RankedSystem | LeftOutSystem) -> Credit:
        return self.credits.get(system.id) or Credit(system.name)

    def has_unranked(self, systems: Sequence[RankedSystem]) -> bool:
        """Say whether there are entries besides these systems, which lack the ranking's score."""
        return len(self.credits) > len(systems)

    def with_full_names(self, systems: Sequence[RankedSystem]) -> list[RankedSystem]:
        return [replace(system, name=self.credit(system).full_name) for system in systems]

    def columns(self, systems: Sequence[RankedSystem | LeftOutSystem]) -> dict[str, list[str]]:
        """Return, by their headings, those columns about the entries that have anything in them."""
        credits = [self.credit(system) for system in systems]
        columns = {
            "System's name": [listed(credit.system_names, most=3) for credit in credits],
            "Track": [credit.track for credit in credits],
            "Kind": [self.mark(credit) for credit in credits],
            "Team's entries": [str(credit.team_entries or "") for credit in credits],
        }
        return {heading: cells for heading, cells in columns.items() if any(cells)}

    def small_print(self, system: RankedSystem | LeftOutSystem) -> str:
        """Return what the `columns` would say of one system, for a table with no room for them."""
        credit = self.credit(system)
        tries = f"team's entries: {credit.team_entries}" if credit.team_entries else ""
        facts = listed(credit.system_names, most=3), credit.track, self.mark(credit), tries
        return ", ".join(filter(None, facts))

    def mark(self, credit: Credit) -> str:
        """Return the word that marks an entry's kind, or nothing for a team's primary one."""
        if credit.derived:
            return "derived"
        if credit.after_results:
            return "after the results"
        if credit.rated_only:
            return "only rated"
        if credit.baseline:
            return "baseline" if self._has_teams else ""
        return "contrastive" if credit.contrastive else ""

    @cached_property
    def _has_teams(self) -> bool:
        """Say whether any entry is a team's. If not, "baseline" on every row would say nothing."""
        return not all(credit.baseline for credit in self.credits.values())

    def opening(self, *sentences: str) -> list[str]:
        """Return what stands under a title: the scope, and those sentences that are not empty."""
        scope = self.scope.sentence if self.scope else ""
        return [sentence for sentence in (scope, *sentences) if sentence]


NO_CONTEXT = Context()
