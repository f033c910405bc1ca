"""`deadheat mbr`: of several candidates for each segment, the one most like the others."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import click

from leaderboard.cli.offline.console import print_result, progress, say_what_was_read, warn
from leaderboard.cli.offline.metric_options import similarity_options
from leaderboard.cli.offline.options import FILE, check_standard_input
from leaderboard.cli.offline.selection_options import output_column_option
from leaderboard.cli.offline.text_warnings import about_the_similarity
from scoring import formats
from scoring.decoding import mbr, nbest
from scoring.errors import InputError
from scoring.formats.assembly import assemble
from scoring.formats.checks.structure import layout_warning
from scoring.formats.matching.sizes import least_size
from scoring.formats.outputs import parse_output, read_systems
from scoring.formats.streams.content import Content
from scoring.metrics import Metric

_EXAMPLES = """\b
Examples:
  deadheat mbr samples/*.txt > chosen.txt
  deadheat mbr -m chrf systems/*.txt > consensus.txt
  deadheat mbr nbest.txt                    lines of: 0 ||| text ||| ...
  deadheat mbr a.nbest b.nbest              the lists of two models, pooled
  deadheat mbr --candidates 30 samples.txt  30 lines for each segment
"""


@click.command("mbr", epilog=_EXAMPLES, short_help="Choose the candidate most like the others.")
@click.argument("paths", metavar="CANDIDATES...", nargs=-1, required=True, type=FILE)
@click.option(
    "--candidates",
    metavar="N",
    type=click.IntRange(min=1),
    help="The one file is plain text with N lines for each segment.",
)
@output_column_option
@similarity_options
def command(
    paths: Sequence[str], candidates: int | None, output_column: str | None, metric: Metric
) -> None:
    """Minimum Bayes risk selection, with no model. Prints the chosen line for each segment.

    Give one file for each sample or system, or n-best lists. A repeated candidate counts
    each time, and of equally good ones the first is taken.
    """
    pools = _read_pools(paths, candidates, formats.Selection(output=output_column))
    for warning in about_the_similarity(metric, pools):
        warn(warning)
    with progress("Choosing") as report:
        chosen = mbr(pools, metric, progress=report)
    lines = [pool[at] for pool, at in zip(pools, chosen, strict=True)]
    if any("\n" in line for line in lines):
        warn("Some segments hold line breaks, so the result is in JSON Lines.")
        print_result(formats.write_segments(lines)[0].decode())
    else:
        print_result("".join(f"{line}\n" for line in lines))


def _read_pools(
    paths: Sequence[str], candidates: int | None, selection: formats.Selection
) -> Sequence[Sequence[str]]:
    """Return the candidates for each segment."""
    if candidates and len(paths) > 1:
        raise InputError(f"--candidates describes one file, but there are {len(paths)}.")
    check_standard_input(paths)
    limits = formats.Limits.from_environment()
    file_at = cache(formats.File.from_path)  # A pipe may be named twice, and can be read only once.
    files = [file_at(path) for path in paths]
    if len(files) == 1:
        return nbest.read(files[0], candidates, limits)
    contents = [Content(file, limits) for file in files]
    lists = [content for content in contents if nbest.is_list(content)]
    if not lists:
        return list(zip(*_read_outputs(files, selection, limits), strict=True))
    if others := [content for content in contents if content not in lists]:
        raise InputError(
            f"{lists[0].label} is an n-best list, but {others[0].label} is not. Give only n-best "
            "lists, or only files with one candidate for each segment."
        )
    pools, warnings = nbest.read_several(lists)
    for warning in warnings:
        warn(warning)
    return pools


def _read_outputs(
    files: Sequence[formats.File], selection: formats.Selection, limits: formats.Limits
) -> list[list[str]]:
    """Return each file's segments, matched to those of the first file by id or by line."""
    test_set = _first_as_test_set(files, selection, limits)
    try:
        outputs = read_systems(files, test_set, selection=selection, limits=limits)
    except InputError as error:
        raise InputError(f"{error} (Here, {files[0].name} stands for the test set.)") from error
    say_what_was_read(output.reading for output in outputs)
    for output in outputs:
        layout = layout_warning(output.segments, is_output=True)
        for warning in filter(None, [*output.warnings, layout]):
            warn(f"{output.name}: {warning}")
    return [output.segments for output in outputs]


def _first_as_test_set(
    files: Sequence[formats.File], selection: formats.Selection, limits: formats.Limits
) -> formats.TestSetText:
    """Return the ids and the size of the first output, as those of a test set."""
    first, *others = (Content(file, limits) for file in files)
    parsed = parse_output(first, selection)
    size = least_size(parsed)
    if size < parsed.size:
        # Blank lines at the end are segments if every file has them, or the result would be short.
        size = max(size, min(parsed.size, *(parse_output(one, selection).size for one in others)))
    return assemble([replace(parsed, sides=parsed.sides[:1])], None, size)
