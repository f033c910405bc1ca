"""What published findings rest on. It is fixed at the moment that an organizer publishes."""

from dataclasses import dataclass, field
from typing import Any, Self

from scoring.inference import Method


@dataclass(frozen=True)
class PlannedSystem:
    """An official entry, with the names that it had when the findings were published."""

    id: int  # of the submission
    name: str  # unique within its test set
    team: str
    track: str
    baseline: bool
    contender: str  # ties it to its entries for the other test sets
    # This counts the team's scored entries. It changes no ranking, so it calls for no new findings.
    team_entries: int | None = field(default=None, compare=False)
    # This is the name that its team gave it, which need not be unique. Early plans do not have it.
    entered_as: str = field(default="", compare=False)
    rated_only: bool = False


@dataclass(frozen=True)
class PlannedTestSet:
    slug: str
    title: str
    version: int  # the version's id
    version_number: int
    split: int  # the id of its `Split`
    method: Method
    systems: list[PlannedSystem]
    counts_overall: bool = True
    # For each measure whose statistics can change, this has a digest of the systems' revisions.
    revisions: dict[str, str] = field(default_factory=dict)
    # These name the version's measures, as others may join it later. Early plans do not have them.
    measures: list[str] = field(default_factory=list, compare=False)

    @property
    def scored_systems(self) -> list[PlannedSystem]:
        """Return the systems that metrics score. The others are only rated, and give no text."""
        return [system for system in self.systems if not system.rated_only]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            slug=stored["slug"],
            title=stored["title"],
            version=stored["version"],
            version_number=stored["version_number"],
            split=stored["split"],
            method=Method(**stored["method"]),
            systems=[PlannedSystem(**system) for system in stored["systems"]],
            counts_overall=stored.get("counts_overall", True),
            revisions=stored.get("revisions", {}),
            measures=stored.get("measures", []),
        )


@dataclass(frozen=True)
class FindingsPlan:
    test_sets: list[PlannedTestSet]
    part: str  # the `Part` of each test set that is ranked
    percent: int  # the size of the public part
    overall: bool  # whether they get an overall ranking; in early plans, not if one had no entry
    # This is the phase's `Board`, which changes no ranking. Early plans do not have it.
    live_board: str = field(default="", compare=False)
    # These are the titles of the test sets that had no entry. Early plans do not have them.
    without_entries: list[str] = field(default_factory=list, compare=False)
    missing_counts_as_worst: bool = False
    # These tracks get an overall table of their own. Early plans have none.
    tracks: list[str] = field(default_factory=list)

    @property
    def counting(self) -> list[PlannedTestSet]:
        """Return the test sets of the overall tables."""
        return [one for one in self.test_sets if self.overall and one.counts_overall]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            test_sets=[PlannedTestSet.from_json(test_set) for test_set in stored["test_sets"]],
            part=stored["part"],
            percent=stored["percent"],
            overall=stored["overall"],
            live_board=stored.get("live_board", ""),
            without_entries=stored.get("without_entries", []),
            missing_counts_as_worst=stored.get("missing_counts_as_worst", False),
            tracks=stored.get("tracks", []),
        )
