"""The options that name a test set's files and the outputs, and those that say how to run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from leaderboard.cli.offline.options import FILE, Command, gathered, with_options
from leaderboard.cli.offline.selection_options import output_column_option, selection_options
from scoring.errors import InputError
from scoring.tables import FORMATS

docs_option = click.option(
    "--docs",
    "documents",
    metavar="FILE",
    type=FILE,
    help="For each segment a line with its document id, or domain, tab, id.",
)
resegment_option = click.option(
    "--resegment",
    is_flag=True,
    help="Take outputs in their own segments, by document, and cut them to the reference's.",
)
_RUN_OPTIONS = [
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        default="text",
        show_default=True,
        help="json and csv hold unrounded numbers.",
    ),
    click.option(
        "-j",
        "--jobs",
        metavar="N",
        type=click.IntRange(min=1),
        help="The most processes to score with.  [default: one for each core]",
    ),
]


@dataclass(frozen=True)
class InputFiles:
    """The paths on the command line, and whether the outputs are in their own segments.

    A path of "-" means standard input.
    """

    systems: Sequence[str]
    references: Sequence[str]
    source: str | None
    documents: str | None = None
    resegment: bool = False
    save_resegmented: Path | None = None

    def __post_init__(self) -> None:
        if self.save_resegmented and not self.resegment:
            raise click.UsageError("--save-resegmented goes with --resegment.")
        if self.resegment and not self.references:
            raise InputError("Resegmentation needs a reference, to whose segments it cuts.")

    def of_test_set(self) -> list[str]:
        """Return the paths that are not those of outputs."""
        return [path for path in (*self.references, self.source, self.documents) if path]


def file_options(command: Command) -> Command:
    """Pass the command `files: InputFiles`. The value of any `docs_option` goes in there too."""
    options = [
        click.argument("systems", metavar="SYSTEM...", nargs=-1, type=FILE),
        click.option(
            "-r",
            "--reference",
            "references",
            metavar="FILE",
            type=FILE,
            multiple=True,
            help="The references; repeat it for more than one.",
        ),
        click.option(
            "--source",
            metavar="FILE",
            type=FILE,
            help="The source text, for metrics that read it and to check the outputs against.",
        ),
        resegment_option,
        click.option(
            "--save-resegmented",
            metavar="FOLDER",
            type=click.Path(file_okay=False, path_type=Path),
            help="Write each output there as it was cut. It gives the references away.",
        ),
    ]
    return with_options(options, gathered("files", InputFiles)(command))


def run_options(command: Command) -> Command:
    """Pass the command `format`, `jobs` and `selection`."""
    return output_options(output_column_option(selection_options(command)))


def output_options(command: Command) -> Command:
    """Pass the command `format` and `jobs`."""
    return with_options(_RUN_OPTIONS, command)
