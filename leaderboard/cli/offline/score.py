"""`deadheat score`: each system's scores."""

from typing import Any

import click

from leaderboard.cli.offline.console import print_result, terminal_columns
from leaderboard.cli.offline.evaluation import Evaluation, evaluate, file_options, run_options
from leaderboard.cli.offline.metric_options import metric_options
from scoring.tables.scores import format_scores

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
    result = _result(evaluate(**inputs), by_segment)
    print_result(format_scores(result, format, columns=terminal_columns()))


def _result(evaluation: Evaluation, by_segment: bool) -> dict[str, Any]:
    metrics, systems = evaluation.metrics, []
    for name, *statistics in zip(evaluation.names, *evaluation.statistics, strict=True):
        own = list(zip(metrics, statistics, strict=True))
        system = {
            "name": name,
            "scores": {m.name: float(m.score(rows.sum(axis=0))) for m, rows in own},
            "details": {m.name: m.details(rows.sum(axis=0)) for m, rows in own},
        }
        if by_segment:
            system["segment_scores"] = {m.name: m.segment_scores(rows).tolist() for m, rows in own}
        systems.append(system)
    result: dict[str, Any] = {
        "systems": systems,
        "signatures": {m.name: m.signature(evaluation.references) for m in metrics},
        "metrics": {
            m.name: {"label": m.label, "higher_is_better": m.higher_is_better} for m in metrics
        },
    }
    if by_segment:
        result["segments"] = evaluation.numbers
        result["segment_signatures"] = {
            m.name: m.segment_signature(evaluation.references) for m in metrics
        }
    return result
