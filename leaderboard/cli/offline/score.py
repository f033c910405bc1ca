"""`deadheat score`: each system's scores."""

from typing import Any

import click

from leaderboard.cli.offline.console import print_result, terminal_columns
from leaderboard.cli.offline.evaluation import Evaluation, evaluate, file_options, run_options
from leaderboard.cli.offline.metric_options import metric_options
from scoring.tables.scores import ReportedMetric, ScoreReport, SystemScores, format_scores

_EXAMPLES = """\b
Examples:
  deadheat score -r ref.txt system.txt
  deadheat score -r refA.txt -r refB.txt -m bleu,chrf++,ter systems/*.txt
  deadheat score -r ref.zh --lang zh --format json system.zh
  deadheat score -r summaries.txt -m rouge1,rouge2,rougeL model.txt
  deadheat score -r ref.txt --by-segment --format csv system.txt
  translate < source.txt | deadheat score -r ref.txt
"""


@click.command("score", epilog=_EXAMPLES, short_help="Score outputs against references.")
@file_options
@metric_options
@click.option("--by-segment", is_flag=True, help="Give a score for each segment.")
@run_options
def command(by_segment: bool, format: str, **inputs: Any) -> None:
    """Score each SYSTEM's output against the references.

    With - or no SYSTEM, the output is read from standard input. To learn whether two scores
    really differ, use `deadheat rank`.
    """
    report = _report(evaluate(**inputs), by_segment)
    print_result(format_scores(report, format, columns=terminal_columns()))


def _report(evaluation: Evaluation, by_segment: bool) -> ScoreReport:
    systems = []
    for name, *statistics in zip(evaluation.names, *evaluation.statistics, strict=True):
        scores, details, segment_scores = {}, {}, {}
        for metric, rows in zip(evaluation.metrics, statistics, strict=True):
            totals = rows.sum(axis=0)
            scores[metric.name] = float(metric.score(totals))
            details[metric.name] = metric.details(totals)
            if by_segment:
                segment_scores[metric.name] = metric.segment_scores(rows).tolist()
        systems.append(SystemScores(name, scores, details, segment_scores))
    metrics = {
        metric.name: ReportedMetric(
            metric.label,
            metric.higher_is_better,
            metric.signature(evaluation.references),
            metric.segment_signature(evaluation.references) if by_segment else "",
        )
        for metric in evaluation.metrics
    }
    return ScoreReport(metrics, systems, evaluation.numbers if by_segment else None)
