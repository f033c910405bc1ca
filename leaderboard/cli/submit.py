"""`deadheat submit`: send an output to a site, and wait for its result."""

import json
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click
import httpx

from leaderboard.cli.offline.console import print_result, warn
from scoring.errors import InputError
from scoring.formats import File
from scoring.tables.text import printable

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
    check: bool,
    wait: int,
    format: str,
    **fields: Any,
) -> None:
    """Submit FILE to a test set, and print its scores and ranks."""
    url, token, file = url.rstrip("/"), token.strip(), File.from_path(path)
    if not (token and token.isascii() and token.isprintable()):
        raise InputError("The token holds characters that no token has. Copy it again.")
    base = f"{url}/api/v1/tasks/{quote(task, '')}/test-sets/{quote(test_set, '')}"
    fields["name"] = fields["name"] or Path(file.name.removesuffix(".gz")).stem
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(headers=headers, timeout=120) as client, file.open() as stream:
        upload = {"file": (Path(file.name).name, stream)}
        if check:
            answer = _ask(client, "POST", f"{base}/check", files=upload)
        else:
            answer = _ask(client, "POST", f"{base}/submissions", files=upload, data=fields)
            click.echo(printable(f"Accepted: {url}{answer['path']}"), err=True)
        for warning in answer["warnings"]:
            warn(warning)
        if not check:
            answer = _follow(client, f"{base}/submissions/{answer['id']}", answer, wait)
    lines = [f"The file fits: {answer['segments']:,} segments."] if check else _result(answer)
    text = json.dumps(answer) if format == "json" else "\n".join(map(printable, lines))
    print_result(f"{text}\n")
    if not check and (answer["state"] == "failed" or (wait and not answer["settled"])):
        raise InputError(f"The submission is stored, but it is not scored: {answer['state']}.")


def _ask(client: httpx.Client, method: str, url: str, **options: Any) -> dict[str, Any]:
    try:
        response = client.request(method, url, **options)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(
            f"No answer from {url}: {error}. Sending the same again makes no second submission."
        ) from None
    if response.is_redirect:
        raise InputError(f"The site has moved to {response.headers['Location']}. Correct --url.")
    try:
        answer: dict[str, Any] = response.json()
        if response.is_success and "warnings" in answer:
            return answer
        raise InputError(printable(answer["detail"]))
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        raise InputError(
            f"{url} answered {response.status_code}, and not as a deadheat site does."
        ) from None


def _follow(client: httpx.Client, url: str, answer: dict[str, Any], wait: int) -> dict[str, Any]:
    end, pause = time.monotonic() + wait, 0.2
    said: set[str] = set()
    while True:
        notes = answer["notes"]
        if not answer["settled"] and time.monotonic() < end:
            time.sleep(pause)
            pause = min(1.5 * pause, 5)
            try:
                answer = _ask(client, "GET", url)
            except InputError as error:  # the site may be restarting; the submission is safe
                notes = [str(error)]
        elif said.issuperset(notes):
            return answer
        for note in set(notes) - said:
            warn(note)
            said.add(note)


def _result(answer: dict[str, Any]) -> list[str]:
    lines = [f"{answer['name']}: {answer['state']}"]
    for one in answer["results"]:
        if one["score"] is not None:
            rank = "–".join(map(str, dict.fromkeys(one["rank"])))
            lines.append(
                f"  {one['metric']} {one['score']:.2f} ({one['ci'][0]:.2f} to {one['ci'][1]:.2f}), "
                f"rank {rank} of {one['systems']}, group {one['group']}"
            )
    return lines
