"""`deadheat score`: each system's scores."""

import click

from leaderboard.cli.offline.console import print_result, terminal_columns
from leaderboard.cli.offline.evaluation import Evaluation, evaluate
from leaderboard.cli.offline.file_options import InputFiles, docs_option, file_options, run_options
from leaderboard.cli.offline.metric_options import metric_options
from scoring.formats import Selection
from scoring.metrics import Metric, MetricOptions
from scoring.tables.scores import ReportedMetric, ScoreReport, SystemScores, format_scores

_EXAMPLES = """\b
Examples:
  deadheat score -r ref.txt system.txt
  deadheat score -r refA.txt -r refB.txt -m bleu,chrf++,ter systems/*.txt
  deadheat score -r ref.zh --lang zh --format json system.zh
  deadheat score -r summaries.txt -m rouge1,rouge2,rougeL model.txt
  deadheat score -r ref.txt --by-segment --format csv system.txt
  deadheat score -r ref.txt --resegment --docs talks.txt speech.txt
  translate < source.txt | deadheat score -r ref.txt
"""


@click.command("score", epilog=_EXAMPLES, short_help="Score outputs against references.")
@file_options
@docs_option
@metric_options
@click.option("--by-segment", is_flag=True, help="Give a score for each segment.")
@run_options
def command(
    files: InputFiles,
    metrics: list[Metric],
    options: MetricOptions,
    by_segment: bool,
    format: str,
    jobs: int | None,
    selection: Selection,
) -> None:
    """Score each SYSTEM's output against the references.

    With - or no SYSTEM, the output is read from standard input. A plug-in metric that reads no
    reference takes --source instead. To learn whether two scores really differ, use
    `deadheat rank`.
    """
    evaluation = evaluate(files, selection, metrics, options, jobs)
    report = _report(evaluation, by_segment)
    print_result(format_scores(report, format, columns=terminal_columns()))


def _report(evaluation: Evaluation, by_segment: bool) -> ScoreReport:
    systems = [_system_scores(evaluation, at, by_segment) for at in range(len(evaluation.names))]
    metrics = {
        metric.name: ReportedMetric(
            metric.label,
            metric.higher_is_better,
            evaluation.signature(metric),
            evaluation.segment_signature(metric) if by_segment else "",
        )
        for metric in evaluation.metrics
    }
    return ScoreReport(metrics, systems, evaluation.numbers if by_segment else None)


def _system_scores(evaluation: Evaluation, at: int, by_segment: bool) -> SystemScores:
    """Return the scores by every metric of the system at this place."""
    scores, details, segment_scores = {}, {}, {}
    for metric, by_system in zip(evaluation.metrics, evaluation.statistics, strict=True):
        statistics = by_system[at]
        totals = statistics.sum(axis=0)
        scores[metric.name] = float(metric.score(totals))
        details[metric.name] = metric.details(totals)
        if by_segment:
            segment_scores[metric.name] = metric.segment_scores(statistics).tolist()
    return SystemScores(evaluation.names[at], scores, details, segment_scores)
