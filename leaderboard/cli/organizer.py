"""`deadheat organizer`: the operator gives an account its rights."""

from pathlib import Path

import click

from leaderboard.cli import site
from scoring.errors import InputError


@click.command("organizer")
@click.argument("username")
@click.option("--task", metavar="SLUG", help="Make them an organizer of this task instead.")
@site.data_dir_option
def command(username: str, task: str | None, data_dir: Path | None) -> None:
    """Let the account USERNAME create tasks."""
    site.open_site(data_dir)
    from leaderboard.organizing import organizers
    from leaderboard.rules import slugs

    if task is None:
        user = organizers.find_user(username)
        user.is_organizer = True
        user.save(update_fields=["is_organizer"])
        click.echo(f"{user} may now create tasks.")
    elif found := slugs.task_at(task):
        click.echo(f"{organizers.add(None, found, username)} now organizes {task}.")
    else:
        raise InputError(f"There is no task “{task}”.")
