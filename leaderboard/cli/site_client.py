"""Talking to a site's API for `deadheat submit`: asking once, and waiting for results."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import httpx

from leaderboard.cli.connection import transport_to
from leaderboard.cli.offline.console import warn
from scoring.errors import InputError
from scoring.tables.text import printable

# The site's JSON as it came, which `--format json` prints with any keys of a later release.
Reply = dict[str, Any]


def connect(url: str, token: str) -> httpx.Client:
    if not (token and token.isascii() and token.isprintable()):
        raise InputError("The token holds characters that no token has. Copy it again.")
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(headers=headers, timeout=120, transport=transport_to(url))


def ask(client: httpx.Client, method: str, url: str, **options: Any) -> Reply:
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
        raise InputError("\n".join(map(printable, str(reply["detail"]).split("\n"))))
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        raise InputError(
            f"{url} answered {response.status_code}, and not as a deadheat site does."
        ) from None


def follow(client: httpx.Client, submissions: dict[str, Reply], wait: int) -> None:
    """Update each submission from its address, until all are settled or `wait` seconds are over."""
    said: set[str] = set()

    def tell(notes: list[str]) -> None:
        warn_of(note for note in notes if note not in said)
        said.update(notes)

    end = time.monotonic() + wait
    pause = 0.2
    for reply in submissions.values():
        tell(reply["notes"])
    waiting = [url for url, reply in submissions.items() if not reply["settled"]]
    while waiting and time.monotonic() < end:
        time.sleep(pause)
        pause = min(1.5 * pause, 5)
        # They are scored in order, so there is no use in asking beyond the first that waits.
        while waiting:
            reply = submissions[waiting[0]]
            try:
                reply.update(ask(client, "GET", waiting[0]))
                tell(reply["notes"])
            except InputError as error:  # The site may be restarting, and the submission is safe.
                tell([str(error)])
            if not reply["settled"]:
                break
            del waiting[0]
    for url in waiting[1:] if wait else ():
        with suppress(InputError):
            submissions[url].update(ask(client, "GET", url))


def warn_of(warnings: Iterable[str]) -> None:
    for warning in warnings:
        warn(warning)
