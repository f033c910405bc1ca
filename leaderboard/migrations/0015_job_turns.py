"""Let a job of a burst give way to the jobs of others."""

from datetime import timedelta

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0014_bulk_drafts")]

    operations = [migrations.AddField("Job", "delay", models.DurationField(default=timedelta))]
