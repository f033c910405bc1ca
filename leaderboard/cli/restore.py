"""`deadheat restore`: a site from its backup."""

from pathlib import Path

import click

from leaderboard.cli import site


@click.command("restore")
@click.argument(
    "path", metavar="FILE", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--replace", is_flag=True, help="Delete what the site holds now.")
@site.data_dir_option
def command(path: Path, replace: bool, data_dir: Path | None) -> None:
    """Load the backup FILE into this site's database, whether that is SQLite or PostgreSQL.

    The site may be running. It changes from the old data to the new in one step.
    """
    site.open_site(data_dir)
    from leaderboard.models import Submission, Task, User
    from leaderboard.operations.backups import restoring

    with site.database_errors():
        restoring.restore(path, replace=replace)
        accounts, tasks = User.objects.count(), Task.objects.count()
        submissions = Submission.objects.count()
    click.echo(f"Restored accounts: {accounts:,}, tasks: {tasks:,}, submissions: {submissions:,}.")
