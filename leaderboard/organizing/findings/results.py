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


@dataclass(frozen=True)
class FindingsResults:
    """What `Publication.results` holds."""

    test_sets: list[PublishedTestSet]
    overall: list[BoardRanking]

    def to_json(self) -> dict[str, Any]:
        """Leave out the pairs. The page needs only the systems, and the download has the pairs."""
        test_sets = [vars(one) | {"rankings": _to_json(one.rankings)} for one in self.test_sets]
        return {"test_sets": test_sets, "overall": _to_json(self.overall)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        test_sets = [
            PublishedTestSet(**one | {"rankings": _from_json(one["rankings"])})
            for one in stored["test_sets"]
        ]
        return cls(test_sets, _from_json(stored["overall"]))


def _to_json(rankings: Sequence[BoardRanking]) -> list[dict[str, Any]]:
    return [ranking.without_pairs().as_dict() for ranking in rankings]


def _from_json(stored: Sequence[dict[str, Any]]) -> list[BoardRanking]:
    return [BoardRanking.from_summary(ranking) for ranking in stored]
