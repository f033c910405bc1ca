"""Real servers for tests and benchmarks: on loopback, on free ports, and stopped by their ids."""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psycopg

from tests.shared import ROOT

MANAGE = [ROOT / "manage.py"]
SETTINGS = ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "DJANGO_SETTINGS_MODULE", "AWS_", "DEADHEAT_")
# The system gives higher ports to outgoing connections, which could take one before its server.
PORTS = range(20_000, 32_768)
PORTS_CLAIMED_AT_ONCE = 30
_claims = []


def free_port():
    """Return a port that stays free while its server starts or restarts.

    A UDP socket of the same number claims it, so that no other process of the tests picks it too.
    """
    if len(_claims) == PORTS_CLAIMED_AT_ONCE:
        _claims.pop(0).close()
    claim = socket.socket(type=socket.SOCK_DGRAM)
    for port in random.SystemRandom().sample(PORTS, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            claim.bind(("127.0.0.1", port))
            _claims.append(claim)
            return port
    raise AssertionError("No port is free.")


def until(condition, seconds=60, what="the condition", pause=None):
    """Return the first true value of `condition`.

    Asking takes processor time from the work that is awaited, so the pauses grow from 0.05 s to
    half a second. A benchmark, which times the wait, gives a `pause` of its own.
    """
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, f"gave up waiting for {what}"
        time.sleep(pause or min(0.05 + waited / 5, 0.5))
    return value


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def clean_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}


class Process:
    """A process in a group of its own, so that its children end with it."""

    def __init__(self, command, log, **options):
        self.log = Path(log)
        with self.log.open("ab") as output:
            self.popen = subprocess.Popen(
                list(map(str, command)),
                stdout=output,
                stderr=subprocess.STDOUT,
                stdin=subprocess.DEVNULL,
                start_new_session=True,
                **options,
            )

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def wait_for(self, condition):
        until(lambda: self.popen.poll() is not None or condition(), what=f"{self.popen.args}")
        assert self.popen.poll() is None, self.output

    def temporary_bytes(self):
        """The size of the files that it has open in the temporary folder itself. Linux only."""
        total = 0
        for link in Path(f"/proc/{self.popen.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                if link.readlink().parent == Path(tempfile.gettempdir()):
                    total += link.stat().st_size
        return total

    def signal(self, number):
        if self.popen.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.popen.wait()


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        """Empty, as it saves nothing."""
        options = ["--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", self.folder]
        self.process = Process(["redis-server", *options], self.folder / "redis.log")
        self.process.wait_for(lambda: listens(self.port))

    def stop(self):
        self.process.kill()


class PostgreSQL:
    @staticmethod
    def programs():
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
        return next((Path(path).parent for path in found if path), None)

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="deadheat-pg-")), free_port()
        self._as_owner = []
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(self.folder, "postgres")
            self._as_owner = ["runuser", "-u", "postgres", "--"]
        self._databases = 0
        self._run(
            "initdb", "-U", "deadheat", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
        )
        self.start()

    def _run(self, program, *arguments):
        command = [*self._as_owner, self.programs() / program, "-D", self.folder / "data"]
        subprocess.run([*command, *arguments], check=True, cwd="/", stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder}"
        self._run("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o", options)

    def stop(self):
        """As in a crash: the next start has to recover."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self, copy_of=None):
        """Return the address of a database that is empty, or a copy of the one at `copy_of`."""
        self._databases += 1
        template = copy_of.rpartition("/")[2] if copy_of else "template1"
        server = f"postgres://deadheat@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE site{self._databases} TEMPLATE {template}")
        return f"{server}/site{self._databases}"


class Site:
    """A data folder and settings, with the commands and servers that run on them."""

    def __init__(self, folder, **settings):
        self.folder, self.port = Path(folder), free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.data = self.folder / "data"
        self.environment = clean_environment() | {"DEADHEAT_DATA_DIR": str(self.data), **settings}
        self.environment["PYTHONUNBUFFERED"] = "1"
        self.processes = []
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        for process in self.processes:
            process.kill()

    def copy_database(self, file):
        self.data.mkdir()
        shutil.copy(file, self.data)

    def start(self, command, **settings):
        log = self.folder / f"process-{len(self.processes)}.log"
        process = Process(command, log, env=self.environment | settings, cwd=self.folder)
        self.processes.append(process)
        return process

    def serve(self, *options, port=None):
        command = [sys.executable, "-m", "leaderboard.cli", "serve", "--port", port or self.port]
        self.server = server = self.start([*command, *options])
        server.wait_for(lambda: "deadheat is at" in server.output)
        return server

    def worker(self, *options, **settings):
        """With a data folder of its own, as on another machine."""
        command = [sys.executable, "-m", "celery", "-A", "leaderboard", "worker", "-l", "INFO"]
        name = f"worker{len(self.processes)}"
        settings = {"DEADHEAT_DATA_DIR": str(self.folder / name)} | settings
        # Django's checks import every page and the API. test_compose.py starts a worker with them.
        settings["CELERY_SKIP_CHECKS"] = "1"
        quiet = ["--without-mingle", "--without-gossip", "-n", name, "-c", "1"]
        worker = self.start([*command, *quiet, *options], **settings)
        worker.wait_for(lambda: " ready." in worker.output)
        return worker

    def start_all(self, *options):
        self.serve(*options)
        if "REDIS_URL" in self.environment:
            self.worker()

    def run(self, *arguments, program=("-m", "leaderboard.cli"), check=True, **options):
        command = [sys.executable, *program, *map(str, arguments)]
        result = subprocess.run(
            command,
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            **options,
        )
        assert result.returncode == 0 or not check, result.stderr
        return result

    def shell(self, code):
        """What Python code prints, run inside the site with its models at hand."""
        return self.run("shell", "-v", "0", "-c", code, program=[ROOT / "manage.py"]).stdout

    def accounts(self, *names):
        """A token for each new account. The one named olga may create tasks."""
        code = (
            f"from leaderboard.accounts import tokens\nfor name in {names!r}:\n"
            "    user = User.objects.create(username=name, is_organizer=name == 'olga')\n"
            "    print(tokens.issue(user, 'test'))"
        )
        return [{"Authorization": f"Bearer {token}"} for token in self.shell(code).split()]

    def ranking(self, task, test_set, **query):
        answer = self.http.get(f"/api/v1/tasks/{task}/test-sets/{test_set}/ranking", params=query)
        return answer.raise_for_status().json()["rankings"]

    def ranked(self, task, test_set, count, seconds=90):
        """The rankings, once each has that many systems."""

        def complete():
            found = self.ranking(task, test_set)
            return all(len(ranking["systems"]) == count for ranking in found) and found

        return until(complete, seconds, f"{count} ranked systems")

    def idle(self, seconds=90, pause=None):
        def nothing_to_do():
            queues = self.http.get("/healthz").json()["queues"].values()
            return not any(queue["waiting"] or queue["running"] for queue in queues)

        until(nothing_to_do, seconds, "the queues to empty", pause)

    @property
    def logs(self):
        return "\n".join(process.output for process in self.processes)
