"""The corrections that can change the metrics: going back, and removing outside scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from leaderboard.evaluation import versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.kinds.autorank import parts_in_words
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.evaluation.resegmenting.signatures import signed
from leaderboard.models import Measure, Version
from leaderboard.organizing.corrections.applying import OvertakenError
from leaderboard.organizing.corrections.base import Corrected, Correction
from leaderboard.rules import offered_metrics
from scoring import formats
from scoring.errors import InputError


@dataclass(frozen=True)
class GoingBack(Correction):
    """Brings back the text of an earlier version, and its metrics with their outside scores.

    With `keep_metrics`, the metrics and the outside scores stay as they are now.
    """

    kind = "back"

    version: int
    keep_metrics: bool = False
    # These are the names of the metrics at its preview. Others can join without a new version.
    previewed_metrics: list[str] | None = None

    def as_previewed_on(self, latest: Version) -> Self:
        return replace(self, previewed_metrics=[measure.name for measure in latest.measures])

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        test_set = latest.test_set
        earlier = next((one for one in test_set.history if one.number == self.version), None)
        if earlier is None:
            raise InputError(f"There is no version {self.version}; the latest is {latest.number}.")
        its_text = versions.whole(earlier)
        if self.keep_metrics:
            return Corrected(its_text, f"Went back to the text of version {self.version}.")
        # The language is a setting of the test set, and so does not go back.
        options = replace(earlier.options, lang=test_set.target_lang)
        choice = replace(MetricChoice.of(earlier), options=options)
        in_use = {measure.name for measure in latest.measures}
        if self.previewed_metrics and not in_use.issubset(self.previewed_metrics):
            raise OvertakenError("A metric was added since the preview. Nothing was changed.")
        offered_metrics.require_offered(name for name in choice.names if name not in in_use)
        what = [f"Went back to version {self.version}."]
        # Other references give other signatures too, so both sides are signed for the same ones.
        measures = choice.measures([text.only_scored(one) for one in text.references])
        if change := describe_choice(latest, measures, resegment=choice.resegment):
            what.append(change)
        return Corrected(its_text, " ".join(what), choice)


@dataclass(frozen=True)
class ScoresRemoval(Correction):
    """Removes the outside scores of this name. Earlier versions keep them.

    Scores that AutoRank combines are refused, as its ranking would change unasked.
    """

    kind = "remove-scores"

    metric: str

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        choice = MetricChoice.of(latest)
        measure = choice.known.get(self.metric)
        if measure is None or kind_of(measure).has_scoring_job or measure.parts:
            raise InputError(f"This test set has no outside scores named “{self.metric}” now.")
        others = [one for one in latest.measures if one != measure]
        if not others:
            raise InputError(
                f"{measure.label} is the only metric. Add another in the test set's settings first."
            )
        rest = replace(choice, names=[one.name for one in others])
        return Corrected(text, describe_change(latest.measures, others), rest)


def describe_choice(latest: Version, measures: Sequence[Measure], *, resegment: bool) -> str:
    """Return the sentences that say how these metrics and this setting differ from a version's."""
    before, sentences = latest.measures, []
    if resegment != bool(latest.resegment):
        sentences.append(f"Turned resegmentation {'on' if resegment else 'off'}.")
        before, measures = ([signed(one, None) for one in side] for side in (before, measures))
    if list(measures) != before:
        sentences.append(describe_change(before, measures))
    return " ".join(sentences)


def describe_change(before: Sequence[Measure], after: Sequence[Measure]) -> str:
    """Return the sentences of a version's note that say how its metrics have changed."""
    old = {measure.name: measure for measure in before}
    new = {measure.name: measure for measure in after}
    sentences = [f"Added {measure.label}." for measure in after if measure.name not in old]
    sentences += [f"Removed {measure.label}." for measure in before if measure.name not in new]
    for measure in after:
        if measure.name in old and measure != old[measure.name]:
            sentences.append(kind_of(measure).change_note())
        if measure.parts and measure != old.get(measure.name):
            sentences.append(f"{measure.label} combines {parts_in_words(after, measure)}.")
    if after[0].name != before[0].name:
        sentences.append(f"Made {after[0].label} the official metric.")
    return " ".join(sentences) or "Put the metrics in another order."
