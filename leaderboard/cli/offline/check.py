"""`deadheat check`: find what is wrong with an output before it is submitted."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

import click

from leaderboard.cli.offline import resegmenting
from leaderboard.cli.offline.console import say_what_was_read, warn
from leaderboard.cli.offline.file_options import docs_option, resegment_option
from leaderboard.cli.offline.lang_option import lang_option
from leaderboard.cli.offline.options import FILE
from leaderboard.cli.offline.selection_options import output_column_option, selection_options
from scoring import formats
from scoring.formats.common.messages import counted
from scoring.resegmentation import check_by_document, segments_by_document

_WARNED_STATUS = 3  # Status 1 is a refusal, and 2 a wrong command line.
_EXAMPLES = """\b
Examples:
  deadheat check --source test.en --lang de output.de
  deadheat check --source test.xml --lang uk --strict run1.xml run2.txt.gz
  deadheat check --source test.en -r refA.de -r refB.de --lang de
  deadheat check --source test.en --resegment --docs talks.txt --lang de speech.de
"""


@click.command("check", epilog=_EXAMPLES)
@click.argument("systems", metavar="[SYSTEM]...", nargs=-1, type=FILE)
@click.option("--source", metavar="FILE", type=FILE, help="The source that was handed out.")
@click.option(
    "-r",
    "--reference",
    "references",
    metavar="FILE",
    type=FILE,
    multiple=True,
    help="References to check as well; may be repeated.",
)
@docs_option
@resegment_option
@lang_option("The language due, for its script.  [default: what the references state]")
@click.option(
    "--format",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    show_default=True,
    help="json repeats the warnings on standard output.",
)
@click.option("--strict", is_flag=True, help=f"Exit with status {_WARNED_STATUS} on a warning.")
@output_column_option
@selection_options
def command(
    systems: Sequence[str],
    source: str | None,
    references: Sequence[str],
    documents: str | None,
    resegment: bool,
    lang: str,
    format: str,
    strict: bool,
    selection: formats.Selection,
) -> None:
    """Check outputs or references, without scoring them.

    Refuses what a leaderboard would refuse. Warns of shifted, shuffled, copied or empty lines, the
    wrong script, structure that would be scored as text, tokenized text, a garbled encoding and
    another Unicode form.
    """
    if not source and not references:
        raise click.UsageError("Give the source with --source, or references with -r.")
    read = resegmenting.read if resegment else formats.read_evaluation
    test_set, outputs = read(
        source, references, documents, systems, selection=replace(selection, lang=lang or None)
    )
    say_what_was_read([*test_set.readings, *(output.reading for output in outputs)])
    if not outputs and not test_set.references:
        raise click.UsageError("Name at least one system's output, or references with -r.")
    lang = lang or test_set.meta.get("target_lang", "")
    of_test_set = [*test_set.warnings, *formats.check_references(test_set, lang=lang)]
    check: Callable[..., list[str]] = formats.check_output
    extent = counted(test_set.size, "segment")
    if resegment:
        resegmenting.refuse_long_documents(test_set, outputs, lang)
        by_document = segments_by_document(test_set.documents, test_set.size)
        check, extent = check_by_document, counted(len(by_document), "document")
    by_system = {}
    for output in outputs:
        found = check(output.segments, test_set, lang=lang)
        by_system[str(output.name)] = [*output.warnings, *found]

    if format == "json":
        _print_json(test_set, of_test_set, by_system)
    else:
        _print_text(test_set, of_test_set, by_system, extent)
    if strict and (of_test_set or any(by_system.values())):
        sys.exit(_WARNED_STATUS)


def _print_text(
    test_set: formats.TestSetText,
    of_test_set: list[str],
    by_system: dict[str, list[str]],
    extent: str,
) -> None:
    """Print the warnings about each file, and after them a line that counts them.

    `extent` says what each output has, as in "3 segments".
    """
    _warn_all(of_test_set)
    if test_set.references:
        click.echo(_summary("Test set", counted(test_set.size, "segment"), of_test_set))
    for name, warnings in by_system.items():
        _warn_all(warnings, prefix=f"{name}: ")
        click.echo(_summary(name, extent, warnings))


def _print_json(
    test_set: formats.TestSetText, of_test_set: list[str], by_system: dict[str, list[str]]
) -> None:
    """Print the warnings as usual, and then again as JSON on standard output."""
    _warn_all(of_test_set)
    for name, warnings in by_system.items():
        _warn_all(warnings, prefix=f"{name}: ")
    systems = [{"name": name, "warnings": warnings} for name, warnings in by_system.items()]
    result = {"segments": test_set.size, "warnings": of_test_set, "systems": systems}
    click.echo(json.dumps(result, indent=2))


def _warn_all(warnings: Sequence[str], prefix: str = "") -> None:
    for warning in warnings:
        warn(prefix + warning)


def _summary(name: str, extent: str, warnings: Sequence[str]) -> str:
    found = counted(len(warnings), "warning") if warnings else "no warnings"
    return f"{name}: {extent}, {found}"
