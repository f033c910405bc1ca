"""Large boards with five metrics, under `deadheat serve` with its own workers. Linux only.

python -m tests.benchmarks.boards [PART...]
"""

import http.client
import os
import socket
import statistics
import sys
import time
from contextlib import ExitStack

from tests.benchmarks.crowding import MOST_HEALTH_SECONDS, report_crowding
from tests.benchmarks.door import processor_seconds
from tests.benchmarks.load import OUTPUTS, PAGE, TASK, TRACKS, missed, report, running, timed
from tests.remote import SET

SLOW_READERS = 40
# The second test set gives an overall table, in which those who lack it count as the worst.
THOUSAND = (
    "{'en-de': 1000, 'other': 10}, 100, teams=1000, corrected=['en-de'], "
    "missing_counts_as_worst=True, releases_data=True"
)


def build(site, arguments):
    """Return the organizer's token, once all is ranked."""
    [olga] = site.accounts("olga")
    site.shell(f"from tests.benchmarks import large_board\nlarge_board.build({arguments})")
    site.idle(900, pause=0.5)
    return olga


def upload():
    """From an upload to its ranking, among 300 entries of WMT24's 998 segments."""
    for what, rules, target in (
        ("one ranking for each metric", "", 2),
        ("three tracks and a public part", f", tracks={TRACKS}, board='part'", 2),
    ):
        with running(postgresql=None) as site:
            olga = build(site, "{'en-de': 300}, 998, teams=30" + rules)
            print(f"An upload among 300 entries, with {what}")
            seconds, used = zip(*(_upload(site, olga, path) for path in OUTPUTS[:5]), strict=True)
            report("the first, which indexes the references", seconds[0], "s")
            report("to its ranking, median", statistics.median(seconds), "s", below=target)
            report("processor time, median", statistics.median(used), "s", below=target)


def _upload(site, olga, path):
    start, used = time.perf_counter(), processor_seconds(site.server)
    sent = site.http.post(
        f"{SET}/submissions",
        headers=olga,
        data={"name": path.stem},
        files={"file": path.read_bytes()},
    )
    status = f"{SET}/submissions/{sent.raise_for_status().json()['id']}"
    site.idle(pause=0.1)
    took = time.perf_counter() - start, processor_seconds(site.server) - used
    assert {one["state"] for one in site.http.get(status, headers=olga).json()["results"]} == {
        "ranked"
    }
    return took


def api():
    """The ranking's API and downloads, and readers who stop reading."""
    with running(postgresql=None) as site:
        build(site, THOUSAND)
        measure_api(site)


def measure_api(site):
    overall = "/overall/mt/ranking"
    paths = [f"{SET}/ranking", f"{SET}/ranking?pairs=false", f"{SET}/agreement"]
    paths += [f"{TASK}/ranking", f"{TASK}/ranking?pairs=false"]
    paths += [f"{PAGE}ranking.{suffix}" for suffix in ("csv", "json", "tex", "md", "svg")]
    paths += [f"{PAGE}ranking.{suffix}?pairs=1" for suffix in ("csv", "tex", "md")]
    paths += [f"{overall}.{suffix}" for suffix in ("csv", "json", "tex", "svg", "csv?pairs=1")]
    _require_success(report_crowding(site, paths))
    _unchanged(site)
    _slow_readers(site)


def _unchanged(site):
    with site.http.stream("GET", f"{SET}/ranking") as reply:
        headers = {"If-None-Match": reply.headers["ETag"]}
    time.sleep(1)  # The server notices that this reader has gone.
    used = processor_seconds(site.server)
    assert {site.http.get(f"{SET}/ranking", headers=headers).status_code for _ in range(5)} == {304}
    report("processor time for a 304", (processor_seconds(site.server) - used) / 5, "s", below=0.5)


def _slow_readers(site):
    with ExitStack() as stack:
        for _ in range(SLOW_READERS):
            connection = http.client.HTTPConnection("127.0.0.1", site.port)
            stack.callback(connection.close)
            connection.connect()
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
            connection.request("GET", f"{SET}/ranking")
            stack.enter_context(connection.getresponse())
        time.sleep(8)  # By then the server takes them for stalled.
        print(f"With {SLOW_READERS} readers of the ranking who have stopped")
        seconds = timed(lambda: site.http.get("/healthz").raise_for_status())
        report("/healthz", seconds, "s", below=MOST_HEALTH_SECONDS)
        report("temporary files", site.server.temporary_bytes() / 1e6, "MB", below=1)
        with site.http.stream("GET", f"{SET}/ranking") as reply:
            assert reply.status_code == 200


def pages():
    """Every page that grows with the entries."""
    with running(postgresql=None) as site:
        build(site, THOUSAND)
        measure_pages(site)


def measure_pages(site):
    paths = ["/", "/tasks/mt/", PAGE, f"{PAGE}?against=500", f"{PAGE}?primary=1&metric=chrf"]
    paths += [f"{PAGE}?version=1", f"{PAGE}versions/", f"{PAGE}metrics/", f"{PAGE}systems/500/"]
    paths += [f"{PAGE}submissions/500/output", f"{PAGE}pairs/1/500/"]
    paths += ["/overall/mt/", "/overall/mt/?against=team-500", "/overall/mt/?contrastive=1"]
    paths += ["/api/v1/tasks", TASK, f"{TASK}/test-sets", SET, f"{TASK}/phases"]
    _require_success(report_crowding(site, paths))


def findings():
    """The findings of 1,000 systems, and their downloads."""
    with running(postgresql=None) as site:
        publish(site, build(site, THOUSAND.replace("corrected=['en-de'], ", "")))
        measure_findings(site)


def publish(site, olga):
    site.http.post(f"{TASK}/reveal", headers=olga).raise_for_status()
    site.idle(900, pause=0.5)
    site.http.post(f"{TASK}/findings", headers=olga).raise_for_status()
    site.idle(900, pause=0.5)


def measure_findings(site):
    page = "/findings/mt/1/"
    paths = [
        f"{TASK}/findings",
        page,
        f"{page}download",
        f"{page}overall.csv",
        f"{page}overall.tex",
    ]
    _require_success(report_crowding(site, paths))


def _require_success(found):
    assert [one.path for one in found if one.status != 200] == []


def main(names):
    parts = {part.__name__: part for part in (upload, api, pages, findings)}
    print(f"Load average {os.getloadavg()[0]:.1f}")
    for name in names or parts:
        parts[name]()
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
