"""The Celery application, where `celery -A leaderboard worker` looks for it."""

import os

from celery import Celery

from leaderboard.config import threads

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.settings")
threads.use_one_for_numpy()

app = Celery("leaderboard", include=["leaderboard.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
