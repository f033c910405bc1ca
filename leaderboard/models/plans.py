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


@dataclass(frozen=True)
class PlannedTestSet:
    slug: str
    title: str
    version: int  # the version's id
    version_number: int
    split: int  # the id of its `Split`
    method: Method
    systems: list[PlannedSystem]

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
        )


@dataclass(frozen=True)
class FindingsPlan:
    test_sets: list[PlannedTestSet]
    part: str  # the `Part` of each test set that is ranked
    percent: int  # the size of the public part
    overall: bool  # whether there is an overall ranking too
    # This is the task's `Board`, which changes no ranking. Early plans do not have it.
    live_board: str = field(default="", compare=False)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        test_sets = [PlannedTestSet.from_json(test_set) for test_set in stored["test_sets"]]
        live_board = stored.get("live_board", "")
        return cls(test_sets, stored["part"], stored["percent"], stored["overall"], live_board)
