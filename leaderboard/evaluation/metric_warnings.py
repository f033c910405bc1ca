"""Warnings that a test set's metrics, as they are set up, do not suit its text or an entry's."""

from collections.abc import Sequence

from leaderboard.evaluation import versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Measure, Submission, TestSet, Version
from scoring.metrics import MetricOptions
from scoring.metrics.base import References
from scoring.metrics.suitability import OUTPUT_RUNS_ON, MetricsInUse

_HOW_TO_SPLIT = (
    "Outputs with line breaks tend to score higher. In the test set's settings, under "
    "“Metric options”, have ROUGE-Lsum split lines into sentences."
)
_SEGMENTS_FOR_A_PAGE = 50


def for_organizers(
    measures: Sequence[Measure], options: MetricOptions, references: References
) -> list[str]:
    """Return the warnings about a version with these measures and scored references."""
    return list(_in_use(measures, options).warnings(references, {}, _HOW_TO_SPLIT))


def of_version(version: Version) -> list[str]:
    """Return all of a version's warnings for organizers.

    A release that could not split sentences stored none about that. For such a version, the first
    segments are looked at now.
    """
    was_checked = "split_sentences" in version.metric_options
    if was_checked or not _takes_lines_for_sentences(version):
        return list(version.warnings)
    first = versions.segments(version, range(1, _SEGMENTS_FOR_A_PAGE + 1))
    references = list(zip(*(one.references for one in first if one.scored), strict=True))
    return [*version.warnings, *for_organizers(version.measures, version.options, references)]


def for_participant(version: Version, output: Sequence[str]) -> list[str]:
    """Return the warnings about an output. They are the same whatever the references hold."""
    return list(_in_use(version.measures, version.options).participant_warnings(output))


def drop_outdated(test_set: TestSet) -> None:
    """Take the warning about line breaks off the entries, once those no longer change a score.

    Call it outside a job's transaction, as a request locks an entry before it locks a job.
    """
    *earlier, latest = map(_takes_lines_for_sentences, test_set.history)
    if latest or not any(earlier):
        return
    for entry_id, stored in list(test_set.submissions.values_list("pk", "warnings")):
        if OUTPUT_RUNS_ON in stored:
            unchanged = Submission.objects.filter(pk=entry_id, warnings=stored)
            unchanged.update(warnings=[one for one in stored if one != OUTPUT_RUNS_ON])


def _takes_lines_for_sentences(version: Version) -> bool:
    return _in_use(version.measures, version.options).takes_lines_for_sentences


def _in_use(measures: Sequence[Measure], options: MetricOptions) -> MetricsInUse:
    return MetricsInUse([one.name for one in measures if kind_of(one).has_scoring_job], options)
