"""The options of `deadheat rank` that name score files, and say how to read them."""

from collections.abc import Sequence
from dataclasses import dataclass

import click

from leaderboard.cli.offline.options import FILE, Command, gathered, with_options

_OPTIONS = [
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


@dataclass(frozen=True)
class ScoreOptions:
    paths: Sequence[str] = ()
    lang_pair: str | None = None
    lower_is_better: bool = False
    lower_is_better_for: Sequence[str] = ()
    first_segment: int | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        choices = [self.lang_pair, self.lower_is_better, self.lower_is_better_for, self.name]
        if not self.paths and (any(choices) or self.first_segment is not None):
            raise click.UsageError(
                "--lang-pair, --lower-is-better, --lower-is-better-for, --first-segment and "
                "--name go with --segment-scores."
            )


def score_options(command: Command) -> Command:
    """Pass the command `scores: ScoreOptions`."""
    return with_options(_OPTIONS, gathered("scores", ScoreOptions)(command))


def names_in(lists: Sequence[str], known: Sequence[str] = ()) -> list[str]:
    """Return the names in lists such as bleu,chrf. Only a `known` name may hold a space."""
    whole = {name.casefold() for name in known}
    names = []
    for typed in lists:
        for item in [typed] if typed.casefold() in whole else map(str.strip, typed.split(",")):
            names += [item] if item.casefold() in whole else item.split()
    return names
