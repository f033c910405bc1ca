"""Real Celery workers inside the web server's process, for a site without Redis."""

import sys
import threading

from leaderboard.celery import app
from leaderboard.worker import sweeper


def start() -> None:
    """Start a thread with a worker for each queue, and the sweeper."""
    # A request gives the interpreter up at each query, and would wait 5 ms for a busy worker.
    sys.setswitchinterval(0.001)
    queues = list(app.conf.task_queues)
    app.loader.import_default_modules()
    for queue in queues:
        ready = threading.Event()
        worker = app.WorkController(
            hostname=f"{queue}@embedded",
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
            ready_callback=lambda _, ready=ready: ready.set(),
            queues=[queue],
        )
        threading.Thread(target=worker.start, name=f"{queue}-worker", daemon=True).start()
        # The choice of queues is kept on the app, so this worker must read it before the next.
        if not ready.wait(30):
            raise RuntimeError(f"The worker for the {queue} queue did not start.")
    sweeper.start(queues)
