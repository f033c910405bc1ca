"""A ranking by a metric that combines others, which keeps each system's score by every one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoring.inference.ranking import Ranking
from scoring.wording import decimals

# This stands before each part's signature, in that of the metric that combines them.
PART_SEPARATOR = " & "


@dataclass(frozen=True)
class PartScores:
    """One of the metrics that a ranking combines, with the score of each system by its id."""

    metric: str
    label: str
    higher_is_better: bool
    scores: Mapping[str, float]

    def written(self) -> dict[str, str]:
        """Return the scores with the decimals that the metric's own ranking would have."""
        places = decimals(self.scores.values())
        return {system_id: f"{score:.{places}f}" for system_id, score in self.scores.items()}


@dataclass(frozen=True)
class RankingWithParts(Ranking):
    """A ranking that may combine metrics. A site stores all its rankings as these."""

    parts: list[PartScores] = field(default_factory=list, kw_only=True)

    def as_dict(self) -> dict[str, Any]:
        """Return the ranking's JSON, in which the parts are listed and each system has `parts`."""
        ranking = super().as_dict()
        if not self.parts:
            return ranking
        ranking["parts"] = [
            {"metric": part.metric, "label": part.label, "higher_is_better": part.higher_is_better}
            for part in self.parts
        ]
        for system in ranking["systems"]:
            system["parts"] = {part.metric: part.scores[system["id"]] for part in self.parts}
        return ranking


def parts_of(ranking: Ranking) -> Sequence[PartScores]:
    """Return the metrics that the ranking combines. Most rankings have none."""
    return ranking.parts if isinstance(ranking, RankingWithParts) else ()


def signature_lines(signature: str) -> list[str]:
    """Return once each of the signatures that a mean over test sets or a combination joins."""
    of_test_sets = signature.split(" + ")
    return list(dict.fromkeys(line for own in of_test_sets for line in own.split(PART_SEPARATOR)))


def read_parts(stored: Mapping[str, Any]) -> list[PartScores]:
    """Return the parts from the JSON of any ranking."""
    return [
        PartScores(
            **part, scores={one["id"]: one["parts"][part["metric"]] for one in stored["systems"]}
        )
        for part in stored.get("parts", [])
    ]
