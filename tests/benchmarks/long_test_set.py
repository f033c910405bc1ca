"""Every request without an account on a long test set whose data is out, in embedded mode.

python -m tests.benchmarks.long_test_set [SEGMENTS]

There are 100,000 segments by default. With 5,000 or fewer, a pair's page may need no worker.
"""

import sqlite3
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.benchmarks.crowding import report_crowding
from tests.benchmarks.load import PAGE, TASK, missed, report
from tests.benchmarks.processes import run
from tests.processes import Site, until

PAIR = f"{PAGE}pairs/1/2/"
API = f"{TASK}/test-sets/en-de"
SPEECH, SPEECH_API = "/tasks/st/en-de/", "/api/v1/tasks/st/test-sets/en-de"
CUT = "submissions/3/cut"
PATHS = [
    "/",
    "/tasks/mt/",
    PAGE,
    *(f"{PAGE}ranking.{suffix}" for suffix in ("csv", "json", "tex", "svg")),
    *(f"{PAGE}{page}/" for page in ("systems/1", "metrics", "versions")),
    *(f"{PAIR}?{query}" for query in ("", "order=b&page=900", "q=der", "ngram=in+der")),
    f"{PAIR}?figure=domain",
    *(f"{PAGE}{file}" for file in ("source", "source?format=text", "sample", "references/1")),
    f"{PAGE}submissions/1/output",
    "/sources/mt.zip",
    "/samples/mt.zip",
    "/overall/mt/",
    "/findings/mt/1/",
    "/findings/mt/1/download",
    *(f"{TASK}{route}" for route in ("", "/test-sets", "/ranking", "/findings")),
    *(f"{API}{route}" for route in ("", "/ranking", "/agreement", "/versions")),
    "/tasks/st/",
    *(f"{SPEECH}{route}" for route in ("", "systems/3/", "source", "document-ids", CUT)),
    "/sources/st.zip",
    *(f"{SPEECH_API}/{route}" for route in ("document-ids", CUT)),
]


def report_first_view(site):
    """Open a pair's page, and follow it as it refreshes until the worker is done."""
    start = time.perf_counter()
    site.http.get(PAIR).raise_for_status()
    report("a pair's page, first view", time.perf_counter() - start, "s", below=1)
    peaks = []

    def has_details():
        peaks.append(peak_of_child(site))
        return 'id="segments"' in site.http.get(PAIR).text

    until(has_details, 600, pause=2)
    report("until it has its details", time.perf_counter() - start, "s")
    report("peak of the worker's process", max(peaks), "MB")
    with closing(sqlite3.connect(site.data / "deadheat.sqlite3")) as database:
        [(size,)] = database.execute("SELECT total(stored_bytes) FROM leaderboard_pairanalysis")
    report("kept in the database", size / 1e6, "MB")


def peak_of_child(site):
    """Return the peak megabytes of the process in which the server runs a slow job, if any."""
    threads = Path(f"/proc/{site.server.popen.pid}/task")
    with suppress(OSError, IndexError):  # A thread or the process may have just ended.
        children = " ".join(one.read_text() for one in threads.glob("*/children")).split()
        status = Path(f"/proc/{children[0]}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return 0


def measure(site):
    site.serve()
    site.idle(600)
    site.http.get(PAGE).raise_for_status()
    report_first_view(site)
    found = report_crowding(site, PATHS)
    missed.extend(f"{one.path} (status {one.status})" for one in found if one.status != 200)


def main(count):
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        run([sys.executable, "-m", "tests.benchmarks.long_site", str(site.data), str(count)])
        measure(site)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
