"""The `deadheat` console script. A command's module is imported only when it is needed."""

import gc
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Any

import click

from leaderboard.cli.signals import unwinding_when_stopped
from scoring.errors import InputError, SlowRunWarning, StorageError
from scoring.memory import keep_freed_memory

_MODULES = {
    "serve": "serve",
    "import": "import_",
    "submit": "submit",
    "scorer": "scorer",
    "organizer": "organizer",
    "backup": "backup",
    "restore": "restore",
    "score": "offline.score",
    "rank": "offline.rank",
    "overall": "offline.overall",
    "compare": "offline.compare",
    "check": "offline.check",
    "sample": "offline.sample",
    "overlap": "offline.overlap",
    "mbr": "offline.mbr",
    "decode": "offline.decode",
}
_WHOLE_PROGRAM = object()


@contextmanager
def _quick_start() -> Iterator[None]:
    """Surround the imports of a command that may well be over within a second."""
    # NumPy's idle threads wait in a busy loop for 2 ** this many cycles, and by default far longer.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    keep_freed_memory()
    # Modules live to the end, so the collector need not search them: not now, later or at the exit.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _advice_in_plain_words() -> Iterator[None]:
    """Show the library's advice like a command's own warnings, without Python's file and line."""
    show_as_python_does = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is SlowRunWarning:
            from leaderboard.cli.offline.console import warn

            warn(str(message))
        else:
            show_as_python_does(message, category, *place, **more)

    warnings.showwarning = show
    try:
        yield
    finally:
        warnings.showwarning = show_as_python_does


class _Commands(click.Group):
    """Loads each command when it is asked for, and reports bad input without a traceback."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """Run as the whole program. The method `main` runs inside another, and tunes nothing."""
        return super().__call__(*arguments, obj=_WHOLE_PROGRAM, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = _MODULES[cmd_name]
        is_tuned = ctx.obj is _WHOLE_PROGRAM and module.startswith("offline.")
        with _quick_start() if is_tuned else nullcontext():
            command: click.Command = import_module(f"{__name__}.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with unwinding_when_stopped(), _advice_in_plain_words():
                return super().invoke(ctx)
        except (InputError, StorageError) as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly when the reader has gone, as after `| head`.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="deadheat")
def main() -> None:
    """Score and rank translations and summaries, and say which differences are real."""
