"""`deadheat rank`: systems in order, and which of their differences are real."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from leaderboard.cli.offline.console import print_result, progress, terminal_columns, warn
from leaderboard.cli.offline.evaluation import (
    Evaluation,
    InputFiles,
    docs_option,
    evaluate,
    file_options,
    run_options,
)
from leaderboard.cli.offline.metric_options import (
    choose_metrics,
    method_options,
    metric_list_options,
)
from leaderboard.cli.offline.options import check_standard_input, was_given
from leaderboard.cli.offline.score_options import ScoreOptions, names_in, score_options
from scoring.formats import Selection
from scoring.inference import Entry, Method, Ranking
from scoring.metrics import Metric, MetricOptions
from scoring.tables.rankings import format_rankings

if TYPE_CHECKING:
    from leaderboard.cli.offline.segment_scores import MetricFromFiles

_EXAMPLES = """\b
Examples:
  deadheat rank -r ref.txt systems/*.txt
  deadheat rank -r ref.txt -m bleu --pairs baseline.txt new.txt
  deadheat rank -r ref.txt --docs documents.tsv --correction max-t systems/*.txt
  deadheat rank -r ref.txt -m chrf --format latex systems/*.txt > table.tex
  deadheat rank -r wmt.all.xml wmt.all.xml
  deadheat rank --segment-scores metricx.tsv --lower-is-better
  deadheat rank --segment-scores wmt25-scores/ --lang-pair en-is --autorank
  deadheat rank --segment-scores esa.csv --lang-pair en-hi --average domains
  deadheat rank -r ref.txt --segment-scores comet.txt -m chrf,comet --autorank systems/*.txt
"""


@click.command("rank", epilog=_EXAMPLES, short_help="Rank outputs, with intervals and ties.")
@file_options
@docs_option
@metric_list_options
@method_options
@score_options
@click.option("--autorank", is_flag=True, help="Rank first by WMT's AutoRank over the metrics.")
@click.option("--pairs", is_flag=True, help="Show every pair's lead, win share and p-value.")
@run_options
def command(
    files: InputFiles,
    metric_lists: Sequence[str],
    options: MetricOptions,
    method: Method,
    scores: ScoreOptions,
    autorank: bool,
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

    def evaluated(names: Sequence[str]) -> Evaluation:
        return evaluate(files, selection, choose_metrics(names, options), options, jobs)

    if scores.paths:
        rankings = _with_score_files(scores, files, metric_lists, evaluated, method, autorank)
    else:
        evaluation = evaluated(names_in(metric_lists))
        rankings = evaluation.rankings(method)
        if autorank:
            rankings.insert(0, _by_autorank(evaluation, [], rankings, method))
    warnings = [warning for ranking in rankings for warning in ranking.warnings]
    for warning in dict.fromkeys(warnings):  # Several metrics may give the same warning.
        warn(warning)
    # Of two systems, the one comparison is what was asked. In CSV it would replace the ranking.
    if len(rankings[0].systems) == 2 and format == "text":
        pairs = True
    print_result(format_rankings(rankings, format, pairs=pairs, columns=terminal_columns()))


def _with_score_files(
    scores: ScoreOptions,
    files: InputFiles,
    metric_lists: Sequence[str],
    evaluated: Callable[[Sequence[str]], Evaluation],
    method: Method,
    autorank: bool,
) -> list[Ranking]:
    """Return the rankings by the files' metrics and by any computed ones, in the order of -m."""
    # This is imported late, so that ranking by a computed metric starts without it.
    from leaderboard.cli.offline.outside_rankings import OutsideRanker, choose
    from leaderboard.cli.offline.trust import say_which_to_trust

    check_standard_input([*scores.paths, *files.systems, *files.of_test_set()])
    is_typed = was_given("metric_lists")
    chosen = choose(scores, files, metric_lists, is_typed=is_typed, autorank=autorank)
    evaluation = evaluated(chosen.computed) if chosen.computed else None
    ranker = OutsideRanker.of(chosen, evaluation, files, scores)
    rankings = [*ranker.rankings(method), *(evaluation.rankings(method) if evaluation else ())]
    rankings.sort(key=lambda ranking: chosen.place_of(ranking.metric))
    by_people = [metric.name for metric, given in chosen.outside.items() if given.by_people]
    say_which_to_trust(rankings, by_people)
    if autorank:
        rankings.insert(0, _by_autorank(evaluation, ranker.on_the_same_rows(), rankings, method))
    return rankings


def _by_autorank(
    evaluation: Evaluation | None,
    outside: Sequence["MetricFromFiles"],
    rankings: Sequence[Ranking],
    method: Method,
) -> Ranking:
    """Return the ranking by AutoRank over the metrics of these rankings, in their order."""
    from scoring.inference.autorank import AutoRankPart, rank_by_autorank

    statistics: dict[str, tuple[Metric, list[Entry]]] = {
        one.metric.name: (one.metric, one.entries) for one in outside
    }
    if evaluation:
        for metric, tables in zip(evaluation.metrics, evaluation.statistics, strict=True):
            names = evaluation.names
            statistics[metric.name] = metric, list(map(Entry, names, names, tables))
    parts = []
    for ranking in rankings:
        metric, entries = statistics[ranking.metric]
        parts.append(AutoRankPart(metric, ranking.signature, entries))
    # The statistics from files have the documents of any texts, and else their own.
    segments = outside[0] if outside else evaluation
    assert segments is not None
    with progress("Ranking by AutoRank") as report:
        return rank_by_autorank(
            parts,
            documents=segments.documents,
            domains=segments.domains,
            method=method,
            progress=report,
        )
