"""`deadheat overlap`: which test sentences occur in training data."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import click

from leaderboard.cli.offline import console
from leaderboard.cli.offline.selection_options import selection_options
from scoring.formats import CorpusReader, File, Limits, Selection
from scoring.formats.common.messages import shortened
from scoring.tables.text import printable
from scoring.testsets import Match, Overlap, search_file
from scoring.testsets.archives import training_files
from scoring.wording import counted

_SEEN_STATUS = 3  # Status 1 is a refusal, and 2 a wrong command line.
_QUOTED_CHARACTERS = 60
_EXAMPLES = """\b
Examples:
  deadheat overlap -t train.en -t train.de test.en test.de
  deadheat overlap -t training.zip test.en test.de
  deadheat overlap -t crawl.tsv.gz --format json --fail-if-seen test.xml
"""


@dataclass(frozen=True)
class _Searched:
    """A training file's name, and what was found in it."""

    name: str
    overlap: Overlap
    is_in_archive: bool


@click.command("overlap", epilog=_EXAMPLES)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-t",
    "--training",
    "training_paths",
    metavar="FILE",
    multiple=True,
    required=True,
    help="Training data of any size, a zip or tar of such files, or - for standard input; "
    "may be repeated.",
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
    console.say_what_was_read(test_set.readings)
    try:
        sides = _read_sides(test_set)
    finally:
        for warning in test_set.warnings:
            console.warn(warning)
    training = _training_files(training_paths, limits)

    searched = []
    seen: set[int] = set()
    for file in training:
        with console.progress(f"Searching {file.name}") as progress:
            overlap = search_file(sides, file, limits=limits, progress=progress)
        for remark in overlap.passed_over:
            console.warn(remark)
        searched.append(_Searched(file.name, overlap, is_in_archive=file.entry is not None))
        seen.update(overlap.seen)

    if layout == "json":
        _print_json(test_set.names, sides, searched, seen)
    else:
        _print_text(test_set.names, sides, searched, seen)
    if seen and fail_if_seen:
        sys.exit(_SEEN_STATUS)


def _training_files(paths: Sequence[str], limits: Limits) -> list[File]:
    """Return the files to search, with an archive's in its place, and warn of any left out."""
    files = []
    for path in dict.fromkeys(paths):
        found = training_files(File.from_path(path), limits)
        files += found.files
        for remark in found.passed_over:
            console.warn(remark)
    return files


def _read_sides(test_set: CorpusReader) -> list[list[str]]:
    sides: list[list[str]] = [[] for _ in test_set.names]
    for batch in test_set.batches():
        for side, texts in zip(sides, batch.sides, strict=True):
            side += texts
    return sides


def _print_json(
    names: list[str], sides: list[list[str]], searched: list[_Searched], seen: set[int]
) -> None:
    training = [
        {
            "name": file.name,
            "texts": file.overlap.training_texts,
            "matches": [_match_fields(match) for match in file.overlap.matches],
        }
        for file in searched
    ]
    result = {"segments": len(sides[0]), "sides": names, "seen": sorted(seen), "training": training}
    click.echo(json.dumps(result, indent=2))


def _match_fields(match: Match) -> dict[str, object]:
    """Return the match without its file, under which it is listed."""
    return {name: value for name, value in asdict(match).items() if name != "file"}


def _print_text(
    names: list[str], sides: list[list[str]], searched: list[_Searched], seen: set[int]
) -> None:
    for file in searched:
        for match in file.overlap.matches:
            text = sides[match.side][match.segment - 1]
            click.echo(printable(_match_line(match, names[match.side], file.name, text)))
    for file in searched:
        if file.is_in_archive:
            texts = counted(file.overlap.training_texts, "text")
            click.echo(printable(f"Read {file.name}: {texts}."))
    segments = len(sides[0])
    click.echo(
        f"Seen in the training data: {len(seen):,} of {counted(segments, 'test segment')} "
        f"({len(seen) / segments:.1%})."
    )


def _match_line(match: Match, side_name: str, training_name: str, text: str) -> str:
    how = "exact" if match.exact else "near"
    if match.times > 1:
        how += f", {match.times:,} times"
    place = f"{training_name}:{match.position}" if match.position else training_name
    return f"{side_name}:{match.segment}  {place}  ({how})  {shortened(text, _QUOTED_CHARACTERS)}"
