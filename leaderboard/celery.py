"""The Celery application, where `celery -A leaderboard worker` looks for it."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.settings")
# There is a worker process for each core, so more threads for NumPy would only wait in a busy loop.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

app = Celery("leaderboard", include=["leaderboard.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
