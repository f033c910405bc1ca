"""`deadheat check`: find what is wrong with an output before it is submitted."""

import json
import sys
from collections.abc import Sequence

import click

from leaderboard.cli.offline.console import warn
from leaderboard.cli.offline.selection_options import selection_options
from scoring import formats
from scoring.formats.common.messages import counted

_WARNED_STATUS = 3  # 1 is a refusal, and 2 a wrong command line
_FILE = click.Path(allow_dash=True, readable=False)  # completes in a shell; the readers refuse
_EXAMPLES = """\b
Examples:
  deadheat check --source test.en --lang de output.de
  deadheat check --source test.xml --lang uk --strict run1.xml run2.txt.gz
  deadheat check --source test.en -r refA.de -r refB.de --lang de
"""


@click.command("check", epilog=_EXAMPLES)
@click.argument("systems", metavar="[SYSTEM]...", nargs=-1, type=_FILE)
@click.option("--source", metavar="FILE", type=_FILE, help="The source that was handed out.")
@click.option(
    "-r",
    "--reference",
    "references",
    metavar="FILE",
    type=_FILE,
    multiple=True,
    help="References to check as well; may be repeated.",
)
@click.option(
    "--lang",
    metavar="LANG",
    default="",
    help="The language due, for its script.  [default: what the references state]",
)
@click.option(
    "--format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    show_default=True,
    help="json repeats the warnings on standard output.",
)
@click.option("--strict", is_flag=True, help=f"Exit with status {_WARNED_STATUS} on a warning.")
@selection_options
def command(
    systems: Sequence[str],
    source: str | None,
    references: Sequence[str],
    lang: str,
    format: str,
    strict: bool,
    selection: formats.Selection,
) -> None:
    """Check outputs or references, without scoring them.

    Refuses what a leaderboard would refuse. Warns of shifted, copied or empty lines, the wrong
    script, tokenized text, subword marks, a garbled encoding and another Unicode form.
    """
    if not source and not references:
        raise click.UsageError("Give the source with --source, or references with -r.")
    test_set, outputs = formats.read_evaluation(
        source, references, None, systems, selection=selection
    )
    if not outputs and not test_set.references:
        raise click.UsageError("Name at least one system's output, or references with -r.")
    lang = lang or test_set.meta.get("target_lang", "")
    own = [*test_set.warnings, *formats.check_references(test_set, lang=lang)]
    found = {
        str(output.name): [
            *output.warnings,
            *formats.check_output(output.segments, test_set, lang=lang),
        ]
        for output in outputs
    }
    for warning in own:
        warn(warning)
    if format == "text" and test_set.references:
        click.echo(_verdict("Test set", test_set.size, own))
    for name, warnings in found.items():
        for warning in warnings:
            warn(f"{name}: {warning}")
        if format == "text":
            click.echo(_verdict(name, test_set.size, warnings))
    if format == "json":
        listed = [{"name": name, "warnings": warnings} for name, warnings in found.items()]
        click.echo(
            json.dumps({"segments": test_set.size, "warnings": own, "systems": listed}, indent=2)
        )
    if strict and (own or any(found.values())):
        sys.exit(_WARNED_STATUS)


def _verdict(name: str, size: int, warnings: Sequence[str]) -> str:
    said = counted(len(warnings), "warning") if warnings else "no warnings"
    return f"{name}: {counted(size, 'segment')}, {said}"
