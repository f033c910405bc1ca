"""Store an overall table for each filter, and have the stored rankings made into tables."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def request_tables(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Let the overall job of each task with several test sets wait. The sweeper announces it."""
    alias = schema_editor.connection.alias
    tasks = apps.get_model("leaderboard", "Task").objects.using(alias)
    jobs = apps.get_model("leaderboard", "Job").objects.using(alias)
    for task in tasks.annotate(count=models.Count("test_sets")).filter(count__gt=1):
        job, _ = jobs.get_or_create(kind="overall", target=task.pk)
        if job.state == "running":
            job.again = True
        else:
            job.state, job.attempts, job.error, job.notified_at = "waiting", 0, "", None
        job.save()
    schema_editor.connection.check_constraints()


def drop_filtered_tables(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    rows = apps.get_model("leaderboard", "OverallRanking").objects
    rows.using(schema_editor.connection.alias).exclude(systems="primary").delete()
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0010_systems")]

    operations = [
        migrations.RemoveConstraint("OverallRanking", "overall_key"),
        migrations.AddField(
            "OverallRanking", "systems", models.CharField(default="primary", max_length=100)
        ),
        migrations.AddConstraint(
            "OverallRanking",
            models.UniqueConstraint(
                fields=("phase", "metric", "segments", "systems"), name="overall_key"
            ),
        ),
        migrations.RunPython(request_tables, drop_filtered_tables),
    ]
