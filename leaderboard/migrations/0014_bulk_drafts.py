"""Keep an upload of many test sets until the organizer confirms it."""

import django.db.models.deletion
from django.db import migrations, models

import leaderboard.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0013_question_rules"),
    ]

    operations = [
        migrations.CreateModel(
            name="BulkDraft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("amendments", leaderboard.models.fields.LongJSONField(default=dict)),
                ("typed", leaderboard.models.fields.LongJSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bulk_drafts",
                        to="leaderboard.task",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="BulkDraftFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "draft",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="leaderboard.bulkdraft",
                    ),
                ),
            ],
        ),
    ]
