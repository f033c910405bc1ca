"""Celery's entry point. A message holds only an id: the job's row says what there is to do."""

from leaderboard.celery import app
from leaderboard.jobs import runner


@app.task(name="deadheat.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    runner.run(job_id)
