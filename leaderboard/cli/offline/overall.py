"""`deadheat overall`: systems against several test sets, ranked by their mean."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from leaderboard.cli.offline import overall_file
from leaderboard.cli.offline.console import print_result, terminal_columns, warn
from leaderboard.cli.offline.evaluation import output_options
from leaderboard.cli.offline.metric_options import method_options, metric_options
from leaderboard.cli.offline.options import FILE, was_given
from leaderboard.cli.offline.overall_shares import FileShare, ShareReader
from scoring.errors import InputError
from scoring.inference import Method, Ranking
from scoring.inference.overall import OverallColumn, OverallTable, method_for, rank_overall
from scoring.metrics import Metric, MetricOptions
from scoring.presentation.context import Context, Credit
from scoring.tables.overall import format_overall

_EXAMPLE = """\b
FILE has a block like this one for each test set. Paths start at its folder.
  [[test_sets]]
  slug = "en-de"
  source = "en-de/source.txt"         # optional
  references = ["en-de/refA.txt"]
  documents = "en-de/documents.tsv"   # optional
  systems = "en-de/systems"           # a folder with a file for each system
  lang = "de"                         # optional, as is any option of a metric
  average = "domains"                 # optional; it needs domains in the documents file
"""


@click.command("overall", epilog=_EXAMPLE, short_help="Rank outputs across several test sets.")
@click.argument("path", metavar="FILE", type=FILE)
@metric_options
@method_options
@click.option(
    "--missing-counts-as-worst",
    is_flag=True,
    help="Give a system the worst score for a test set that it lacks.  [default: leave it out]",
)
@click.option("--lower-is-better", is_flag=True, help="For test sets that have scores.")
@click.option("--name", default="score", show_default=True, help="What to call those scores.")
@click.option("--pairs", is_flag=True, help="Show every pair's lead, win share and p-value.")
@output_options
def command(
    path: str,
    metrics: list[Metric],
    options: MetricOptions,
    method: Method,
    missing_counts_as_worst: bool,
    lower_is_better: bool,
    name: str,
    pairs: bool,
    format: str,
    jobs: int | None,
) -> None:
    """Print the systems' scores on the test sets that the TOML FILE lists, and rank their means.

    A star marks a score that is unbeaten on its test set. Test sets with the same source are
    resampled together.
    """
    listing = overall_file.read(path)
    has_scores = bool(listing.test_sets[0].scores)
    if has_scores and was_given("metric_lists"):
        raise click.UsageError(f"{path} names tables of scores, so -m has nothing to compute.")
    if not has_scores and (lower_is_better or was_given("name")):
        raise click.UsageError("--lower-is-better and --name go with test sets that have scores.")
    reader = ShareReader(
        folder=Path(path).parent,
        names=listing.names,
        metric_names=[metric.name for metric in metrics],
        options=options,
        method=method,
        jobs=jobs,
        name_of_scores=name,
        higher_is_better=not lower_is_better,
    )
    by_test_set = []
    for item in listing.test_sets:
        with _about(item.slug):
            by_test_set.append(reader.read(item))
    by_metric = zip(*by_test_set, strict=True)
    tables = [_table(shares, method, missing_counts_as_worst) for shares in by_metric]
    for warning in dict.fromkeys(one for table in tables for one in table.ranking.warnings):
        warn(warning)
    context = _telling_apart(listing.names)
    print_result(
        format_overall(tables, format, pairs=pairs, columns=terminal_columns(), context=context)
    )


def _table(
    shares: Sequence[FileShare], method: Method, missing_counts_as_worst: bool
) -> OverallTable[Ranking]:
    entered = [{entry.id for entry in share.entries} for share in shares]
    ranked = set.union(*entered) if missing_counts_as_worst else set.intersection(*entered)
    test_sets, unbeaten = {}, {}
    for share in shares:
        with _about(share.slug):
            test_sets[OverallColumn(share.slug, share.slug)] = share.lined_up(ranked)
            unbeaten[share.slug] = share.unbeaten()
    return rank_overall(
        test_sets,
        signature=" + ".join(dict.fromkeys(share.signature for share in shares)),
        method=method_for(test_sets.values(), method),
        missing_counts_as_worst=missing_counts_as_worst,
        unbeaten=unbeaten,
    )


def _telling_apart(names: Mapping[str, str]) -> Context:
    """Return the context in which systems that share a name have their keys after it."""
    uses = Counter(names.values())
    shared = {key: name for key, name in names.items() if uses[name] > 1}
    return Context(credits={key: Credit(f"{name} ({key})") for key, name in shared.items()})


@contextmanager
def _about(slug: str) -> Iterator[None]:
    """Have a refusal say which test set it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Test set {slug}: {error}") from error
