"""What a Celery worker loads: the one task, and the sweeper that runs beside it."""

from typing import Any

from celery import signals
from django.db import close_old_connections

from leaderboard.celery import app
from leaderboard.worker import runner, sweeper


@app.task(name="deadheat.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    """Run a job. The message holds only an id, and the job's row says what there is to do."""
    close_old_connections()  # As before a request, a kept connection is checked before it is used.
    runner.run(job_id)


def _start_sweeper(sender: Any, **_: Any) -> None:
    sweeper.start(queues=list(sender.app.amqp.queues.consume_from))


signals.worker_ready.connect(_start_sweeper)
