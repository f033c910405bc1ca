"""Let addresses change, tasks be archived and test sets be hidden, and know a repeated form."""

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def record_addresses(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Give each address to its task. Of two that differ only in case, the older task gets it.

    The younger one stays where it is, and is found by its exact spelling.
    """
    alias = schema_editor.connection.alias
    tasks = apps.get_model("leaderboard", "Task").objects.using(alias)
    address_model = apps.get_model("leaderboard", "TaskAddress")
    holders = {slug.lower(): pk for pk, slug in tasks.order_by("-pk").values_list("pk", "slug")}
    address_model.objects.using(alias).bulk_create(
        address_model(slug=slug, task_id=pk) for slug, pk in holders.items()
    )


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0015_job_turns"),
    ]

    operations = [
        migrations.AddField(
            model_name="phase",
            name="former_slugs",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="task",
            name="archived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="task",
            name="contact",
            field=models.CharField(
                blank=True,
                help_text="An email address or a link by which to reach the organizers. "
                "The task's page shows it.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="testset",
            name="former_slugs",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="testset",
            name="hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="task",
            name="description",
            field=models.TextField(
                blank=True,
                help_text="In Markdown: what the task is, and its rules.",
                max_length=100000,
                validators=[django.core.validators.MaxLengthValidator(100000)],
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="slug",
            field=models.SlugField(
                error_messages={"unique": "Another task has this address."},
                help_text="As in /tasks/wmt-general/: letters, digits and hyphens. "
                "If it changes, old links keep working.",
                max_length=60,
                unique=True,
                verbose_name="address",
            ),
        ),
        migrations.AlterField(
            model_name="testset",
            name="slug",
            field=models.SlugField(
                help_text="Such as en-de. If it changes, old links keep working.",
                max_length=60,
                verbose_name="address",
            ),
        ),
        migrations.CreateModel(
            name="SentForm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("led_to", models.TextField(blank=True)),
                ("messages", models.JSONField(default=list)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sent_forms",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TaskAddress",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=60, unique=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="addresses",
                        to="leaderboard.task",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "task addresses",
            },
        ),
        migrations.RunPython(record_addresses, migrations.RunPython.noop),
    ]
