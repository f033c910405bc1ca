"""The command's options, and how it starts and ends."""

import sys
from contextlib import ExitStack

import click

from leaderboard.cli.scorer.commands import CommandEngine
from leaderboard.cli.scorer.engines import Engine
from leaderboard.cli.scorer.loop import ScorerLoop
from leaderboard.cli.scorer.plugins import PluginEngine
from leaderboard.cli.scorer.site import ScorerSite
from leaderboard.cli.site_client import connect
from scoring.tables.text import printable

# Click ends with 1 for an error, and with 2 for a wrong option.
SOME_FAILED = 3

_EPILOG = """\b
Placeholders in COMMAND:
  {source} {reference} {output}  Text files with one segment a line.
  {jsonl}                        JSON Lines with the exact source, hypothesis
                                 and reference, and the two languages.
  {scores}                       A file to write the scores to, not print them.
  {source_lang} {target_lang}    The test set's language codes.

\b
Example:
  export DEADHEAT_URL=https://board.example.org DEADHEAT_TOKEN=...
  deadheat scorer --task wmt24 --name COMET -- \\
    comet-score -s {source} -t {output} -r {reference}
"""


@click.command("scorer", epilog=_EPILOG, context_settings={"allow_interspersed_args": False})
@click.argument("arguments", metavar="-- COMMAND...", nargs=-1)
@click.option("--url", required=True, envvar="DEADHEAT_URL", show_envvar=True, help="The site.")
@click.option(
    "--token",
    required=True,
    envvar="DEADHEAT_TOKEN",
    show_envvar=True,
    help="A scorer token, from the task's page Manage, Scorers. Or an organizer's own.",
)
@click.option("--task", required=True, metavar="SLUG")
@click.option("--name", required=True, metavar="LABEL", help="The metric's name on the board.")
@click.option("--lower-is-better", is_flag=True, help="As with MetricX.")
@click.option("--metric", metavar="NAME", help="A plug-in, in the place of a command.")
@click.option("--reference-free", is_flag=True, help="Leave the reference in {jsonl} empty.")
@click.option(
    "--test-set",
    "test_sets",
    multiple=True,
    metavar="SLUG",
    help="Cover only this one. It can be repeated.  [default: all, also later ones]",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=3600,
    show_default=True,
    metavar="SECONDS",
    help="An entry fails if it takes longer.",
)
@click.option("--retry", is_flag=True, help="Try the entries that have failed once more.")
@click.option(
    "--once",
    is_flag=True,
    help=f"Stop when no entry waits. The status is {SOME_FAILED} if some have failed.",
)
def command(
    arguments: tuple[str, ...],
    url: str,
    token: str,
    task: str,
    name: str,
    lower_is_better: bool,
    metric: str | None,
    reference_free: bool,
    test_sets: tuple[str, ...],
    timeout: float,
    retry: bool,
    once: bool,
) -> None:
    """Put any metric on a task's board, and score each entry as it comes.

    COMMAND is run for each entry, without a shell. It gives a score for each segment: one number a
    line, or what comet-score prints, or MetricX's JSON Lines. The first run adds the metric to the
    task. Several scorers with the same --name share the work.
    """
    if sys.platform == "win32":
        raise click.UsageError("A scorer needs process groups. On Windows, run it under WSL.")
    if bool(metric) == bool(arguments):
        raise click.UsageError("Give either a command after --, or --metric.")
    url, token = url.rstrip("/"), token.strip()
    with ExitStack() as stack:
        site = ScorerSite(stack.enter_context(connect(url, token)), url, task, gives_up=once)
        stack.callback(site.leave)
        engine: Engine
        if metric:
            engine = PluginEngine(metric, token)
        else:
            engine = CommandEngine(
                arguments, token, lower_is_better=lower_is_better, reference_free=reference_free
            )
        stack.callback(engine.close)
        if lower_is_better and engine.traits.higher_is_better:
            raise click.UsageError(f"For {metric} higher is better. Leave out --lower-is-better.")
        if reference_free and engine.traits.references != "none":
            raise click.UsageError(f"{metric} reads the reference. Leave out --reference-free.")
        last = ScorerLoop(site, engine, name, list(test_sets), timeout, retry).run(once=once)
    click.echo(printable(f"{last.label}: nothing is left to score."), err=True)
    if last.failed:
        click.echo(f"Failed: {last.failed:,}. To try those again, add --retry.", err=True)
        sys.exit(SOME_FAILED)
