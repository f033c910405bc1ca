"""The measure that a metric of the files is added to, or becomes."""

from dataclasses import dataclass, replace
from typing import Self

from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import Measure, Version
from leaderboard.organizing.outside_scores import naming
from leaderboard.organizing.outside_scores.answers import MetricAnswer
from scoring.errors import InputError
from scoring.formats.scores import ScoreSet


@dataclass(frozen=True)
class MetricDescription:
    """One metric of the files in one test set. The two refusals say what is still open."""

    before: Measure | None
    measure: Measure  # It has stand-ins for whatever is open, so that its scores can be shown.
    name_refusal: str
    direction_refusal: str

    @classmethod
    def of(
        cls, score_set: ScoreSet, answer: MetricAnswer, version: Version, replaces_all: bool
    ) -> Self:
        label = answer.label or " ".join(score_set.metric.split())
        before = naming.uploaded_as(label, version)
        direction = answer.higher_is_better
        if direction is None:
            direction = score_set.higher_is_better
        if before is None:
            return cls._of_new(score_set, answer, version, label, direction)
        is_turned = direction is not None and direction != before.higher_is_better
        measure = replace(
            before,
            higher_is_better=before.higher_is_better != is_turned,
            by_people=before.by_people or bool(answer.by_people),
        )
        refusal = ""
        if is_turned and answer.higher_is_better is None and not replaces_all:
            refusal = (
                f"In these files {'higher' if direction else 'lower'} is better, but not in the "
                f"scores that {before.label} has. Give them another name, or replace all of those."
            )
        return cls(before, measure, refusal, "")

    @classmethod
    def _of_new(
        cls,
        score_set: ScoreSet,
        answer: MetricAnswer,
        version: Version,
        label: str,
        direction: bool | None,
    ) -> Self:
        name, name_refusal, direction_refusal = "", "", ""
        try:
            name = naming.free_name(label, version)
        except InputError as error:
            name_refusal = str(error) if label else "The files do not name the metric. Name it."
        if direction is None:
            which = label[: naming.LONGEST_LABEL] or "the metric"
            direction_refusal = f"Say whether higher or lower is better in {which}."
        measure = Measure(
            name=name,
            label=label[: naming.LONGEST_LABEL] or "Unnamed metric",
            signature="",  # It is signed once its scores are stored.
            higher_is_better=direction is not False,
            slow=False,
            kind=Outside.name,
            by_people=score_set.by_people if answer.by_people is None else answer.by_people,
            # To remove or rename a measure makes a version, so no earlier one has this key.
            scores_key=f"{name}@{version.number}",
        )
        return cls(None, measure, name_refusal, direction_refusal)
