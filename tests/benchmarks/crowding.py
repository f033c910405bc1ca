"""What requests without an account cost a running site, alone and in a crowd. Linux only.

Other benchmarks build a large site, and then call `report_crowding` with the paths to try.
"""

import http.client
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.door import processor_seconds
from tests.benchmarks.load import missed

CROWD = 8
MOST_MEGABYTES = 200
MOST_HEALTH_SECONDS = 1
# A crowd hangs up after this long, as the rest of a long reply shows nothing new.
CROWD_SECONDS = 2
_HEADER = "status  reply MB  CPU s  added MB  by eight  /healthz s  in CPU s  path"


class Crowding(NamedTuple):
    path: str
    status: int
    reply_megabytes: float
    cpu_seconds: float  # of the server, for one request
    added_megabytes: float  # by one request
    crowd_megabytes: float  # added by eight at once
    health_seconds: float  # the slowest answer of /healthz while those eight ran
    health_cpu_seconds: (
        float  # the most that the server used meanwhile, which a busy machine spares
    )

    @property
    def misses_a_target(self):
        return self.added_megabytes >= MOST_MEGABYTES or self.health_seconds >= MOST_HEALTH_SECONDS

    def __str__(self):
        return (
            f"{self.status:6}{self.reply_megabytes:10.1f}{self.cpu_seconds:7.2f}"
            f"{self.added_megabytes:10.0f}{self.crowd_megabytes:10.0f}{self.health_seconds:12.2f}"
            f"{self.health_cpu_seconds:10.2f}  {self.path}{'  MISSED' * self.misses_a_target}"
        )


def report_crowding(site, paths):
    """Print a line for each path, add those that miss a target to `missed`, and return them all."""
    print(_HEADER)
    found = []
    for path in paths:
        found.append(measure(site, path))
        print(found[-1], flush=True)
    missed.extend(one.path for one in found if one.misses_a_target)
    return found


def measure(site, path):
    """Send eight requests at once, which find the caches empty, and then one that is read whole.

    A process reuses memory that it has freed, which could hide what a request needs. So the server
    is started anew if earlier requests have left it much larger than it began.
    """
    idle = _restart_if_grown(site)
    _forget_peak(site)
    health = _slowest_health_in_a_crowd(site, path)
    crowd_megabytes = _megabytes(site, "VmHWM") - idle

    idle = _restart_if_grown(site)
    _forget_peak(site)
    used = processor_seconds(site.server)
    status, size = _fetch(site, path)
    used = processor_seconds(site.server) - used
    added = _megabytes(site, "VmHWM") - idle
    return Crowding(path, status, size / 1e6, used, added, crowd_megabytes, *health)


def _restart_if_grown(site):
    """Return the megabytes that the server had when it was new, and which it is still close to."""
    new = getattr(site.server, "megabytes_when_new", None)
    if new is not None and _megabytes(site, "VmRSS") < new + MOST_MEGABYTES / 4:
        return new
    site.server.kill()
    site.serve()
    site.idle(600)
    site.http.get("/api/v1/tasks").raise_for_status()
    site.server.megabytes_when_new = _megabytes(site, "VmRSS")
    return site.server.megabytes_when_new


def _slowest_health_in_a_crowd(site, path):
    """Return the longest wait for /healthz, on the clock and in the server's processor time."""
    slowest, most_used, hang_up = 0.0, 0.0, threading.Event()
    start = time.perf_counter()
    with ThreadPoolExecutor(CROWD) as pool:
        crowd = [pool.submit(_fetch, site, path, hang_up) for _ in range(CROWD)]
        while not slowest or not all(one.done() for one in crowd):
            time.sleep(0.02)
            sent, used = time.perf_counter(), processor_seconds(site.server)
            assert _fetch(site, "/healthz")[0] == 200
            slowest = max(slowest, time.perf_counter() - sent)
            most_used = max(most_used, processor_seconds(site.server) - used)
            if time.perf_counter() - start > CROWD_SECONDS:
                hang_up.set()
    assert all(one.result()[0] < 500 for one in crowd), site.logs
    return slowest, most_used


def _fetch(site, path, hang_up=None):
    """Return the status and the size of the reply, of which nothing is kept."""
    with closing(http.client.HTTPConnection("127.0.0.1", site.port, timeout=600)) as connection:
        connection.request("GET", path)
        response, size = connection.getresponse(), 0
        while not (hang_up and hang_up.is_set()) and (piece := response.read(1 << 18)):
            size += len(piece)
        return response.status, size


def _forget_peak(site):
    Path(f"/proc/{site.server.popen.pid}/clear_refs").write_text("5")


def _megabytes(site, field):
    status = Path(f"/proc/{site.server.popen.pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6
