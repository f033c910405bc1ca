"""Warnings that a test set's metrics, as they are set up, do not suit its text or an entry's."""

from collections.abc import Sequence

from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Measure, Version
from scoring.metrics import MetricOptions
from scoring.metrics.base import References
from scoring.metrics.suitability import MetricsInUse

_HOW_TO_SPLIT = (
    "Outputs with line breaks tend to score higher. In the test set's settings, under "
    "“Metric options”, have ROUGE-Lsum split lines into sentences."
)


def for_organizers(
    measures: Sequence[Measure], options: MetricOptions, references: References
) -> list[str]:
    """Return the warnings about a version with these measures and scored references."""
    return list(_in_use(measures, options).warnings(references, {}, _HOW_TO_SPLIT))


def for_participant(version: Version, output: Sequence[str]) -> list[str]:
    """Return the warnings about an output. They are the same whatever the references hold."""
    return list(_in_use(version.measures, version.options).participant_warnings(output))


def _in_use(measures: Sequence[Measure], options: MetricOptions) -> MetricsInUse:
    return MetricsInUse([one.name for one in measures if kind_of(one).has_scoring_job], options)
