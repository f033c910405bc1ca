"""Results go to standard output; warnings and progress to standard error."""

import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

import click

from scoring.tables.text import printable

_QUIET_SECONDS = 1.0  # A terminal gets a bar after this long.
_LOG_SECONDS = 10.0  # A log gets a line this often.


def print_result(text: str) -> None:
    """Print as UTF-8 whatever the locale, so that no name or rule in a table fails to encode."""
    click.echo(text.encode(), nl=False)


def terminal_columns() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def warn(text: str) -> None:
    click.echo(f"{click.style('Warning:', fg='yellow')} {printable(text)}", err=True)


def say_what_was_read(readings: Iterable[str]) -> None:
    """Print each file's reading once. That of a file with nothing to choose is empty."""
    for reading in dict.fromkeys(filter(None, readings)):
        click.echo(printable(reading), err=True)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share done, from 0 to 1. A short run shows nothing.

    A terminal gets a bar that goes away at the end; a log gets a line now and then.
    """
    label = printable(label)
    is_terminal = sys.stderr.isatty()
    due = time.monotonic() + (_QUIET_SECONDS if is_terminal else _LOG_SECONDS)
    move_bar: Callable[[float], None] | None = None

    def report(share: float) -> None:
        nonlocal due, move_bar
        if move_bar:
            move_bar(share)
        elif share < 1 and time.monotonic() >= due:
            if is_terminal:
                move_bar = stack.enter_context(_bar(label, share))
            else:
                click.echo(f"{label}: {share:.0%}", err=True)
                due = time.monotonic() + _LOG_SECONDS

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar(label: str, share: float) -> Iterator[Callable[[float], None]]:
    # Importing rich takes longer than scoring a small file.
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=1)
        bar.update(task, completed=share)
        yield lambda done: bar.update(task, completed=done)
