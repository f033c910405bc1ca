"""`deadheat overlap`: which test sentences occur in training data."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import click

from leaderboard.cli.offline import console
from leaderboard.cli.offline.selection_options import selection_options
from scoring.formats import CorpusReader, File, Limits, Selection
from scoring.tables.text import printable
from scoring.testsets import Overlap, search_file
from scoring.testsets.wording import counted

_SEEN_STATUS = 3  # 1 is a refusal, and 2 a wrong command line
_QUOTED_CHARACTERS = 60
_EXAMPLES = """\b
Examples:
  deadheat overlap -t train.en -t train.de test.en test.de
  deadheat overlap -t crawl.tsv.gz --format json --fail-if-seen test.xml
"""


@click.command("overlap", epilog=_EXAMPLES)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-t",
    "--training",
    "training_paths",
    metavar="FILE",
    multiple=True,
    required=True,
    help="Training data of any size, or - for standard input; may be repeated.",
)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    show_default=True,
    help="How to print the matches.",
)
@click.option(
    "--fail-if-seen", is_flag=True, help=f"Exit with status {_SEEN_STATUS} if there is a match."
)
@selection_options
def command(
    paths: Sequence[str],
    training_paths: Sequence[str],
    layout: str,
    fail_if_seen: bool,
    selection: Selection,
) -> None:
    """Find test sentences in training data.

    FILE... is the test set: a file for each side, or one file that holds all. Case, spacing and
    punctuation are ignored. The column options apply to the test set.
    """
    limits = Limits.from_environment()
    test_set = CorpusReader(
        [File.from_path(path) for path in paths], selection=selection, limits=limits
    )
    for warning in test_set.warnings:
        console.warn(warning)
    training = [File.from_path(path) for path in dict.fromkeys(training_paths)]
    sides: list[list[str]] = [[] for _ in test_set.names]
    for batch in test_set.batches():
        for side, texts in zip(sides, batch.sides, strict=True):
            side += texts

    found = []
    for file in training:
        with console.progress(f"Searching {file.name}") as progress:
            found.append((file.name, search_file(sides, file, limits=limits, progress=progress)))
    seen = sorted({segment for _, overlap in found for segment in overlap.seen})

    if layout == "json":
        files = [
            {"name": name, "texts": one.training_texts, "matches": list(map(asdict, one.matches))}
            for name, one in found
        ]
        whole = {"segments": len(sides[0]), "sides": test_set.names, "seen": seen}
        click.echo(json.dumps({**whole, "training": files}, indent=2))
    else:
        for name, overlap in found:
            for line in _matches(name, overlap, test_set.names, sides):
                click.echo(printable(line))
        click.echo(
            f"Seen in the training data: {len(seen):,} of {counted(len(sides[0]), 'test segment')} "
            f"({len(seen) / len(sides[0]):.1%})."
        )
    if seen and fail_if_seen:
        sys.exit(_SEEN_STATUS)


def _matches(
    training: str, overlap: Overlap, names: Sequence[str], sides: Sequence[Sequence[str]]
) -> Iterator[str]:
    for match in overlap.matches:
        text = sides[match.side][match.segment - 1]
        if len(text) > _QUOTED_CHARACTERS:
            text = text[: _QUOTED_CHARACTERS - 1] + "…"
        how = "exact" if match.exact else "near"
        if match.times > 1:
            how += f", {match.times:,} times"
        place = f"{training}:{match.position}" if match.position else training
        yield f"{names[match.side]}:{match.segment}  {place}  ({how})  {text}"
