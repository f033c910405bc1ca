"""Remember that a task's data was released, and what is odd about a submission."""

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0005_splits"),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="data_was_released",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="task",
            name="public_percent",
            field=models.PositiveSmallIntegerField(
                default=30,
                help_text="Of the documents, spread evenly and picked in secret.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(99),
                ],
                verbose_name="public part, in percent",
            ),
        ),
        migrations.CreateModel(
            name="Screening",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="leaderboard.submission",
                    ),
                ),
                ("empty", models.PositiveIntegerField()),
                ("copied", models.PositiveIntegerField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="screenings",
                        to="leaderboard.version",
                    ),
                ),
            ],
        ),
    ]
