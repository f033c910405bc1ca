"""The ranking page on deadline night, embedded and on PostgreSQL with Redis. Linux only.

python -m tests.benchmarks.readers

Each of 50 teams has an entry and a member who is signed in, and an organizer reads along.
"""

import http.client
import math
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import cycle

from tests.benchmarks.load import (
    OUTPUTS,
    PAGE,
    in_both_modes,
    processor_seconds,
    report,
    running,
    timed,
    wmt24,
)

TEAMS = [f"team{number}" for number in range(50)]
CLIENTS = 4
SECONDS, REFRESHING_SECONDS = 6, 15
TARGET = 200
SECONDS_BETWEEN_UPLOADS = 7  # in the last hour of a campaign like WMT, by docs/sizing.md
PAUSE_TO_REPLY_RATIO, LONGEST_PAUSE_SECONDS = 4, 10  # as in refresh.js

SIGN_IN = """
from django.test import Client
for user in User.objects.order_by("pk"):
    client = Client()
    client.force_login(user)
    print(user.username, client.cookies["sessionid"].value)
"""


@dataclass
class Reader:
    """One browser. Without a name, it is a visitor's who has no account."""

    name: str = ""
    session: str = ""
    etag: str = ""

    def get(self, connection, *, if_changed=False):
        """Fetch the page, check that it is this reader's own, and return the status."""
        headers = {"Cookie": f"sessionid={self.session}"} if self.name else {}
        if if_changed:
            headers["If-None-Match"] = self.etag
        connection.request("GET", PAGE, headers=headers)
        response = connection.getresponse()
        page, self.etag = response.read(), response.headers["ETag"]
        is_own = f">{self.name or 'Sign in'}</a>".encode() in page
        assert response.status == 304 or (response.status == 200 and is_own)
        return response.status


def connect(site):
    return closing(http.client.HTTPConnection("127.0.0.1", site.port))


def reload_at_once(site, readers, seconds, **options):
    """Have a few clients ask without a pause, each for its readers in turn. Return the statuses."""
    end = time.monotonic() + seconds

    def client(own_readers):
        statuses, turns = [], cycle(own_readers)
        with connect(site) as connection:
            while time.monotonic() < end:
                statuses.append(next(turns).get(connection, **options))
        return statuses

    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = [readers[number::CLIENTS] for number in range(CLIENTS)]
        return [status for statuses in pool.map(client, shares) for status in statuses]


def refresh_as_pages_do(site, readers):
    """Have each reader ask as the page's script does. Return the seconds of each request."""
    end = time.monotonic() + REFRESHING_SECONDS

    def browser(number):
        seconds = []
        time.sleep(number / len(readers))
        with connect(site) as connection:
            while time.monotonic() < end:
                took = timed(lambda: readers[number].get(connection, if_changed=True))
                seconds.append(took)
                pause = min(PAUSE_TO_REPLY_RATIO * took, LONGEST_PAUSE_SECONDS)
                time.sleep(math.ceil(took + pause) - took)  # Its timer goes off each second.
        return seconds

    with ThreadPoolExecutor(len(readers)) as pool:
        return [one for seconds in pool.map(browser, range(len(readers))) for one in seconds]


@contextmanager
def uploading(remote, every=1):
    """Have one team after another send an output, every so many seconds."""
    stop = threading.Event()

    def upload():
        while not stop.wait(every):
            number = len(remote.accepted)
            output = OUTPUTS[number % len(OUTPUTS)].read_bytes()
            remote.submit(TEAMS[number % len(TEAMS)], f"Run {number}", output)

    with ThreadPoolExecutor(1) as pool:
        uploads = pool.submit(upload)
        try:
            yield
        finally:
            stop.set()
        uploads.result()


def rate(site, what, readers, *, if_changed=False, target=None, seconds=SECONDS):
    before = processor_seconds(site)
    statuses = reload_at_once(site, readers, seconds, if_changed=if_changed)
    milliseconds = 1000 * (processor_seconds(site) - before) / len(statuses)
    assert set(statuses) == {304 if if_changed else 200}
    report(what, len(statuses) / seconds, "requests a second", above=target)
    report("  processor time of server and workers", milliseconds, "ms a request")


def ranking_page(postgresql):
    with running(postgresql) as site:
        remote = wmt24(site, *TEAMS, systems=[], quota_total=10)
        for team, output in zip(TEAMS, cycle(OUTPUTS)):
            remote.submit(team, output.stem, output.read_bytes())
        site.idle(300)
        readers = [Reader(*line.split()) for line in site.shell(SIGN_IN).splitlines()]
        visitors = [Reader() for _ in range(CLIENTS)]

        with connect(site) as connection:
            seconds = [timed(lambda one=one: one.get(connection)) for one in readers]
        report("a reader's first view, median", 1000 * statistics.median(seconds), "ms")
        for what, who in (("not signed in", visitors), (f"{len(readers)} signed in", readers)):
            rate(site, what, who, target=TARGET)
            rate(site, f"{what}, unchanged (304)", who, if_changed=True, target=TARGET)

        with uploading(remote, every=SECONDS_BETWEEN_UPLOADS):
            time.sleep(SECONDS_BETWEEN_UPLOADS - 1)  # Three uploads then fall within the time.
            what = f"with an upload every {SECONDS_BETWEEN_UPLOADS} s, signed in"
            rate(site, what, readers, target=TARGET, seconds=3 * SECONDS_BETWEEN_UPLOADS)
        with uploading(remote):
            seconds = refresh_as_pages_do(site, readers)
            what = "with an upload each second, a page's own refresh"
            report(f"{what}, median", 1000 * statistics.median(seconds), "ms")
            report("  the slowest", 1000 * max(seconds), "ms")
            between = len(readers) * REFRESHING_SECONDS / len(seconds)
            report("  from one refresh to the next, mean", between, "s")
            rate(site, "with an upload each second, signed in", readers)
        remote.assert_each_is_ranked_once()
        assert "Traceback" not in site.logs


if __name__ == "__main__":
    in_both_modes([ranking_page])
