"""`deadheat rank`: systems in order, and which of their differences are real."""

from typing import Any

import click
from click.core import ParameterSource

from leaderboard.cli.offline.console import print_result, terminal_columns, warn
from leaderboard.cli.offline.evaluation import (
    FILE,
    docs_option,
    evaluate,
    file_options,
    run_options,
)
from leaderboard.cli.offline.metric_options import method_options, metric_options
from scoring.inference import Method
from scoring.tables.rankings import format_rankings

_EXAMPLES = """\b
Examples:
  deadheat rank -r ref.txt systems/*.txt
  deadheat rank -r ref.txt -m bleu --pairs baseline.txt new.txt
  deadheat rank -r ref.txt --docs documents.tsv --correction max-t systems/*.txt
  deadheat rank -r ref.txt -m chrf --format latex systems/*.txt > table.tex
  deadheat rank -r wmt.all.xml wmt.all.xml
  deadheat rank --segment-scores metricx.tsv --lower-is-better
"""


@click.command("rank", epilog=_EXAMPLES, short_help="Rank outputs, with intervals and tied groups.")
@file_options
@docs_option
@metric_options
@method_options
@click.option(
    "--segment-scores",
    metavar="FILE",
    type=FILE,
    help="Rank by a table of system, segment and score, such as COMET or human ratings.",
)
@click.option("--lower-is-better", is_flag=True, help="For --segment-scores, as with MetricX.")
@click.option("--name", help="What to call those scores.  [default: the file's name]")
@click.option("--pairs", is_flag=True, help="Show every pair's lead, win share and p-value.")
@run_options
def command(
    method: Method,
    segment_scores: str | None,
    lower_is_better: bool,
    name: str | None,
    pairs: bool,
    format: str,
    **inputs: Any,
) -> None:
    """Rank the SYSTEMs by each metric, with 95% intervals and a significance test for every pair.

    A line is drawn wherever every system above it is significantly better than every system
    below. A SYSTEM named - is read from standard input.
    """
    if segment_scores:
        from leaderboard.cli.offline.segment_scores import rank_table

        chosen = click.get_current_context().get_parameter_source("metric_lists")
        if inputs["systems"] or inputs["references"] or chosen != ParameterSource.DEFAULT:
            raise click.UsageError("--segment-scores takes no SYSTEM, -r or -m: it has the scores.")
        documents = inputs["documents"]
        rankings = [rank_table(segment_scores, name, not lower_is_better, documents, method)]
    elif lower_is_better or name:
        raise click.UsageError("--lower-is-better and --name go with --segment-scores.")
    else:
        rankings = evaluate(**inputs).rankings(method)
    for warning in dict.fromkeys(text for ranking in rankings for text in ranking.warnings):
        warn(warning)
    # Of two systems, the one comparison is what was asked. In CSV it would replace the ranking.
    pairs = pairs or (len(rankings[0].systems) == 2 and format == "text")
    print_result(format_rankings(rankings, format, pairs=pairs, columns=terminal_columns()))
