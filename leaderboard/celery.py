"""The Celery application, where `celery -A leaderboard worker` looks for it."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.settings")

app = Celery("leaderboard", include=["leaderboard.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
