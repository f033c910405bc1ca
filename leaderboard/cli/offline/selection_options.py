"""The options that say which columns, fields or languages of a file to read."""

from functools import wraps
from typing import Any

import click

from leaderboard.cli.offline.options import Command, with_options
from scoring.formats.common.model import SOURCE_KINDS, TABLES, Selection, id_choice

_OPTIONS = [
    click.option(
        "--read-as",
        type=click.Choice(TABLES, case_sensitive=False),
        help="Read the source and references as this, whatever their suffix and content.",
    ),
    click.option(
        "--header/--no-header",
        default=None,
        help="Whether a table's first row names its columns.  [default: inferred]",
    ),
    click.option(
        "--quoted/--no-quoted",
        default=None,
        help="Whether a TSV file quotes its cells, as spreadsheets do.  [default: inferred]",
    ),
    click.option(
        "--source-column",
        metavar="COLUMN",
        help="The source: a column's name or number, a JSON field, a language, or a file in "
        "an archive.",
    ),
    click.option(
        "--source-is",
        type=click.Choice(SOURCE_KINDS, case_sensitive=False),
        help="Whether the source is text, or links, file names or ids of audio.  "
        "[default: inferred]",
    ),
    click.option(
        "--reference-column",
        metavar="COLUMN",
        multiple=True,
        help="A reference; may be repeated. LIST joins a list's sentences, and LIST.* takes each "
        "item as a reference.",
    ),
    click.option(
        "--id-column",
        metavar="COLUMN|none",
        help="The segments' ids, in each table that has it. With none, rows go by their order.",
    ),
    click.option("--document-column", metavar="COLUMN", help="The column of document ids."),
    click.option("--domain-column", metavar="COLUMN", help="The column of domains."),
]

output_column_option = click.option(
    "--output-column", metavar="COLUMN", help="The output, in each system's file that is a table."
)


def selection_options(command: Command) -> Command:
    """Pass the command `selection: Selection`, with the value of any `output_column_option`."""

    @wraps(command)
    def with_selection(*args: Any, **options: Any) -> Any:
        selection = Selection(
            table=options.pop("read_as"),
            header=options.pop("header"),
            quoted=options.pop("quoted"),
            source=options.pop("source_column"),
            source_is=options.pop("source_is"),
            references=options.pop("reference_column"),
            document=options.pop("document_column"),
            domain=options.pop("domain_column"),
            id=id_choice(options.pop("id_column")),
            output=options.pop("output_column", None),
        )
        return command(*args, selection=selection, **options)

    return with_options(_OPTIONS, with_selection)
