"""A ranking with what only the site knows about it, and the form in which it is stored."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from leaderboard.evaluation import arrays
from leaderboard.models import BaseRanking
from scoring.inference import Method, RankedSystem, Ranking, RatedSystem
from scoring.inference.pairs import PairList
from scoring.inference.part_scores import RankingWithParts, read_parts


@dataclass(frozen=True)
class Entrant:
    """Who entered a system, and in which track."""

    team: str
    track: str
    baseline: bool
    team_entries: int | None = None  # how many of the team's entries were scored, if that is told
    derived: bool = False
    after_results: bool = False
    rated_only: bool = False


@dataclass(frozen=True)
class BoardRanking(RankingWithParts):
    """The library's ranking, as the site shows and exports it.

    The mappings go by the systems' ids. An overall ranking has no `is_primary`, and a ranking
    has no `entrants` until it is labelled for a visitor or for the findings.
    """

    segments: int  # how many it rests on
    is_primary: Mapping[str, bool] = field(default_factory=dict)
    entrants: Mapping[str, Entrant] = field(default_factory=dict)
    answers: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # never stored
    lacks_tied: bool = False  # It was stored by a release that did not find the runs of ties.
    about_round: str = ""  # For a round of rating, this ends the sentence "The scores are ...".

    @classmethod
    def of(cls, ranking: Ranking, segments: int) -> Self:
        return cls(**vars(ranking), segments=segments)

    @property
    def without_score(self) -> str:
        """Return the words that stand in the place of a score that an entry lacks."""
        if not self.about_round:
            return "not scored"
        return "not rated in this round" if self.systems else "not scored on these segments"

    @property
    def not_scored_by_it(self) -> str:
        """Return the same as the end of a sentence about such an entry."""
        return self.without_score if self.about_round else f"not scored by {self.label}"

    def as_dict(self) -> dict[str, Any]:
        """Return the library's JSON, with the site's keys added."""
        ranking = super().as_dict()
        ranking["segments"] = self.segments
        if self.about_round:
            ranking["about_round"] = self.about_round
        for system in ranking["systems"]:
            if system["id"] in self.is_primary:
                system["primary"] = self.is_primary[system["id"]]
            if system["id"] in self.entrants:
                system |= vars(self.entrants[system["id"]])
            if system["id"] in self.answers:
                system["answers"] = self.answers[system["id"]]
        return ranking

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> Self:
        """Read what `as_dict` wrote, all but the pairs."""
        method = dict(summary["method"])
        units = method.pop("units")
        systems = summary["systems"]
        return cls(
            metric=summary["metric"],
            label=summary["label"],
            higher_is_better=summary["higher_is_better"],
            signature=summary["signature"],
            method=Method(**method),
            units=units,
            systems=[_read_system(system) for system in systems],
            pairs=[],
            description=summary["description"],
            warnings=summary["warnings"],
            tied=summary.get("tied", []),
            parts=read_parts(summary),
            lacks_tied="tied" not in summary,
            segments=summary["segments"],
            about_round=summary.get("about_round", ""),
            is_primary={one["id"]: one["primary"] for one in systems if "primary" in one},
            entrants={one["id"]: _read_entrant(one) for one in systems if "team" in one},
        )

    def without_pairs(self) -> Self:
        return replace(self, pairs=[])

    def write_to(self, row: BaseRanking) -> None:
        """Put the ranking into a row, without names, so that one row serves every visitor."""
        nameless = [replace(system, name="") for system in self.systems]
        row.summary = replace(self, systems=nameless, pairs=[]).as_dict()
        del row.summary["pairs"]
        row.pairs = arrays.pack(PairList.of(self.pairs, self.systems).table)


def fingerprint(*inputs: object) -> str:
    """Return a digest of all that a result is built from, to tell when it must be built again."""
    return hashlib.sha256(json.dumps(inputs, default=str).encode()).hexdigest()


def _read_entrant(stored: Mapping[str, Any]) -> Entrant:
    """Read who entered a system. Keys that an earlier release did not store have defaults."""
    return Entrant(**{key.name: stored[key.name] for key in fields(Entrant) if key.name in stored})


def _read_system(stored: Mapping[str, Any]) -> RankedSystem:
    system = RankedSystem(
        id=stored["id"],
        name=stored["name"],
        score=stored["score"],
        ci=tuple(stored["ci"]),
        group=stored["group"],
        rank=tuple(stored["rank"]),
    )
    if "segments" in stored:
        return RatedSystem(
            **vars(system), segments=stored["segments"], untested=stored.get("untested", 0)
        )
    return system
