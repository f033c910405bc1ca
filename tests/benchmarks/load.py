"""The site under load, on loopback, embedded and on PostgreSQL with Redis. Linux only.

python -m tests.benchmarks.load [PART...]

`readers` measures how many ranking pages it serves.
"""

import http.client
import io
import os
import signal
import statistics
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

from tests import texts
from tests.processes import PostgreSQL, Redis, Site, until
from tests.remote import SET, Remote
from tests.shared import DATA, lines

WMT = DATA / "wmt24" / "en-de"
OUTPUTS = sorted((WMT / "systems").glob("*.txt"))
FILES = {"source": "source.txt", "references": "refA.txt", "documents": "documents.tsv"}
METRICS = "bleu,chrf,rouge1,rouge2,rougeL"
PAGE = "/tasks/mt/en-de/"
TASK = "/api/v1/tasks/mt"
SLUGS = [f"set-{number:02}" for number in range(30)]
TRACKS = ["constrained", "open", "closed"]
missed = []


def report(what, value, unit, *, below=None, above=None):
    fails = (below is not None and value >= below) or (above is not None and value < above)
    missed.extend([what] * fails)
    target = f"  (target: {below or above})" * bool(below or above)
    print(f"  {what}: {value:,.2f} {unit}{target}{'  MISSED' * fails}", flush=True)


@contextmanager
def running(postgresql, workers=1):
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        site.environment["DEADHEAT_API_CHANGES_PER_MINUTE"] = "100000"
        site.redis = postgresql and Redis(Path(folder))
        if postgresql:
            site.processes.append(site.redis.process)
            site.environment |= {
                "DATABASE_URL": postgresql.new_database(),
                "REDIS_URL": site.redis.url,
            }
        site.serve()
        site.workers = [site.worker() for _ in range(workers if postgresql else 0)]
        yield site


def wmt24(site, *people, systems=OUTPUTS, **settings):
    files = {field: (WMT / name).read_bytes() for field, name in FILES.items()}
    remote = Remote(site, *people, metrics=METRICS, files=files, **settings)
    for path in systems:
        remote.submit("olga", path.stem, path.read_bytes())
    return remote


def read(site, stop, pause=0.0):
    """One client that keeps its connection. The seconds and the status of each request."""
    connection, results = http.client.HTTPConnection("127.0.0.1", site.port), []
    while not stop.wait(pause):
        start = time.perf_counter()
        connection.request("GET", PAGE)
        response = connection.getresponse()
        response.read()
        results.append((time.perf_counter() - start, response.status))
    return results


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def with_children(process):
    pid = process.popen.pid
    return [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def processor_seconds(site):
    pids = [pid for process in (site.server, *site.workers) for pid in with_children(process)]
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(fields[11]) + int(fields[12]) for fields in stats) / os.sysconf("SC_CLK_TCK")


def megabytes(process):
    """The highest peak of a process and its children."""
    pids = with_children(process)
    peaks = (Path(f"/proc/{one}/status").read_text().partition("VmHWM:")[2].split() for one in pids)
    return max(int(fields[0]) for fields in peaks if fields) * 1024 / 1e6


def latency(postgresql):
    with running(postgresql) as site:
        remote = wmt24(site, "ada", systems=OUTPUTS[:-1])
        site.idle()

        def is_ranked(number):
            return {result["state"] for result in remote.status(number)["results"]} == {"ranked"}

        def upload(path):
            number = remote.submit("ada", path.stem, path.read_bytes())
            until(lambda: is_ranked(number), pause=0.05)

        seconds = []
        for path in OUTPUTS[:11]:
            seconds.append(timed(lambda path=path: upload(path)))
            remote.call("ada", "POST", f"{SET}/submissions/{remote.accepted[-1]}/withdraw")
            site.idle()
        report("upload to a ranking of 26, median", statistics.median(seconds), "s", below=2)
        if site.redis:
            site.redis.process.signal(signal.SIGSTOP)
            content = OUTPUTS[0].read_bytes()
            slowest = max(
                timed(lambda n=n: remote.submit("ada", f"{n}", content)) for n in range(9)
            )
            report("slowest upload while Redis is frozen", slowest, "s", below=2)


