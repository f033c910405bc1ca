"""The rankings of published findings, and the form in which they are stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from leaderboard.evaluation.board_ranking import BoardRanking


@dataclass(frozen=True)
class PublishedTestSet:
    slug: str
    title: str
    version_number: int
    rankings: list[BoardRanking]  # the official metric first
    command: str  # gives the same rankings from the files of the download

    def to_json(self) -> dict[str, Any]:
        return {
            "slug": self.slug,
            "title": self.title,
            "version_number": self.version_number,
            "rankings": _to_json(self.rankings),
            "command": self.command,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            slug=stored["slug"],
            title=stored["title"],
            version_number=stored["version_number"],
            rankings=_from_json(stored["rankings"]),
            command=stored["command"],
        )


@dataclass(frozen=True)
class FindingsResults:
    """What `Publication.results` holds."""

    test_sets: list[PublishedTestSet]
    overall: list[BoardRanking]

    def to_json(self) -> dict[str, Any]:
        """Leave out the pairs. The page needs only the systems, and the download has the pairs."""
        test_sets = [test_set.to_json() for test_set in self.test_sets]
        return {"test_sets": test_sets, "overall": _to_json(self.overall)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        test_sets = [PublishedTestSet.from_json(test_set) for test_set in stored["test_sets"]]
        return cls(test_sets, _from_json(stored["overall"]))


def _to_json(rankings: Sequence[BoardRanking]) -> list[dict[str, Any]]:
    return [ranking.without_pairs().as_dict() for ranking in rankings]


def _from_json(stored: Sequence[dict[str, Any]]) -> list[BoardRanking]:
    return [BoardRanking.from_summary(ranking) for ranking in stored]
