"""The `deadheat` console script. A command's module is imported only when it is needed."""

from importlib import import_module
from typing import Any

import click

from leaderboard.cli.signals import unwinding_when_stopped
from scoring.errors import InputError, StorageError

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


class _Commands(click.Group):
    """Loads each command when it is asked for, and reports bad input without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(f"{__name__}.{_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with unwinding_when_stopped():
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
