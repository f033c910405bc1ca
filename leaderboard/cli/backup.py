"""`deadheat backup`: the whole site as one file."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile

import click

from leaderboard.cli import site
from leaderboard.cli.offline.console import warn
from scoring.errors import InputError


@click.command("backup")
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@site.data_dir_option
def command(path: Path, data_dir: Path | None) -> None:
    """Write accounts, tasks, submissions, rankings and corpora to FILE, while the site runs.

    The file holds references and password hashes, so only its owner may read it.
    """
    site.load(data_dir)
    from django.conf import settings
    from django.db import connection

    from leaderboard.operations.backups import saving

    if path.exists():
        raise InputError(f"{path} exists. Choose another name, so that no backup is lost.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    with site.database_errors():
        if "leaderboard_task" not in connection.introspection.table_names():
            raise InputError(f"There is no site in {settings.DATA_DIR} or in DATABASE_URL.")
        # It has another name until it is whole, so that half a backup never passes for one.
        with NamedTemporaryFile(dir=path.parent, prefix=".backup-", delete=False) as unfinished:
            try:
                missing = saving.write(unfinished)
                unfinished.flush()
                os.fsync(unfinished.fileno())
                Path(unfinished.name).replace(path)
            finally:
                Path(unfinished.name).unlink(missing_ok=True)
    for name in missing:
        warn(f"The stored file {name} is gone, so the backup lacks it.")
    click.echo(f"Wrote {path} ({path.stat().st_size / 1e6:,.1f} MB).")
