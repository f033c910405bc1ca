"""`deadheat compare`: why one output beats another, as one HTML page."""

from pathlib import Path

import click

from leaderboard.cli.offline import comparison_page, standings
from leaderboard.cli.offline.console import print_result, warn
from leaderboard.cli.offline.evaluation import Evaluation, evaluate
from leaderboard.cli.offline.file_options import InputFiles, docs_option, file_options
from leaderboard.cli.offline.metric_options import method_options, metric_options
from leaderboard.cli.offline.selection_options import output_column_option, selection_options
from scoring.comparison import Comparison, Side, Texts, verdict
from scoring.errors import InputError
from scoring.formats import Selection
from scoring.inference import Method
from scoring.metrics import Metric, MetricOptions
from scoring.tables.text import printable

_EXAMPLES = """\b
Examples:
  deadheat compare -r ref.txt --source source.txt new.txt baseline.txt -o report.html
  deadheat compare -r ref.txt --docs documents.tsv -m chrf --lang zh a.txt b.txt > report.html
"""


@click.command("compare", epilog=_EXAMPLES, short_help="Show why one output beats another.")
@file_options
@docs_option
@metric_options
@method_options
@output_column_option
@selection_options
@click.option("--source-lang", default="", metavar="CODE", help="The source's language.")
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the page.  [default: standard output]",
)
def command(
    files: InputFiles,
    metrics: list[Metric],
    options: MetricOptions,
    method: Method,
    selection: Selection,
    source_lang: str,
    out: Path | None,
) -> None:
    """Compare two SYSTEMs by resample, domain, length, n-gram and segment.

    The page needs no other file. It gives a verdict for each metric, and the details for the
    first. It holds the references, so share it only with those who may see them.
    """
    if out and _is_an_input(out, files):
        raise InputError(f"{out} is one of the inputs. Write the page to another file.")
    if len(files.systems) > 2:
        raise InputError(f"compare takes two systems, not {len(files.systems)}.")
    evaluation = evaluate(files, selection, metrics, options)
    # One file may hold several systems, so their number is known only now.
    if len(evaluation.names) != 2:
        names = ", ".join(evaluation.names)
        raise InputError(f"compare takes two systems, not {len(evaluation.names)} ({names}).")
    rankings = standings.rank_computed(evaluation, method)
    for warning in rankings[0].warnings:
        warn(warning)
    lines = comparison_page.write(_comparison(evaluation, method, source_lang), rankings)
    if out:
        with out.open("w", encoding="utf-8") as page:
            page.writelines(lines)
        first = rankings[0]
        print_result(printable(verdict(first.pairs[0], first.label, first.decimals)) + "\n")
    else:
        for line in lines:
            print_result(line)


def _is_an_input(out: Path, files: InputFiles) -> bool:
    inputs = [Path(path) for path in (*files.systems, *files.of_test_set())]
    return out.exists() and any(path.exists() and out.samefile(path) for path in inputs)


def _comparison(evaluation: Evaluation, method: Method, source_lang: str) -> Comparison:
    """Return the comparison of the two systems by the first metric."""
    metric, test_set = evaluation.metrics[0], evaluation.test_set
    a, b = map(Side, evaluation.names, evaluation.outputs, evaluation.statistics[0])
    texts = Texts(
        numbers=evaluation.numbers,
        references=evaluation.references,
        sources=evaluation.sources,
        audio=test_set.only_scored(test_set.audio) if test_set.audio else None,
        documents=evaluation.documents,
        domains=evaluation.domains,
        source_lang=source_lang,
        target_lang=metric.options.lang,
    )
    return Comparison(metric, a, b, texts, method)