def deadline(postgresql):
    teams = [f"team{number}" for number in range(50)]
    with running(postgresql) as site, ThreadPoolExecutor(70) as pool:
        remote = wmt24(site, *teams, systems=[], quota_total=4)
        stop, start = threading.Event(), time.perf_counter()

        def team(number):
            """Four uploads at even steps through 55 s, and then one beyond the quota."""
            results = []
            for turn in range(5):
                time.sleep(
                    max(0, start + (min(turn, 3) * 50 + number) * 0.275 - time.perf_counter())
                )
                content, sent = OUTPUTS[(number + turn) % 26].read_bytes(), time.perf_counter()
                status = remote.send(teams[number], f"Run {turn}", content).status_code
                results.append((time.perf_counter() - sent, status))
            return results

        readers = [pool.submit(read, site, stop, 0.5) for _ in range(20)]
        try:
            uploads = list(pool.map(team, range(50)))
            took = time.perf_counter() - start
            rest = timed(lambda: site.idle(600, pause=0.05))
        finally:
            stop.set()
        pages = [result for reader in readers for result in reader.result()]
        remote.assert_each_is_ranked_once()
        assert all([status for _, status in one] == [201] * 4 + [422] for one in uploads)
        assert {status for _, status in pages} == {200} and "Traceback" not in site.logs
        report("200 uploads, and 50 beyond the quota", took, "s", below=60)
        report("slowest upload", max(seconds for one in uploads for seconds, _ in one), "s")
        report(f"median of {len(pages):,} pages", statistics.median(s for s, _ in pages), "s")
        report("all ranked after the last", rest, "s", below=60)
        size = "pg_database_size(current_database())" if postgresql else "page_count * page_size"
        query = f"SELECT {size}" + (
            "" if postgresql else " FROM pragma_page_count, pragma_page_size"
        )
        code = f"from django.db import connection as c; k = c.cursor(); k.execute({query!r})"
        report("database", int(site.shell(f"{code}; print(k.fetchone()[0])")) / 1e6, "MB")


def pair(postgresql):
    with running(postgresql) as site:
        remote = wmt24(site)
        remote.call("olga", "PATCH", "/api/v1/tasks/mt", json={"releases_data": True})
        site.idle()
        paths = [f"{PAGE}pairs/{a}/{a + 1}/" for a in range(1, 22, 2)]
        seconds = [timed(lambda p=p: site.http.get(p).raise_for_status()) for p in paths]
        report("a pair's page, first view, median", statistics.median(seconds), "s", below=0.5)


