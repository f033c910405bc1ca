"""Keep a correction while it is previewed, and store a version's reason by itself too."""

import re

import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# Until now, the note of a correction was one of these sentences and the organizer's reason.
WHAT_WAS_DONE = re.compile(
    r"(Added a reference|Replaced reference \d+|Corrected a segment of reference \d+"
    r"|Dropped [\d,]+ segments? from scoring|Took [\d,]+ segments? back into scoring)\. "
)


def find_reasons(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    alias = schema_editor.connection.alias
    versions = apps.get_model("leaderboard", "Version").objects.using(alias)
    for pk, note in list(versions.values_list("pk", "note")):
        if match := WHAT_WAS_DONE.match(note):
            versions.filter(pk=pk).update(reason=note[match.end() :])


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0019_dismissed_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="version",
            name="reason",
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name="HeldCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("based_on", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=30)),
                ("values", models.JSONField()),
                ("file_name", models.CharField(blank=True, max_length=255)),
                ("content", models.BinaryField()),
                ("grave_warnings", models.JSONField(default=list)),
                ("applied_as", models.PositiveIntegerField(null=True)),
                ("held_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "test_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="held_corrections",
                        to="leaderboard.testset",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="held_corrections",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.RunPython(find_reasons, migrations.RunPython.noop),
    ]
