"""The Celery application, where `celery -A leaderboard worker` looks for it."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.settings")

app = Celery("leaderboard", include=["leaderboard.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


def _start_sweeper(sender: Any, **_: Any) -> None:
    from leaderboard.jobs import sweeper  # its models cannot load before Django has

    sweeper.start(queues=list(sender.app.amqp.queues.consume_from))


signals.worker_ready.connect(_start_sweeper)
