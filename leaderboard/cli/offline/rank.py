"""`deadheat rank`: systems in order, and which of their differences are real."""

from typing import Any

import click

from leaderboard.cli.offline.console import print_result, progress, terminal_columns, warn
from leaderboard.cli.offline.evaluation import FILE, evaluate, file_options, run_options
from leaderboard.cli.offline.metric_options import method_options, metric_options
from scoring.inference import Entry, Method, rank_statistics
from scoring.tables import format_rankings

_EXAMPLES = """\b
Examples:
  deadheat rank -r ref.txt systems/*.txt
  deadheat rank -r ref.txt -m bleu --pairs baseline.txt new.txt
  deadheat rank -r ref.txt --docs documents.tsv --correction max-t systems/*.txt
  deadheat rank -r ref.txt -m chrf --format latex systems/*.txt > table.tex
  deadheat rank -r wmt.all.xml wmt.all.xml
"""


@click.command("rank", epilog=_EXAMPLES, short_help="Rank outputs, with intervals and tied groups.")
@file_options
@click.option(
    "--docs",
    "documents",
    metavar="FILE",
    type=FILE,
    help="For each segment a line with its document id, or domain, tab, id.",
)
@metric_options
@method_options
@click.option("--pairs", is_flag=True, help="Show every pair's lead, win share and p-value.")
@run_options
def command(method: Method, pairs: bool, format: str, **inputs: Any) -> None:
    """Rank the SYSTEMs by each metric, with 95% intervals and a significance test for every pair.

    A line is drawn wherever every system above it is significantly better than every system
    below. A SYSTEM named - is read from standard input.
    """
    evaluation = evaluate(**inputs)
    rankings = []
    for metric, statistics in zip(evaluation.metrics, evaluation.statistics, strict=True):
        # Names are unique here, and as ids they owe nothing to the order of the arguments.
        entries = list(map(Entry, evaluation.names, evaluation.names, statistics))
        with progress(f"Ranking by {metric.label}") as report:
            ranking = rank_statistics(
                metric,
                entries,
                signature=metric.signature(evaluation.references),
                documents=evaluation.documents,
                method=method,
                progress=report,
            )
        rankings.append(ranking.as_dict())
    for warning in dict.fromkeys(text for ranking in rankings for text in ranking["warnings"]):
        warn(warning)
    # Of two systems, the one comparison is what was asked. In CSV it would replace the ranking.
    pairs = pairs or (len(evaluation.names) == 2 and format == "text")
    print_result(format_rankings(rankings, format, pairs=pairs, columns=terminal_columns()))
