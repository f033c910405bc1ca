"""Store why a team is declined and how members came and went, and rank without declined teams."""

import django.core.validators
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def request_rankings(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Let the ranking job wait for each test set that a declined team has entered.

    The sweeper announces it, and it asks for the overall tables in its turn.
    """
    alias = schema_editor.connection.alias
    submissions = apps.get_model("leaderboard", "Submission").objects.using(alias)
    jobs = apps.get_model("leaderboard", "Job").objects.using(alias)
    declined = submissions.filter(team__state="declined")
    for test_set_id in set(declined.values_list("test_set", flat=True)):
        job, _ = jobs.get_or_create(kind="rank", target=test_set_id)
        if job.state == "running":
            job.again = True
        else:
            job.state, job.attempts, job.error, job.notified_at = "waiting", 0, "", None
        job.save()


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0016_addresses_and_removal")]

    operations = [
        migrations.AddField("Membership", "was_added", models.BooleanField(default=False)),
        migrations.AddField(
            "Team",
            "declined_for",
            models.TextField(
                blank=True,
                max_length=2000,
                validators=[django.core.validators.MaxLengthValidator(2000)],
            ),
        ),
        migrations.AddField(
            "Team",
            "former_members",
            models.ManyToManyField(
                blank=True, related_name="former_teams", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.RunPython(request_rankings, migrations.RunPython.noop),
    ]
