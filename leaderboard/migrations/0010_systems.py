"""Join a team's submissions of one name into a system, and add questions about systems."""

from typing import Any

from django.apps.registry import Apps
from django.core.validators import MaxLengthValidator
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from leaderboard.models.names import fold_name


def make_the_systems(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Describe each system as its latest submission does. The submissions stay as they are."""
    for team in apps.get_model("leaderboard", "Team").objects.using(schema_editor.connection.alias):
        namesakes: dict[str, list[Any]] = {}
        for submission in team.submissions.order_by("received_at", "pk"):
            namesakes.setdefault(fold_name(submission.name), []).append(submission)
        for folded_name, submissions in namesakes.items():
            latest = submissions[-1]
            system = team.systems.create(
                name=latest.name,
                folded_name=folded_name,
                description=latest.description,
                track=latest.track,
            )
            system.submissions.add(*submissions)
    # PostgreSQL alters no table while checks of its foreign keys are pending.
    schema_editor.connection.check_constraints()


def _id() -> models.BigAutoField:
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


def _link(to: str, on_delete: Any, related_name: str, *, null: bool = False) -> models.ForeignKey:
    return models.ForeignKey(f"leaderboard.{to}", on_delete, related_name=related_name, null=null)


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0009_phases")]

    operations = [
        migrations.CreateModel(
            name="System",
            fields=[
                ("id", _id()),
                ("team", _link("team", models.CASCADE, "systems")),
                ("name", models.CharField(max_length=200)),
                ("folded_name", models.TextField(editable=False)),
                (
                    "description",
                    models.TextField(
                        blank=True, max_length=5000, validators=[MaxLengthValidator(5000)]
                    ),
                ),
                ("track", models.CharField(blank=True, max_length=60)),
                (
                    "primary_in",
                    models.ManyToManyField(
                        "leaderboard.phase", blank=True, related_name="primary_systems"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=["team", "folded_name"], name="system_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", _id()),
                ("task", _link("task", models.CASCADE, "questions")),
                ("key", models.SlugField(max_length=60)),
                ("text", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("text", "Text"),
                            ("number", "A number"),
                            ("yes-no", "Yes or no"),
                            ("one", "One of a list"),
                            ("several", "Several of a list"),
                        ],
                        default="text",
                        max_length=20,
                    ),
                ),
                ("options", models.JSONField(blank=True, default=list)),
                ("required", models.BooleanField(default=False)),
                ("public", models.BooleanField(default=True)),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=["task", "key"], name="question_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", _id()),
                ("system", _link("system", models.CASCADE, "answers")),
                ("question", _link("question", models.CASCADE, "answers")),
                ("value", models.JSONField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=["system", "question"], name="one_answer")
                ],
            },
        ),
        migrations.AddField(
            "Submission", "system", _link("system", models.RESTRICT, "submissions", null=True)
        ),
        migrations.RunPython(make_the_systems, migrations.RunPython.noop),
        migrations.AlterField(
            "Submission", "system", _link("system", models.RESTRICT, "submissions")
        ),
    ]
