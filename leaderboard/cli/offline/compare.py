"""`deadheat compare`: why one output beats another, as one HTML page."""

from pathlib import Path
from typing import Any

import click

from leaderboard.cli.offline import comparison_page
from leaderboard.cli.offline.console import print_result, warn
from leaderboard.cli.offline.evaluation import docs_option, evaluate, file_options
from leaderboard.cli.offline.metric_options import method_options, metric_options
from leaderboard.cli.offline.selection_options import selection_options
from scoring.comparison import Comparison, Side, Texts, verdict
from scoring.errors import InputError
from scoring.inference import Method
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
@selection_options
@click.option("--source-lang", default="", metavar="CODE", help="The source's language.")
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the page.  [default: standard output]",
)
def command(method: Method, source_lang: str, out: Path | None, **inputs: Any) -> None:
    """Compare two SYSTEMs by resample, domain, length, n-gram and segment.

    The page needs no other file. It gives a verdict for each metric, and the details for the
    first. It holds the references, so share it only with those who may see them.
    """
    paths = [*inputs["systems"], *inputs["references"], inputs["source"], inputs["documents"]]
    if out and out.exists() and any(p and Path(p).exists() and out.samefile(p) for p in paths):
        raise InputError(f"{out} is one of the inputs. Write the page to another file.")
    if len(inputs["systems"]) > 2:
        raise InputError(f"compare takes two systems, not {len(inputs['systems'])}.")
    evaluation = evaluate(jobs=None, **inputs)
    if len(evaluation.names) != 2:
        names = ", ".join(evaluation.names)
        raise InputError(f"compare takes two systems, not {len(evaluation.names)} ({names}).")
    rankings = evaluation.rankings(method)
    for warning in rankings[0].warnings:
        warn(warning)
    a, b = map(Side, evaluation.names, evaluation.outputs, evaluation.statistics[0])
    texts = Texts(
        evaluation.numbers,
        evaluation.references,
        evaluation.sources,
        evaluation.documents,
        evaluation.domains,
        source_lang,
        evaluation.metrics[0].options.lang,
    )
    page = comparison_page.write(Comparison(evaluation.metrics[0], a, b, texts, method), rankings)
    if out:
        out.write_text(page, encoding="utf-8")
        print_result(printable(verdict(rankings[0].pairs[0], rankings[0].label)) + "\n")
    else:
        print_result(page)
