"""`deadheat rank`: systems in order, and which of their differences are real."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from leaderboard.cli.offline import standings
from leaderboard.cli.offline.console import print_result, terminal_columns, warn
from leaderboard.cli.offline.evaluation import Evaluation, evaluate
from leaderboard.cli.offline.file_options import InputFiles, docs_option, file_options, run_options
from leaderboard.cli.offline.metric_options import (
    choose_metrics,
    method_options,
    metric_list_options,
)
from leaderboard.cli.offline.options import check_standard_input
from leaderboard.cli.offline.score_options import (
    ScoreOptions,
    WantedRankings,
    autorank_options,
    names_in,
    score_options,
)
from scoring.formats import Selection
from scoring.inference import Method, Ranking
from scoring.inference.averaging import require_domains
from scoring.metrics import MetricOptions
from scoring.metrics.compute import worker_started_early
from scoring.tables.rankings import format_rankings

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
@autorank_options
@click.option("--pairs", is_flag=True, help="Show every pair's lead, win share and p-value.")
@run_options
def command(
    files: InputFiles,
    metric_lists: Sequence[str],
    options: MetricOptions,
    method: Method,
    scores: ScoreOptions,
    wanted: WantedRankings,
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
        metrics = choose_metrics(names, options)
        with worker_started_early(metrics, _bytes_in([*files.references, *files.systems]), jobs):
            return evaluate(files, selection, metrics, options, jobs)

    scores.require_paths()
    if scores.paths:
        rankings = _with_score_files(scores, files, metric_lists, evaluated, method, wanted)
    else:
        rankings = _from_texts(evaluated(names_in(metric_lists)), method, wanted)
    warnings = [warning for ranking in rankings for warning in ranking.warnings]
    for warning in dict.fromkeys(warnings):  # Several metrics may give the same warning.
        warn(warning)
    # Of two systems, the one comparison is what was asked. In CSV it would replace the ranking.
    if len(rankings[0].systems) == 2 and format == "text":
        pairs = True
    print_result(format_rankings(rankings, format, pairs=pairs, columns=terminal_columns()))


def _bytes_in(paths: Sequence[str]) -> int:
    """Return the size of those paths that are files. That of a pipe is not known."""
    return sum(path.stat().st_size for path in map(Path, paths) if path.is_file())


def _from_texts(evaluation: Evaluation, method: Method, wanted: WantedRankings) -> list[Ranking]:
    rankings = standings.rank_computed(evaluation, method) if wanted.by_each_metric else []
    if wanted.by_autorank:
        # This is imported late, so that ranking by a computed metric starts without it.
        from leaderboard.cli.offline.combining import rank_combined

        require_domains(evaluation.domains, method)
        rankings.insert(0, rank_combined(standings.computed(evaluation), method))
    return rankings


def _with_score_files(
    scores: ScoreOptions,
    files: InputFiles,
    metric_lists: Sequence[str],
    evaluated: Callable[[Sequence[str]], Evaluation],
    method: Method,
    wanted: WantedRankings,
) -> list[Ranking]:
    """Return the rankings by the files' metrics and by any computed ones, in the order of -m."""
    # These are imported late, so that ranking by a computed metric starts without them.
    from leaderboard.cli.offline import outside_rankings
    from leaderboard.cli.offline.combining import rank_combined
    from leaderboard.cli.offline.trust import say_which_to_trust

    check_standard_input([*scores.paths, *files.systems, *files.of_test_set()])
    chosen = outside_rankings.choose(scores, files, metric_lists, autorank=wanted.by_autorank)
    measured = outside_rankings.measure(chosen, evaluated, files, scores, method)
    rankings = []
    if wanted.by_each_metric:
        if measured.evaluation:
            require_domains(measured.evaluation.domains, method)
        rankings = [one.rank(method) for one in measured.each_alone()]
        by_people = [metric.name for metric, given in chosen.outside.items() if given.by_people]
        say_which_to_trust(rankings, by_people)
    if wanted.by_autorank:
        rankings.insert(0, rank_combined(measured.on_the_same_rows(), method))
    return rankings
