"""`deadheat serve`: the web server and, without Redis, the workers too."""

import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import click
from filelock import FileLock, Timeout

from leaderboard.cli import site
from leaderboard.config import threads
from scoring.errors import InputError


@click.command("serve")
@click.option("--demo", is_flag=True, help="Add a task made of Django's own translations.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@site.data_dir_option
def command(demo: bool, host: str, port: int, data_dir: Path | None) -> None:
    """Run the site.

    With no settings it uses SQLite and runs its own Celery workers. With REDIS_URL and
    DATABASE_URL it uses those, and `celery -A leaderboard worker` does the scoring.
    """
    threads.use_one_for_numpy()
    site.load(data_dir)
    from django.conf import settings

    from leaderboard.operations import demo as demo_task
    from leaderboard.operations import first_operator
    from leaderboard.web import webserver
    from leaderboard.worker import embedded, sweeper

    lock = None if settings.REDIS_URL else _lock(settings.DATA_DIR)
    listener = _listen(host, port)
    site.migrate()
    if demo:
        demo_task.build()
    if lock:
        sweeper.forget_old_runs()
        embedded.start()
    server = webserver.create(listener)
    address = _address(host, listener.getsockname()[1])
    where = f"deadheat is at {settings.SITE_URL or address}/ with its data in {settings.DATA_DIR}"
    click.echo("\n".join([where, *first_operator.start_notes(address)]))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(KeyboardInterrupt):
        server.run()


def _lock(folder: Path) -> FileLock:
    """Hold the data folder for as long as the returned lock lives."""
    lock = FileLock(folder / "serve.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"Another server is using {folder}. Stop it, or choose another --data-dir."
        ) from None
    return lock


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port."
        ) from None


def _address(host: str, port: int) -> str:
    """Return where to find the site, and let it answer to the name that it listens on."""
    from django.conf import settings

    if host in ("0.0.0.0", "::"):
        settings.ALLOWED_HOSTS.append(socket.gethostname())
        host = "localhost"
    name = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    return f"http://{name}:{port}"
