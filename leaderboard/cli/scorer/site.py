"""A scorer's requests to the site. Each can be sent twice, so it is sent until it is answered."""

import json
import secrets
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any
from urllib.parse import quote

import click
import httpx

from leaderboard.cli.offline.console import warn
from leaderboard.cli.scorer.engines import ClaimedEntry, ScoringFailedError, Traits
from leaderboard.cli.site_client import Reply
from scoring.errors import InputError
from scoring.tables.text import printable

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 15.0
# With --once, the scorer gives up on a site that has been away for this long.
_PATIENCE_SECONDS = 300
_SHORT_TIMEOUT = 5
_LONGEST_ERROR = 4000
# The site refuses with these what is wrong with one entry's scores, and not with the scorer.
_BAD_SCORES = (413, 422)
_IN_OUR_WORDS = {
    401: "The token is wrong or revoked. An organizer can make one under Manage, Scorers.",
    404: "The site has no such task for this token. Check --task.",
}


class SiteAwayError(Exception):
    """No answer came that the site itself has given, as while it restarts."""


class SiteRefusalError(InputError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Offer:
    """The site's answer to a request for work."""

    label: str
    entry: ClaimedEntry | None
    waiting: int  # with the entries that scorers hold
    failed: int
    notes: list[str]


class ScorerSite:
    def __init__(self, client: httpx.Client, url: str, task: str, *, gives_up: bool) -> None:
        self._client, self._url, self._gives_up = client, url, gives_up
        process = secrets.token_hex(16)
        self._address = f"{url}/api/v1/tasks/{quote(task, '')}/scorers/{process}"
        self._has_answered = False

    def claim(self, label: str, traits: Traits, test_sets: list[str], *, retry: bool) -> Offer:
        """Ask for an entry. `retry` counts only in the first request."""
        is_starting = not self._has_answered
        body = {"label": label, **vars(traits), "test_sets": test_sets}
        body |= {"machine": socket.gethostname()[:100], "is_starting": is_starting}
        reply = self._insist("/claims", "entry", json=body | {"retry": retry and is_starting})
        self._has_answered = True
        entry = None
        if reply["entry"]:  # A later release may send more keys.
            entry = ClaimedEntry(*(reply["entry"][field.name] for field in fields(ClaimedEntry)))
        return Offer(reply["label"], entry, reply["waiting"], reply["failed"], reply["notes"])

    def renew(self, entry: ClaimedEntry) -> bool:
        """Return whether the entry is still ours. A site that is away leaves it so."""
        try:
            path = f"/claims/{entry.claim}/renewal"
            return bool(self._ask("POST", path, "held", timeout=_SHORT_TIMEOUT)["held"])
        except SiteAwayError:
            return True

    def post_scores(self, entry: ClaimedEntry, scores: list[float]) -> bool:
        """Return whether the site has stored the scores just now."""
        files = {"file": ("scores.json", json.dumps(scores).encode())}
        try:
            return bool(self._insist(f"/claims/{entry.claim}/scores", "held", files=files)["held"])
        except SiteRefusalError as refusal:
            if refusal.status not in _BAD_SCORES:
                raise
            raise ScoringFailedError(str(refusal)) from None

    def post_failure(self, entry: ClaimedEntry, error: ScoringFailedError) -> None:
        text = "\n".join(map(printable, str(error).split("\n")))[:_LONGEST_ERROR]
        body = {"error": text, "timed_out": error.timed_out}
        self._insist(f"/claims/{entry.claim}/failure", "held", json=body)

    def leave(self) -> None:
        """Give back any entry. If the site does not hear of it, the lease runs out."""
        if self._has_answered:
            with suppress(SiteAwayError, SiteRefusalError):
                self._ask("DELETE", "", "held", timeout=_SHORT_TIMEOUT)

    def _insist(self, path: str, key: str, **options: Any) -> Reply:
        """Post until the site answers, and raise its refusal."""
        pause, give_up_at, tries = _FIRST_PAUSE, time.monotonic() + _PATIENCE_SECONDS, 0
        while True:
            tries += 1
            try:
                reply = self._ask("POST", path, key, **options)
            except SiteRefusalError as refusal:
                # A request that meets a deletion is not found, though the next one is answered.
                if refusal.status != 404 or tries > 1 or not self._has_answered:
                    raise
            except SiteAwayError as error:
                if self._gives_up and (not self._has_answered or time.monotonic() > give_up_at):
                    raise InputError(str(error)) from None
                if tries == 1:
                    warn(f"{error} The scorer keeps trying.")
            else:
                if tries > 1:
                    click.echo("The site answers again.", err=True)
                return reply
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _ask(self, method: str, path: str, key: str, **options: Any) -> Reply:
        """Return the reply, which is known for the site's own by having this key."""
        try:
            response = self._client.request(method, self._address + path, **options)
        except (httpx.UnsupportedProtocol, httpx.InvalidURL, UnicodeError) as error:
            raise InputError(f"{self._url} is not an address: {error} Correct --url.") from None
        except httpx.HTTPError as error:
            cause = str(error).removesuffix(".") or type(error).__name__
            raise SiteAwayError(f"No answer from {self._url}: {cause}.") from None
        status, reply = response.status_code, _json_object(response)
        if response.is_success and key in reply:
            return reply
        if status >= 500 or status in (408, 429):
            raise SiteAwayError(f"{self._url} answered {status}.")
        if "detail" in reply:
            detail = _IN_OUR_WORDS.get(status) or printable(str(reply["detail"]))
            raise SiteRefusalError(detail, status)
        if self._has_answered and status != 413:  # A proxy may stand in while the site restarts.
            raise SiteAwayError(f"{self._url} answered {status}, and not as a deadheat site does.")
        if response.is_redirect:
            moved = f"The site has moved to {response.headers.get('Location')}. Correct --url."
            raise SiteRefusalError(printable(moved), status)
        unknown = f"{self._url} answered {status}, and not as a deadheat site with scorers does."
        raise SiteRefusalError(unknown, status)


def _json_object(response: httpx.Response) -> Reply:
    try:
        reply = response.json()
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}
