"""Give questions an order, labels and limits."""

from django.db import migrations, models

import leaderboard.models.validators


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0012_held_uploads"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="question",
            options={"ordering": ["position", "pk"]},
        ),
        migrations.AddField(
            model_name="question",
            name="position",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="question",
            name="key",
            field=models.SlugField(
                blank=True,
                help_text="Such as base-model. The API and the exports name the question by it. If it is left empty, it is made from the question.",
                max_length=60,
                verbose_name="short name",
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="kind",
            field=models.CharField(
                choices=[
                    ("text", "Text"),
                    ("number", "A number"),
                    ("yes-no", "Yes or no"),
                    ("one", "One of a list"),
                    ("several", "Several of a list"),
                ],
                default="text",
                max_length=20,
                verbose_name="kind of answer",
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="options",
            field=models.JSONField(
                blank=True,
                default=list,
                validators=[leaderboard.models.validators.validate_options],
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="public",
            field=models.BooleanField(
                default=True, help_text="Otherwise only the team and the organizers see an answer."
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="required",
            field=models.BooleanField(
                default=False,
                help_text="Teams are asked until they answer. No upload is refused for it.",
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="text",
            field=models.CharField(
                help_text="Such as “Base model” or “Parameters, in billions”. It also heads a column.",
                max_length=200,
                verbose_name="question",
            ),
        ),
    ]
