"""`deadheat submit`: send an output to a site, and wait for its result."""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click
import httpx

from leaderboard.cli.connection import transport_to
from leaderboard.cli.offline.console import print_result, warn
from scoring.errors import InputError
from scoring.formats import File
from scoring.tables.text import printable
from scoring.wording import decimals

# The site's JSON as it came, which `--format json` prints with any keys of a later release.
Reply = dict[str, Any]

_EXAMPLE = """\b
Example:
  export DEADHEAT_URL=https://board.example.org DEADHEAT_TOKEN=...
  deadheat submit --task wmt24 --test-set en-de --name big-ensemble output.txt
"""


@click.command("submit", epilog=_EXAMPLE)
@click.argument("path", metavar="FILE", type=click.Path(allow_dash=True, readable=False))
@click.option("--url", required=True, envvar="DEADHEAT_URL", show_envvar=True, help="The site.")
@click.option(
    "--token",
    required=True,
    envvar="DEADHEAT_TOKEN",
    show_envvar=True,
    help="From your account's page.",
)
@click.option("--task", required=True, metavar="SLUG")
@click.option("--test-set", required=True, metavar="SLUG")
@click.option("--name", help="The system's name.  [default: the file's]")
@click.option("--description", default="")
@click.option("--track", default="", help="Where the task has tracks.")
@click.option("--primary", is_flag=True, help="Choose it as the team's primary system.")
@click.option("--check", is_flag=True, help="Only check the file. That uses no quota.")
@click.option(
    "--wait",
    type=click.IntRange(min=0),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the result.",
)
@click.option("--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(
    path: str,
    url: str,
    token: str,
    task: str,
    test_set: str,
    name: str | None,
    description: str,
    track: str,
    primary: bool,
    check: bool,
    wait: int,
    format: str,
) -> None:
    """Submit FILE to a test set, and print its scores and ranks."""
    url, token, file = url.rstrip("/"), token.strip(), File.from_path(path)
    if not (token and token.isascii() and token.isprintable()):
        raise InputError("The token holds characters that no token has. Copy it again.")
    base = f"{url}/api/v1/tasks/{quote(task, '')}/test-sets/{quote(test_set, '')}"
    fields = {
        "name": name or Path(file.name.removesuffix(".gz")).stem,
        "description": description,
        "track": track,
        "primary": primary,
    }
    headers = {"Authorization": f"Bearer {token}"}
    client = httpx.Client(headers=headers, timeout=120, transport=transport_to(url))
    with client, file.open() as stream:
        upload = {"file": (Path(file.name).name, stream)}
        if check:
            reply = _ask(client, "POST", f"{base}/check", files=upload)
            _warn_of(reply["warnings"])
            _print(reply, format, [f"The file fits: {reply['segments']:,} segments."])
            return
        reply = _ask(client, "POST", f"{base}/submissions", files=upload, data=fields)
        click.echo(printable(f"Accepted: {url}{reply['path']}"), err=True)
        _warn_of(reply["warnings"])
        reply = _follow(client, f"{base}/submissions/{reply['id']}", reply, wait)
    _print(reply, format, _result_lines(reply))
    waited_in_vain = wait > 0 and not reply["settled"]
    if reply["state"] == "failed" or waited_in_vain:
        raise InputError(f"The submission is stored, but it is not scored: {reply['state']}.")


def _ask(client: httpx.Client, method: str, url: str, **options: Any) -> Reply:
    """Return the site's reply, or raise its refusal."""
    try:
        response = client.request(method, url, **options)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise InputError(
            f"No answer from {url}: {error}. Sending the same again makes no second submission."
        ) from None
    if response.is_redirect:
        raise InputError(f"The site has moved to {response.headers['Location']}. Correct --url.")
    try:
        reply: Reply = response.json()
        if response.is_success and "warnings" in reply:
            return reply
        raise InputError(printable(reply["detail"]))
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        raise InputError(
            f"{url} answered {response.status_code}, and not as a deadheat site does."
        ) from None


def _follow(client: httpx.Client, url: str, reply: Reply, wait: int) -> Reply:
    """Ask again until the submission is settled or `wait` seconds have passed."""
    said: set[str] = set()

    def tell(notes: list[str]) -> None:
        _warn_of(note for note in notes if note not in said)
        said.update(notes)

    end = time.monotonic() + wait
    pause = 0.2
    tell(reply["notes"])
    while not reply["settled"] and time.monotonic() < end:
        time.sleep(pause)
        pause = min(1.5 * pause, 5)
        try:
            reply = _ask(client, "GET", url)
            tell(reply["notes"])
        except InputError as error:  # The site may be restarting, and the submission is safe.
            tell([str(error)])
    return reply


def _warn_of(warnings: Iterable[str]) -> None:
    for warning in warnings:
        warn(warning)


def _print(reply: Reply, format: str, lines: list[str]) -> None:
    text = json.dumps(reply) if format == "json" else "\n".join(map(printable, lines))
    print_result(f"{text}\n")


def _result_lines(reply: Reply) -> list[str]:
    lines = [f"{reply['name']}: {reply['state']}"]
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
