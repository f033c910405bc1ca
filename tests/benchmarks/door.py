"""What idle readers cost the web server, and what space an upload takes. Linux only.

python -m tests.benchmarks.door
"""

import http.client
import os
import resource
import statistics
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from tests.benchmarks.load import PAGE, missed, read, report, running, wmt24
from tests.forms import Visitor
from tests.remote import SET

READERS = 2000
SECONDS = 2
ROUNDS = 5


def processor_seconds(process):
    fields = Path(f"/proc/{process.popen.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def serve_pages(site, idle_readers, client_count):
    """The pages a second that the clients get, and the server's milliseconds for each."""
    with ExitStack() as stack, ThreadPoolExecutor(client_count) as pool:
        idle = [http.client.HTTPConnection("127.0.0.1", site.port) for _ in range(idle_readers)]
        for connection in idle:
            stack.enter_context(closing(connection)).connect()
        site.http.get(PAGE, headers={"Connection": "close"})  # All before it are now accepted.
        stop, before = threading.Event(), processor_seconds(site.server)
        clients = [pool.submit(read, site, stop) for _ in range(client_count)]
        time.sleep(SECONDS)
        stop.set()
        statuses = [status for client in clients for _, status in client.result()]
        used = processor_seconds(site.server) - before
        assert set(statuses) == {200}
        for connection in idle[:1]:  # The oldest is still open.
            connection.request("GET", PAGE)
            assert connection.getresponse().status == 200
    time.sleep(1)  # The server closes its ends.
    return len(statuses) / SECONDS, 1000 * used / len(statuses)


def pages(site, client_count):
    print(f"The ranking page, clients: {client_count} (load average {os.getloadavg()[0]:.1f})")
    rounds = {0: [], READERS: []}
    for _ in range(ROUNDS):
        for idle_readers, results in rounds.items():
            results.append(serve_pages(site, idle_readers, client_count))
    costs = {}
    for idle_readers, results in rounds.items():
        rates, milliseconds = zip(*results, strict=True)
        costs[idle_readers] = statistics.median(milliseconds)
        report(f"with {idle_readers:,} idle readers", statistics.median(rates), "pages a second")
        report("  processor time for a page", costs[idle_readers], "ms")
    report(
        "processor time with them against without", costs[READERS] / costs[0], "times", below=1.2
    )


def space(site, what, size, send):
    """Report the most that the server has in the temporary folder while `send` runs."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(send, b"One line of a large file.\n" * (size // 26))
        while not sending.done():
            peak = max(peak, site.server.temporary_bytes())
            time.sleep(0.005)
    report(f"{what} of {size / 1e6:g} MB ({sending.result().status_code})", peak / 1e6, "MB")


def uploads(site, remote):
    visitor = Visitor(site.url).sign_up("otto")
    remote.call("olga", "POST", "/api/v1/tasks/mt/organizers", json={"account": "otto"})

    def check(content, headers=remote.tokens["olga"]):
        return site.http.post(f"{SET}/check", files={"file": content}, headers=headers)

    def corpus(content):
        return visitor.post("/manage/mt/corpora/new/", {"source": content}, choose="on")

    for size in (2 * 10**6, 4 * 10**6, 100 * 10**6):
        space(site, "an output", size, check)
    space(site, "an output without a token", 100 * 10**6, lambda content: check(content, {}))
    space(site, "a corpus", 500 * 10**6, corpus)
    stored = sum(path.stat().st_size for path in (site.data / "files").rglob("*") if path.is_file())
    report("that corpus in the data folder", stored / 1e6, "MB")


def main():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    with running(postgresql=None) as site:
        remote = wmt24(site)
        site.idle(600)
        for client_count in (1, 4):
            pages(site, client_count)
        print("The peak in the temporary folder")
        uploads(site, remote)
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
