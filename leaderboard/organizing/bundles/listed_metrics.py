"""A listed test set's metrics: computed ones, its outside scores, and AutoRank over either."""

from collections.abc import Mapping

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Measure
from leaderboard.organizing.bundles.faults import Faults
from leaderboard.organizing.bundles.listed_test_sets import ListedTestSet
from leaderboard.organizing.bundles.score_files import ScoreChoice
from leaderboard.organizing.bundles.toml_tables import suggestion
from leaderboard.rules import offered_metrics
from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.metrics import get_metric


def choose(listed: ListedTestSet, scores: ScoreChoice, faults: Faults) -> MetricChoice | None:
    """Return the listed metrics, then the other outside scores, or None if they are at fault."""
    outside = _outside_measures(listed, scores, faults)
    name_of_label = {measure.label.casefold(): name for name, measure in outside.items()}

    def name_of(written: str) -> str:
        return name_of_label.get(written.casefold(), written)

    names = list(map(name_of, listed.scoring.metrics))
    resegment = listed.scoring.resegment
    choice = MetricChoice([*names, *outside], listed.metric_options, outside, resegment=resegment)
    if not scores.is_whole:  # Any name could mean the scores that were not read.
        return None
    computed = [name for name in names if name not in outside and not choice.is_autorank(name)]
    usable = []
    for name in computed:
        with faults.at(listed.scoring.place_of_metrics or listed.place):
            offered_metrics.require_offered([name])
            get_metric(name, listed.metric_options)
            usable.append(name)
    if usable != computed:
        return None
    with faults.at(f"{listed.place}, autorank"):
        if listed.scoring.autorank is not None:
            choice = _with_autorank(choice, list(map(name_of, listed.scoring.autorank)))
        if any(map(choice.is_autorank, choice.names)):
            choice.measures(references=[])  # This refuses parts that cannot be combined.
        return choice
    return None


def _outside_measures(
    listed: ListedTestSet, scores: ScoreChoice, faults: Faults
) -> Mapping[str, Measure]:
    measures: dict[str, Measure] = {}
    for one in scores.chosen:
        if one.metric.name in measures:
            problem = f"Two sets of scores are called “{one.metric.label}”. Give one another label."
            faults.add(f"{listed.place}, outside_scores", problem)
        measures[one.metric.name] = one.measure
    return measures


def _with_autorank(choice: MetricChoice, parts: list[str]) -> MetricChoice:
    offered = [name.lower() for name in choice.names if not choice.is_autorank(name)]
    for part in parts:
        if part.lower() not in offered:
            hint = suggestion(part, set(offered))
            raise InputError(f"The test set has no metric “{shown(part)}” to combine. {hint}")
    return choice.with_autorank(parts)
