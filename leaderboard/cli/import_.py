"""`deadheat import`: a campaign that exists as files."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click
from click.core import ParameterSource

from leaderboard.cli import site
from leaderboard.cli.offline.console import say_what_was_read, warn
from leaderboard.cli.offline.metric_options import method_options, metric_options
from leaderboard.cli.offline.selection_options import output_column_option, selection_options
from scoring import formats
from scoring.formats import speech
from scoring.inference import Method
from scoring.metrics import Metric, MetricOptions

_EXAMPLE = """\b
Examples:
  deadheat import --task wmt24 --bundle wmt24.zip
  deadheat import --task wmt24 --test-set en-de --lang de --source source.txt \\
      -r refA.txt --docs documents.tsv -m bleu,chrf systems/*.txt
"""
# A bundle's task.toml says all the rest.
_GO_WITH_A_BUNDLE = ("task", "bundle", "dry_run", "data_dir")


@click.command("import", epilog=_EXAMPLE)
@click.option("--task", required=True, metavar="SLUG", help="The task's address; made if new.")
@click.option(
    "--bundle",
    type=click.Path(exists=True, path_type=Path),
    metavar="DIR-OR-ZIP",
    help="A task.toml with its files, in the place of the options below.",
)
@click.option("--dry-run", is_flag=True, help="Only say what the bundle would add.")
@click.option("--test-set", metavar="SLUG", help="The test set's address.")
@click.option(
    "--phase", default="", metavar="SLUG", help="The test set's phase, if the task has several."
)
@click.option(
    "--source",
    metavar="FILE",
    help="What participants translate. For speech: links, file names or ids, or none.",
)
@click.option("--source-lang", default="", metavar="CODE", help="The source's language.")
@click.option(
    "-r", "--reference", "references", multiple=True, metavar="FILE", help="May be repeated."
)
@click.option("--docs", metavar="FILE", help="A document id a line, or domain, tab, id.")
@metric_options
@method_options
@output_column_option
@selection_options
@site.data_dir_option
@click.argument("systems", nargs=-1, metavar="SYSTEM...")
def command(
    task: str,
    bundle: Path | None,
    dry_run: bool,
    test_set: str | None,
    phase: str,
    source: str | None,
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
    """Make a whole task from a bundle, or a test set from files with each SYSTEM as a baseline.

    Without a bundle, a new task is public and its references stay hidden. The first metric is the
    official one. The site's workers do the scoring, now or when it next starts. Run again, it adds
    only what is new.
    """
    if bundle:
        _refuse_other_options(click.get_current_context())
        _import_bundle(task, bundle, dry_run, data_dir)
        return
    if dry_run:
        raise click.UsageError("--dry-run works only with --bundle.")
    if test_set is None or not (source or references):
        missing = "--test-set" if test_set is None else "--source"
        raise click.UsageError(f"Missing option '{missing}'. Or give a --bundle.")
    if not options.lang:
        raise click.UsageError("Missing option '--lang': the outputs' language, such as de.")
    is_source_given = bool(source or selection.source)
    selection = selection if source else speech.without_source_text(selection)
    text, outputs = formats.read_evaluation(
        source,
        references,
        docs,
        systems,
        selection=replace(selection, lang=options.lang or None),
        limits=formats.Limits.from_environment(),
    )
    text = speech.as_handed_out(text, is_source_given=is_source_given)
    say_what_was_read([*text.readings, *(output.reading for output in outputs)])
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
        phase,
    )
    for warning in made.version.warnings:
        warn(warning)
    for submission in entered:
        for warning in submission.warnings:
            warn(f"{submission}: {warning}")
    click.echo(f"Entered {_count(len(entered), len(outputs))} at {made.get_absolute_url()}")
    if stalled := Activity.of(made).why_stalled:
        click.echo(stalled, err=True)


def _refuse_other_options(context: click.Context) -> None:
    for parameter in context.command.params:
        is_given = context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
        if is_given and parameter.name not in _GO_WITH_A_BUNDLE:
            raise click.UsageError(
                f"{parameter.get_error_hint(context)} does not go with --bundle. "
                "Say that in the bundle's task.toml."
            )


def _import_bundle(task: str, path: Path, dry_run: bool, data_dir: Path | None) -> None:
    site.open_site(data_dir)
    from django.urls import reverse

    from leaderboard.operations import importing

    report = importing.load_bundle(path, task, dry_run=dry_run)
    for warning in report.all_warnings:
        warn(warning)
    for line in (*report.changes, *(test_set.in_words for test_set in report.test_sets)):
        click.echo(line)
    if dry_run:
        click.echo(f"{report.summary} Nothing was saved.")
        return
    click.echo(f"{report.summary} See {reverse('task', args=[task])}")
    if report.is_new and report.is_draft:
        click.echo(f"It is a draft. To let someone in: deadheat organizer USERNAME --task {task}")


def _count(new: int, given: int) -> str:
    systems = "1 system" if new == 1 else f"{new} systems"
    return f"{systems} ({given - new} were there already)" if new < given else systems
