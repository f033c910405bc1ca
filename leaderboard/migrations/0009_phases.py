"""Give each task one phase, which takes over its dates, quotas and live board."""

from typing import Any

from django.apps.registry import Apps
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from leaderboard.models.validators import validate_year

_MOVED_FIELDS = (
    "opens_at",
    "deadline",
    "results_at",
    "results_announced",
    "quota_total",
    "quota_daily",
    "board",
    "public_percent",
    "final_on_whole",
    "releases_data",
    "data_was_released",
)


def into_phases(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for task in _rows(apps, schema_editor, "Task").order_by("pk"):
        phase = _rows(apps, schema_editor, "Phase").create(
            task=task,
            # Its teams have had one primary for all tracks, and its rankings must not change.
            primary_in_each_track=not task.tracks,
            **{name: getattr(task, name) for name in _MOVED_FIELDS},
        )
        for rows in (task.test_sets, task.publications, task.overall_rankings):
            rows.update(phase=phase)
        task.events.filter(public=True, test_set=None).update(phase=phase)
        for team in task.teams.exclude(extension=None):
            phase.extensions.create(team=team, until=team.extension)
    # PostgreSQL alters no table while checks of its foreign keys are pending.
    schema_editor.connection.check_constraints()


def out_of_phases(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for task in _rows(apps, schema_editor, "Task"):
        phase = task.phases.get()  # There is no way back for a task that has several.
        for name in _MOVED_FIELDS:
            setattr(task, name, getattr(phase, name))
        task.save()
        phase.overall_rankings.update(task=task)
        for extension in phase.extensions.all():
            task.teams.filter(pk=extension.team_id).update(extension=extension.until)
    schema_editor.connection.check_constraints()


def _rows(apps: Apps, schema_editor: BaseDatabaseSchemaEditor, model_name: str) -> Any:
    return apps.get_model("leaderboard", model_name).objects.using(schema_editor.connection.alias)


def _id() -> models.BigAutoField:
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


def _link(to: str, on_delete: Any, related_name: str, *, null: bool = False) -> models.ForeignKey:
    return models.ForeignKey(f"leaderboard.{to}", on_delete, related_name=related_name, null=null)


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0008_folded_usernames")]

    operations = [
        migrations.CreateModel(
            name="Phase",
            fields=[
                ("id", _id()),
                ("task", _link("task", models.CASCADE, "phases")),
                (
                    "slug",
                    models.SlugField(
                        default="main",
                        help_text="Such as dev or test. Links, the API and bundles name the phase "
                        "by it.",
                        max_length=60,
                        verbose_name="short name",
                    ),
                ),
                ("title", models.CharField(default="Main phase", max_length=200)),
                (
                    "official",
                    models.BooleanField(
                        default=True,
                        help_text="Otherwise the phase is for practice, and has no findings.",
                    ),
                ),
                (
                    "opens_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="The source comes out and submissions start.",
                        null=True,
                        validators=[validate_year],
                        verbose_name="opening",
                    ),
                ),
                (
                    "deadline",
                    models.DateTimeField(blank=True, null=True, validators=[validate_year]),
                ),
                (
                    "results_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Hidden scores and names come out.",
                        null=True,
                        validators=[validate_year],
                        verbose_name="results date",
                    ),
                ),
                ("results_announced", models.BooleanField(default=False)),
                (
                    "stays_open",
                    models.BooleanField(
                        default=False,
                        help_text="As a standing board. Later entries are marked, and stay out of "
                        "the official ranking and the findings.",
                        verbose_name="stay open after the results",
                    ),
                ),
                (
                    "quota_total",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="For each team and test set.",
                        null=True,
                        validators=[MinValueValidator(1), MaxValueValidator(1000000)],
                        verbose_name="submissions in total",
                    ),
                ),
                (
                    "quota_daily",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[MinValueValidator(1), MaxValueValidator(1000000)],
                        verbose_name="submissions a day",
                    ),
                ),
                (
                    "primary_in_each_track",
                    models.BooleanField(
                        default=True,
                        help_text="Otherwise it has one for all tracks together.",
                        verbose_name="a team has a primary system in each track",
                    ),
                ),
                (
                    "board",
                    models.CharField(
                        choices=[
                            ("whole", "Scores on the whole test set"),
                            ("part", "Scores on a public part; the rest stays hidden"),
                            ("none", "No scores"),
                        ],
                        default="whole",
                        help_text="What shows until the results date.",
                        max_length=20,
                        verbose_name="live board",
                    ),
                ),
                (
                    "public_percent",
                    models.PositiveSmallIntegerField(
                        default=30,
                        help_text="Of the documents, spread evenly and picked in secret.",
                        validators=[MinValueValidator(1), MaxValueValidator(99)],
                        verbose_name="public part, in percent",
                    ),
                ),
                (
                    "final_on_whole",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise on the hidden part alone, which nobody could tune to.",
                        verbose_name="final ranking on the whole test set",
                    ),
                ),
                (
                    "releases_data",
                    models.BooleanField(
                        default=False,
                        help_text="Everyone can then download them and compare systems segment by "
                        "segment. This waits for the results date, or else for the last deadline. "
                        "With no dates and no hidden scores, it takes effect at once.",
                        verbose_name="release references and outputs",
                    ),
                ),
                ("data_was_released", models.BooleanField(default=False)),
                (
                    "missing_counts_as_worst",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise a system that lacks one is left out of the overall "
                        "ranking.",
                        verbose_name="a missing test set counts as the worst score",
                    ),
                ),
            ],
            options={
                "ordering": [models.OrderBy(models.F("opens_at"), nulls_first=True), "pk"],
                "constraints": [
                    models.UniqueConstraint(fields=["task", "slug"], name="phase_slug")
                ],
            },
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                ("id", _id()),
                ("phase", _link("phase", models.CASCADE, "extensions")),
                ("team", _link("team", models.CASCADE, "extensions")),
                (
                    "until",
                    models.DateTimeField(
                        help_text="The team's own deadline.", validators=[validate_year]
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=["phase", "team"], name="one_extension")
                ],
            },
        ),
        migrations.AddField("Submission", "after_results", models.BooleanField(default=False)),
        migrations.AddField(
            "TestSet",
            "counts_overall",
            models.BooleanField("counts in the overall ranking", default=True),
        ),
        migrations.AddField("Event", "phase", _link("phase", models.SET_NULL, "events", null=True)),
        migrations.AddField(
            "TestSet", "phase", _link("phase", models.RESTRICT, "test_sets", null=True)
        ),
        migrations.AddField(
            "Publication", "phase", _link("phase", models.PROTECT, "publications", null=True)
        ),
        migrations.AddField(
            "OverallRanking", "phase", _link("phase", models.CASCADE, "overall_rankings", null=True)
        ),
        migrations.RemoveConstraint("OverallRanking", "overall_key"),
        migrations.AlterField(
            "OverallRanking", "task", _link("task", models.CASCADE, "overall_rankings", null=True)
        ),
        migrations.RunPython(into_phases, out_of_phases),
        migrations.AlterField("TestSet", "phase", _link("phase", models.RESTRICT, "test_sets")),
        migrations.AlterField(
            "Publication", "phase", _link("phase", models.PROTECT, "publications")
        ),
        migrations.AlterField(
            "OverallRanking", "phase", _link("phase", models.CASCADE, "overall_rankings")
        ),
        migrations.RemoveField("OverallRanking", "task"),
        migrations.AddConstraint(
            "OverallRanking",
            models.UniqueConstraint(fields=["phase", "metric", "segments"], name="overall_key"),
        ),
        migrations.RemoveField("Team", "extension"),
        *[migrations.RemoveField("Task", name) for name in _MOVED_FIELDS],
    ]
