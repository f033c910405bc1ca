"""The options that name score files, say how to read them, and combine metrics."""

from collections.abc import Sequence
from dataclasses import dataclass

import click

from leaderboard.cli.offline.options import FILE, Command, gathered, with_options

_FILE_OPTIONS = [
    click.option(
        "--segment-scores",
        "paths",
        metavar="FILE-OR-FOLDER",
        type=FILE,
        multiple=True,
        help="Rank by scores that were made elsewhere, such as COMET or human ratings. It can be "
        "repeated, and -m picks among the files' metrics.",
    ),
    click.option(
        "--lang-pair", metavar="PAIR", help="Which of the score files' language pairs to rank."
    ),
]
_READING_OPTIONS = [
    click.option(
        "--lower-is-better", is_flag=True, help="For score files whose format does not say."
    ),
    click.option(
        "--lower-is-better-for",
        metavar="NAME,...",
        multiple=True,
        help="The same for only these of the files' metrics.",
    ),
    click.option(
        "--first-segment",
        metavar="0|1",
        type=click.IntRange(0, 1),
        help="The number of the first segment, where the score files leave it open.",
    ),
    click.option("--name", help="What to call those scores.  [default: as the file does]"),
]
_AUTORANK_OPTIONS = [
    click.option("--autorank", is_flag=True, help="Rank first by WMT's AutoRank over the metrics."),
    click.option(
        "--autorank-only", is_flag=True, help="The same, without the metrics' own rankings."
    ),
]


@dataclass(frozen=True)
class ScoreOptions:
    paths: Sequence[str] = ()
    lang_pair: str | None = None
    lower_is_better: bool = False
    lower_is_better_for: Sequence[str] = ()
    first_segment: int | None = None
    name: str | None = None

    def require_paths(self) -> None:
        """Refuse choices about score files if there are no such files."""
        choices = [self.lang_pair, self.lower_is_better, self.lower_is_better_for, self.name]
        if not self.paths and (any(choices) or self.first_segment is not None):
            raise click.UsageError(
                "--lang-pair, --lower-is-better, --lower-is-better-for, --first-segment and "
                "--name go with --segment-scores."
            )


@dataclass(frozen=True)
class WantedRankings:
    autorank: bool = False
    autorank_only: bool = False

    @property
    def by_autorank(self) -> bool:
        return self.autorank or self.autorank_only

    @property
    def by_each_metric(self) -> bool:
        return not self.autorank_only


def score_options(command: Command) -> Command:
    """Pass the command `scores: ScoreOptions`."""
    return with_options(_FILE_OPTIONS, score_reading_options(command))


def score_reading_options(command: Command) -> Command:
    """Do the same for a command that learns the paths and the language pair otherwise."""
    return with_options(_READING_OPTIONS, gathered("scores", ScoreOptions)(command))


def autorank_options(command: Command) -> Command:
    """Pass the command `wanted: WantedRankings`."""
    return with_options(_AUTORANK_OPTIONS, gathered("wanted", WantedRankings)(command))


def names_in(lists: Sequence[str], known: Sequence[str] = ()) -> list[str]:
    """Return the names in lists such as bleu,chrf. Only a `known` name may hold a space."""
    whole = {name.casefold() for name in known}
    names = []
    for typed in lists:
        for item in [typed] if typed.casefold() in whole else map(str.strip, typed.split(",")):
            names += [item] if item.casefold() in whole else item.split()
    return names
