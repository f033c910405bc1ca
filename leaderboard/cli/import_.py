"""`deadheat import`: a campaign that exists as files."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from leaderboard.cli import site
from leaderboard.cli.offline.console import warn
from leaderboard.cli.offline.metric_options import method_options, metric_options
from leaderboard.cli.offline.selection_options import selection_options
from scoring import formats
from scoring.inference import Method
from scoring.metrics import Metric, MetricOptions

_EXAMPLE = """\b
Example:
  deadheat import --task wmt24 --test-set en-de --lang de --source source.txt \\
      -r refA.txt --docs documents.tsv -m bleu,chrf systems/*.txt
"""


@click.command("import", epilog=_EXAMPLE)
@click.option("--task", required=True, metavar="SLUG", help="The task's address; made if new.")
@click.option("--test-set", required=True, metavar="SLUG", help="The test set's address.")
@click.option("--source", required=True, metavar="FILE", help="What participants translate.")
@click.option("--source-lang", default="", metavar="CODE", help="The source's language.")
@click.option(
    "-r", "--reference", "references", multiple=True, metavar="FILE", help="May be repeated."
)
@click.option("--docs", metavar="FILE", help="A document id a line, or domain, tab, id.")
@metric_options
@method_options
@selection_options
@site.data_dir_option
@click.argument("systems", nargs=-1, metavar="SYSTEM...")
def command(
    task: str,
    test_set: str,
    source: str,
    source_lang: str,
    references: Sequence[str],
    docs: str | None,
    metrics: list[Metric],
    options: MetricOptions,
    method: Method,
    selection: formats.Selection,
    data_dir: Path | None,
    systems: Sequence[str],
) -> None:
    """Make a public task and test set from files, with each SYSTEM as a baseline.

    The first metric is the official one. The references stay hidden. The site's workers do the
    scoring, now or when it next starts. Run again, it adds only the systems that are new.
    """
    if not options.lang:
        raise click.UsageError("Missing option '--lang': the outputs' language, such as de.")
    text, outputs = formats.read_evaluation(
        source,
        references,
        docs,
        systems,
        selection=selection,
        limits=formats.Limits.from_environment(),
    )
    site.open_site(data_dir)
    from leaderboard.evaluation.metric_choice import MetricChoice
    from leaderboard.models import Task, TestSet
    from leaderboard.operations import importing
    from leaderboard.results.activity import Activity

    made, entered = importing.load(
        Task(slug=task, title=task),
        TestSet(
            slug=test_set,
            title=test_set,
            source_lang=source_lang,
            target_lang=options.lang,
            method_options=asdict(method),
        ),
        text,
        MetricChoice([metric.name for metric in metrics], options),
        [importing.ImportedSystem(output) for output in outputs],
    )
    for warning in made.version.warnings:
        warn(warning)
    for submission in entered:
        for warning in submission.warnings:
            warn(f"{submission}: {warning}")
    click.echo(f"Entered {_count(len(entered), len(outputs))} at {made.get_absolute_url()}")
    if stalled := Activity.of(made).why_stalled:
        click.echo(stalled, err=True)


def _count(new: int, given: int) -> str:
    systems = "1 system" if new == 1 else f"{new} systems"
    return f"{systems} ({given - new} were there already)" if new < given else systems
