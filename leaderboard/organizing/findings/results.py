"""The rankings of published findings, and the form in which they are stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from leaderboard.config.lru import LruCache
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.models import Publication
from leaderboard.results.labelled_table import OverallResult

_read: LruCache["FindingsResults"] = LruCache(2)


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
class PublishedOverall:
    """The overall tables of one track, or with no track of all."""

    track: str
    tables: list[OverallResult]  # the official metric first
    command: str  # gives the same tables from the files of the download; early findings have none

    def to_json(self) -> dict[str, Any]:
        tables = [one.table.add_to(one.ranking.without_pairs().as_dict()) for one in self.tables]
        return {"track": self.track, "overall": tables, "overall_command": self.command}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        tables = [OverallResult.from_json(table) for table in stored["overall"]]
        return cls(stored.get("track", ""), tables, stored.get("overall_command", ""))


@dataclass(frozen=True)
class FindingsResults:
    """What `Publication.results` holds."""

    test_sets: list[PublishedTestSet]
    overall: PublishedOverall
    tracks: list[PublishedOverall]

    @staticmethod
    def of(publication: Publication) -> "FindingsResults":
        """Return the results of finished findings. They never change, and can be megabytes."""
        key = publication.results_digest
        return _read.get(key, lambda: FindingsResults.from_json(publication.results or {}))

    @property
    def all_overall(self) -> list[PublishedOverall]:
        """Return the overall tables of all tracks together and of each, as far as there are any."""
        return [one for one in (self.overall, *self.tracks) if one.tables]

    def to_json(self) -> dict[str, Any]:
        """Leave out the pairs. The page needs only the systems, and the download has the pairs."""
        return {
            "test_sets": [test_set.to_json() for test_set in self.test_sets],
            **self.overall.to_json(),
            "tracks": [track.to_json() for track in self.tracks],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            test_sets=[PublishedTestSet.from_json(test_set) for test_set in stored["test_sets"]],
            overall=PublishedOverall.from_json(stored),
            tracks=[PublishedOverall.from_json(track) for track in stored.get("tracks", [])],
        )


def _to_json(rankings: Sequence[BoardRanking]) -> list[dict[str, Any]]:
    return [ranking.without_pairs().as_dict() for ranking in rankings]


def _from_json(stored: Sequence[dict[str, Any]]) -> list[BoardRanking]:
    return [BoardRanking.from_summary(ranking) for ranking in stored]
