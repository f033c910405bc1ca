"""`deadheat submit`: send outputs to a site, and wait for their results."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click
import httpx

from leaderboard.cli import packing
from leaderboard.cli.offline.console import print_result, say_what_was_read
from leaderboard.cli.site_client import Reply, ask, connect, follow, warn_of
from scoring.errors import InputError
from scoring.formats import File
from scoring.formats.common.names import without_packing
from scoring.tables.text import printable
from scoring.wording import counted, decimals

_EXAMPLE = """\b
Examples:
  export DEADHEAT_URL=https://board.example.org DEADHEAT_TOKEN=...
  deadheat submit --task wmt24 --test-set en-de --name big-ensemble output.txt
  deadheat submit --task wmt24 --name big-ensemble outputs.zip
"""


@click.command("submit", epilog=_EXAMPLE)
@click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(allow_dash=True, readable=False),
)
@click.option("--url", required=True, envvar="DEADHEAT_URL", show_envvar=True, help="The site.")
@click.option(
    "--token",
    required=True,
    envvar="DEADHEAT_TOKEN",
    show_envvar=True,
    help="From your account's page.",
)
@click.option("--task", required=True, metavar="SLUG")
@click.option("--test-set", metavar="SLUG", help="The one test set that FILE is for.")
@click.option("--phase", default="", metavar="SLUG", help="The phase, if several are open.")
@click.option("--skip-unmatched", is_flag=True, help="Leave out what is for no open test set.")
@click.option("--output-column", metavar="COLUMN", help="In a table, the output's name or number.")
@click.option(
    "--id-column",
    metavar="COLUMN|none",
    help="In a table, the segment ids, or none to keep its order.",
)
@click.option("--name", help="The system's name.  [default: the file's or folder's]")
@click.option("--description", default="")
@click.option("--track", default="", help="Where the task has tracks.")
@click.option("--primary", is_flag=True, help="Choose it as the team's primary system.")
@click.option("--check", is_flag=True, help="Only check the files. That uses no quota.")
@click.option(
    "--wait",
    type=click.IntRange(min=0),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the results.",
)
@click.option("--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(
    paths: tuple[str, ...],
    url: str,
    token: str,
    task: str,
    test_set: str | None,
    phase: str,
    skip_unmatched: bool,
    output_column: str | None,
    id_column: str | None,
    name: str | None,
    description: str,
    track: str,
    primary: bool,
    check: bool,
    wait: int,
    format: str,
) -> None:
    """Submit one system's outputs, and print their scores and ranks.

    Without --test-set, give files, folders or archives. Each file goes to the test set whose slug
    or language is in its path, and records with ids go to the test set that has those ids. The site
    accepts all of them or none.
    """
    if test_set and (len(paths) > 1 or Path(paths[0]).is_dir()):
        raise click.UsageError("--test-set takes one file. Leave it out to send several.")
    if test_set and (phase or skip_unmatched):
        raise click.UsageError("--phase and --skip-unmatched do not go with --test-set.")
    url = url.rstrip("/")
    file = File.from_path(paths[0]) if test_set else packing.packed(paths)
    fields: dict[str, Any] = {"description": description, "track": track, "primary": primary}
    given = {"output_column": output_column, "id_column": id_column}
    columns = {parameter: column for parameter, column in given.items() if column}
    with connect(url, token.strip()) as client:
        sender = _Sender(client, url, task, columns, wait, format)
        if test_set and check:
            sender.check_one(test_set, file)
        elif test_set:
            fields["name"] = name or Path(without_packing(file.name)).stem
            sender.submit_one(test_set, file, fields)
        else:
            options = {"phase": phase, "skip_unmatched": skip_unmatched}
            if check:
                sender.check_several(file, options)
            else:
                fields["name"] = name or packing.default_name(paths)
                sender.submit_several(file, fields | options)


@dataclass(frozen=True)
class _Sender:
    """Sends files to one task, and prints what the site says."""

    client: httpx.Client
    site: str
    task: str
    columns: dict[str, str]  # These parameters go with every file.
    wait: int
    format: str

    def check_one(self, test_set: str, file: File) -> None:
        reply = self._post(f"{self._address(test_set)}/check", file, {})
        self._say_what_was_read([reply])
        warn_of(reply["warnings"])
        self._print(reply, [f"The file fits: {_size(reply)}."])

    def submit_one(self, test_set: str, file: File, fields: dict[str, Any]) -> None:
        address = f"{self._address(test_set)}/submissions"
        reply = self._post(address, file, fields)
        click.echo(printable(f"Accepted: {self.site}{reply['path']}"), err=True)
        self._say_what_was_read([reply])
        warn_of(reply["warnings"])
        follow(self.client, {f"{address}/{reply['id']}": reply}, self.wait)
        self._print(reply, [f"{reply['name']}: {reply['state']}", *_score_lines(reply)])
        if self._lacks_score(reply):
            raise InputError(f"The submission is stored, but it is not scored: {reply['state']}.")

    def check_several(self, file: File, options: dict[str, Any]) -> None:
        reply = self._post(f"{self._address()}/check", file, options)
        self._say_what_was_read(reply["files"])
        _warn_of_all(reply, reply["files"])
        lines = [f"{_route(one)}: fits, {_size(one)}" for one in reply["files"]]
        self._print(reply, lines)

    def submit_several(self, file: File, fields: dict[str, Any]) -> None:
        reply = self._post(f"{self._address()}/submissions", file, fields)
        entered = reply["submissions"]
        for one in entered:
            verdict = "Unchanged" if one["repeat"] else "Accepted"
            click.echo(printable(f"{verdict}: {_route(one)} {self.site}{one['path']}"), err=True)
        self._say_what_was_read(entered)
        _warn_of_all(reply, entered)
        by_address = {
            f"{self._address(one['test_set'])}/submissions/{one['id']}": one for one in entered
        }
        follow(self.client, by_address, self.wait)
        lines = []
        for one in entered:
            lines += [f"{_route(one)}: {one['state']}", *_score_lines(one)]
        self._print(reply, lines)
        if unscored := list(filter(self._lacks_score, entered)):
            states = ", ".join(f"{one['test_set']} ({one['state']})" for one in unscored)
            raise InputError(f"All the submissions are stored, but these are not scored: {states}.")

    def _address(self, test_set: str = "") -> str:
        """Return the address in the API of the task, or of one of its test sets."""
        task = f"{self.site}/api/v1/tasks/{quote(self.task, '')}"
        return f"{task}/test-sets/{quote(test_set, '')}" if test_set else task

    def _post(self, address: str, file: File, fields: dict[str, Any]) -> Reply:
        with file.open() as stream:
            upload = {"file": (Path(file.name).name, stream)}
            return ask(self.client, "POST", address, files=upload, data=fields | self.columns)

    def _say_what_was_read(self, files: list[Reply]) -> None:
        say_what_was_read(one.get("reading", "") for one in files)
        if self.columns and not all("reading" in one for one in files):
            warn_of(["The site runs an earlier release, which ignores the choice of columns."])

    def _lacks_score(self, submission: Reply) -> bool:
        waited_in_vain = self.wait > 0 and not submission["settled"]
        return submission["state"] == "failed" or waited_in_vain

    def _print(self, reply: Reply, lines: list[str]) -> None:
        text = json.dumps(reply) if self.format == "json" else "\n".join(map(printable, lines))
        print_result(f"{text}\n")


def _size(checked: dict[str, Any]) -> str:
    """Return what a file was read as. An older site says nothing of documents."""
    if documents := checked.get("documents"):
        return counted(documents, "document")
    return f"{checked['segments']:,} segments"


def _route(file: Reply) -> str:
    return f"{file['file']} -> {file['test_set']}"


def _warn_of_all(reply: Reply, files: list[Reply]) -> None:
    for one in files:
        warn_of(f"{one['test_set']}: {warning}" for warning in one["warnings"])
    warn_of(reply["warnings"])


def _score_lines(reply: Reply) -> list[str]:
    lines = []
    for result in reply["results"]:
        if result["score"] is None:
            continue
        low, high = result["ci"]
        best, worst = result["rank"]
        rank = str(best) if best == worst else f"{best}–{worst}"
        places = decimals([result["score"]])
        interval = f"{low:.{places}f} to {high:.{places}f}"
        lines.append(
            f"  {result['metric']} {result['score']:.{places}f} ({interval}), "
            f"rank {rank} of {result['systems']}, group {result['group']}"
        )
    return lines