def large(postgresql):
    """Each system takes each of ten copies of the test set from another real output."""
    outputs = [lines(path) for path in OUTPUTS]
    files = {
        field: texts.encoded((lines(WMT / FILES[field]) * 11)[:10_000])
        for field in ("source", "references")
    }
    with running(postgresql) as site:
        remote = Remote(site, files=files)
        for number in range(300):
            parts = (outputs[(number + copy * (1 + number // 26)) % 26] for copy in range(11))
            remote.submit(
                "olga", f"System {number}", [line for part in parts for line in part][:10_000]
            )
        site.idle(1800, pause=1)

        def rebuild():
            remote.call("olga", "PATCH", SET, json={"seed": 1})
            site.idle(pause=0.05)

        seconds = timed(rebuild)
        report("rebuild of 300 systems on 10,000 segments, BLEU and chrF", seconds, "s", below=15)
        report("peak memory", megabytes((site.workers or [site.server])[0]), "MB", below=1000)
        assert [(len(r["systems"]), r["method"]["seed"]) for r in site.ranking("mt", "en-de")] == [
            (300, 1)
        ] * 2
        report("its page, first view", timed(lambda: site.http.get(PAGE).raise_for_status()), "s")
        report("its page", len(site.http.get(PAGE).content) / 1e3, "kB")


def workers(postgresql):
    if not postgresql:
        return
    seconds = {}
    for count in (1, 2):
        with running(postgresql, workers=0) as site:
            site.workers = [site.worker() for _ in range(count)]
            remote = wmt24(site, systems=OUTPUTS[:6])
            site.idle()
            for worker in site.workers:
                worker.signal(signal.SIGSTOP)
            for number in range(208):
                remote.submit("olga", f"Run {number}", OUTPUTS[number % 26].read_bytes())
            for worker in site.workers:
                worker.signal(signal.SIGCONT)
            before = processor_seconds(site)
            seconds[count] = timed(lambda site=site: site.idle(600, pause=0.25))
            used = processor_seconds(site) - before
            remote.assert_each_is_ranked_once()
            report(f"a backlog of 208 with {count} worker{'s' * (count > 1)}", seconds[count], "s")
            report("  processor time of server and workers", used, "s")
    report("two workers against one", seconds[1] / seconds[2], "times", above=1.6)


def campaign(postgresql):
    """One team's archive for 30 test sets: first alone, and then while another team uploads."""
    members = [f"team{number}" for number in range(20)]
    with running(postgresql, workers=2) as site, ThreadPoolExecutor(1) as pool:
        _, first, second, other, *_ = site.accounts("olga", *members)
        site.shell(
            "from tests.benchmarks import big_campaign, load\n"
            "big_campaign.build(load.WMT, load.OUTPUTS, slugs=load.SLUGS, tracks=load.TRACKS,"
            f" metrics=load.METRICS.split(','), members={members})"
        )
        site.idle(600)

        def send(path, token, name, track, file):
            fields = {"name": name, "track": track}
            response = site.http.post(path, headers=token, data=fields, files={"file": file})
            assert response.status_code == 201, response.text
            return response.json()

        def enter_everywhere(token, track, archive):
            send(f"{TASK}/submissions", token, "Second", track, ("runs.zip", archive))
            site.idle(600, pause=0.4)

        def enter_one(number):
            path = f"{TASK}/test-sets/{SLUGS[-1 - number % len(SLUGS)]}/submissions"
            entry = send(path, other, f"Run {number}", TRACKS[2], OUTPUTS[22].read_bytes())

            def is_ranked():
                results = site.http.get(f"{path}/{entry['id']}", headers=other).json()["results"]
                return {result["state"] for result in results} == {"ranked"}

            until(is_ranked, pause=0.2)

        before, archive = overall_scores(site), archive_of(OUTPUTS[20])
        used = processor_seconds(site)
        seconds = timed(lambda: enter_everywhere(first, TRACKS[0], archive))
        report("an archive for 30 test sets, ranked everywhere", seconds, "s", below=20)
        report("processor time of server and workers", processor_seconds(site) - used, "s")
        after = overall_scores(site)
        assert len(after) == 5 * 20 * len(SLUGS)
        assert sum(after[cell] != before[cell] for cell in after) == 5 * len(SLUGS)

        waits, burst = [], pool.submit(enter_everywhere, second, TRACKS[1], archive_of(OUTPUTS[21]))
        while not wait([burst], timeout=2).done and len(waits) < 8:
            waits.append(timed(lambda: enter_one(len(waits))))
        burst.result()
        what = f"another team's upload to its ranking meanwhile, slowest of {len(waits)}"
        report(what, max(waits), "s", below=5)
        report("peak memory", max(map(megabytes, site.workers or [site.server])), "MB")
        assert "Traceback" not in site.logs


def archive_of(output):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for slug in SLUGS:
            archive.write(output, f"{slug}.txt")
    return buffer.getvalue()


def overall_scores(site):
    """Every cell of the official tables, by metric, row and test set."""
    return {
        (ranking["metric"], system["id"], slug): score
        for ranking in site.http.get(f"{TASK}/ranking").json()["rankings"]
        for system in ranking["systems"]
        for slug, score in system["scores"].items()
    }


def in_both_modes(parts):
    """Run each part embedded, and then on PostgreSQL with Redis. Fail if a target is missed."""
    postgresql = PostgreSQL()
    try:
        for mode, server in (("Embedded", None), ("PostgreSQL and Redis", postgresql)):
            print(f"{mode} (load average {os.getloadavg()[0]:.1f})")
            for part in parts:
                part(server)
    finally:
        postgresql.remove()
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")


def main(names):
    from tests.benchmarks.rating_load import rating  # It imports this module.

    every = (latency, deadline, pair, large, workers, campaign, rating)
    parts = {part.__name__: part for part in every}
    in_both_modes([parts[name] for name in names or parts])


if __name__ == "__main__":
    main(sys.argv[1:])
