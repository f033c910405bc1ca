"""`deadheat overall`: systems against several test sets, ranked by their mean."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from leaderboard.cli.offline import overall_file
from leaderboard.cli.offline.console import print_result, terminal_columns, warn
from leaderboard.cli.offline.file_options import output_options, resegment_option
from leaderboard.cli.offline.metric_options import method_options, metric_list_options
from leaderboard.cli.offline.options import FILE, was_given
from leaderboard.cli.offline.overall_reading import ShareReader
from leaderboard.cli.offline.overall_shares import FileShare, UnfairMeanError
from leaderboard.cli.offline.score_options import (
    ScoreOptions,
    WantedRankings,
    autorank_options,
    score_reading_options,
)
from scoring.errors import InputError
from scoring.inference import Method, Ranking
from scoring.inference.autorank_wording import ABOUT_A_MEAN
from scoring.inference.overall import OverallColumn, OverallTable, method_for, rank_overall
from scoring.metrics import MetricOptions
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
  resegment = true                    # optional; in the place of --resegment

\b
Scores that were made elsewhere stand beside the texts, or in their place.
  scores = "wmt25-scores"             # a file or a folder, or a list of them
  lang_pair = "en-de"                 # if they have several
  metrics = ["chrf", "MetricX"]       # optional; in the place of -m
"""


@click.command("overall", epilog=_EXAMPLE, short_help="Rank outputs across several test sets.")
@click.argument("path", metavar="FILE", type=FILE)
@resegment_option
@metric_list_options
@method_options
@click.option(
    "--missing-counts-as-worst",
    is_flag=True,
    help="Give a system the worst score for a test set that it lacks.  [default: leave it out]",
)
@score_reading_options
@autorank_options
@click.option("--pairs", is_flag=True, help="Show every pair's lead, win share and p-value.")
@output_options
def command(
    path: str,
    resegment: bool,
    metric_lists: Sequence[str],
    options: MetricOptions,
    method: Method,
    missing_counts_as_worst: bool,
    scores: ScoreOptions,
    wanted: WantedRankings,
    pairs: bool,
    format: str,
    jobs: int | None,
) -> None:
    """Print the systems' scores on the test sets that the TOML FILE lists, and rank their means.

    A star marks a score that is unbeaten on its test set. Test sets with the same source are
    resampled together. Each test set has its own AutoRank, among its own systems.
    """
    listing = overall_file.read(path)
    if scores != ScoreOptions() and not any(item.scores for item in listing.test_sets):
        raise click.UsageError(
            "--lower-is-better, --lower-is-better-for, --first-segment and --name go with test "
            "sets that have scores."
        )
    if resegment and not any(item.has_outputs for item in listing.test_sets):
        raise click.UsageError("--resegment goes with test sets that have outputs.")
    reader = ShareReader(
        folder=Path(path).parent,
        names=listing.names,
        metric_lists=metric_lists,
        has_typed_metrics=was_given("metric_lists"),
        options=options,
        method=method,
        scores=scores,
        wanted=wanted,
        jobs=jobs,
        resegment=resegment,
    )
    by_test_set = {}
    for item in listing.test_sets:
        with _about(item.slug):
            by_test_set[item.slug] = reader.read(item)
    tables = _tables(by_test_set, wanted, method, missing_counts_as_worst)
    for warning in dict.fromkeys(one for table in tables for one in table.ranking.warnings):
        warn(warning)
    context = _telling_apart(listing.names)
    print_result(
        format_overall(tables, format, pairs=pairs, columns=terminal_columns(), context=context)
    )


def _tables(
    by_test_set: Mapping[str, list[FileShare]],
    wanted: WantedRankings,
    method: Method,
    missing_counts_as_worst: bool,
) -> list[OverallTable[Ranking]]:
    """Return a table for each metric. Beside AutoRank's, one that cannot be made is passed over."""
    names = (share.standings.metric.name for own in by_test_set.values() for share in own)
    tables = []
    for name in dict.fromkeys(names):
        try:
            tables.append(_table(_shares_by(name, by_test_set), method, missing_counts_as_worst))
        except UnfairMeanError as error:
            if not wanted.by_autorank:
                raise
            warn(str(error))
    if wanted.by_autorank and (ranking := tables[0].ranking).systems:
        explained = replace(ranking, description=[*ABOUT_A_MEAN, *ranking.description])
        tables[0] = replace(tables[0], ranking=explained)
    return tables


def _shares_by(metric: str, by_test_set: Mapping[str, list[FileShare]]) -> list[FileShare]:
    """Return each test set's share by this metric, which all must have in the same direction."""
    shares = {
        slug: share
        for slug, own in by_test_set.items()
        for share in own
        if share.standings.metric.name == metric
    }
    if lacking := [slug for slug in by_test_set if slug not in shares]:
        raise UnfairMeanError(
            f"There is no mean by {metric}, as the test set {lacking[0]} lacks it."
        )
    slug_by_direction = {
        one.standings.metric.higher_is_better: slug for slug, one in shares.items()
    }
    if len(slug_by_direction) > 1:
        raise UnfairMeanError(
            f"There is no mean by {metric}, as higher is better in the test set "
            f"{slug_by_direction[True]} and lower in {slug_by_direction[False]}."
        )
    return list(shares.values())


def _table(
    shares: Sequence[FileShare], method: Method, missing_counts_as_worst: bool
) -> OverallTable[Ranking]:
    entered = [{entry.id for entry in share.standings.entries} for share in shares]
    ranked = set.union(*entered) if missing_counts_as_worst else set.intersection(*entered)
    test_sets = {}
    for share in shares:
        with _about(share.slug):
            test_sets[OverallColumn(share.slug, share.slug)] = share.lined_up(ranked)
    return rank_overall(
        test_sets,
        signature=" + ".join(dict.fromkeys(share.standings.signature for share in shares)),
        method=method_for(test_sets.values(), method),
        missing_counts_as_worst=missing_counts_as_worst,
        own_rankings={share.slug: share.own_ranking for share in shares},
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
        kind = UnfairMeanError if isinstance(error, UnfairMeanError) else InputError
        raise kind(f"Test set {slug}: {error}") from error
