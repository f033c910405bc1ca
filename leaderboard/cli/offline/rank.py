"""`deadheat rank`: systems in order, and which of their differences are real."""

import click

from leaderboard.cli.offline.console import print_result, terminal_columns, warn
from leaderboard.cli.offline.evaluation import (
    InputFiles,
    docs_option,
    evaluate,
    file_options,
    run_options,
)
from leaderboard.cli.offline.metric_options import method_options, metric_options
from leaderboard.cli.offline.options import FILE, was_given
from scoring.formats import Selection
from scoring.inference import Method
from scoring.metrics import Metric, MetricOptions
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


@click.command("rank", epilog=_EXAMPLES, short_help="Rank outputs, with intervals and ties.")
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
    files: InputFiles,
    metrics: list[Metric],
    options: MetricOptions,
    method: Method,
    segment_scores: str | None,
    lower_is_better: bool,
    name: str | None,
    pairs: bool,
    format: str,
    jobs: int | None,
    selection: Selection,
) -> None:
    """Rank the SYSTEMs by each metric, with 95% intervals and a significance test for every pair.

    A star marks the unbeaten systems, and a bar joins each run of tied ones. A line is drawn
    wherever every system above it is significantly better than every system below.
    A SYSTEM named - is read from standard input.
    """
    if segment_scores:
        # This is imported late, so that ranking by a metric starts without it.
        from leaderboard.cli.offline.segment_scores import rank_table

        if files.systems or files.references or was_given("metric_lists"):
            raise click.UsageError("--segment-scores takes no SYSTEM, -r or -m: it has the scores.")
        higher_is_better = not lower_is_better
        rankings = [rank_table(segment_scores, name, higher_is_better, files.documents, method)]
    elif lower_is_better or name:
        raise click.UsageError("--lower-is-better and --name go with --segment-scores.")
    else:
        rankings = evaluate(files, selection, metrics, options, jobs).rankings(method)
    warnings = [warning for ranking in rankings for warning in ranking.warnings]
    for warning in dict.fromkeys(warnings):  # Several metrics may give the same warning.
        warn(warning)
    # Of two systems, the one comparison is what was asked. In CSV it would replace the ranking.
    if len(rankings[0].systems) == 2 and format == "text":
        pairs = True
    print_result(format_rankings(rankings, format, pairs=pairs, columns=terminal_columns()))
