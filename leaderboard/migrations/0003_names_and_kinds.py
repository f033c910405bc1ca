"""Rename a model and a field, which keep their table and column, and give measures a kind."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def name_the_kinds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Replace each measure's flag `outside` by the name of its kind."""
    for version in _versions(apps, schema_editor):
        for measure in version.metrics:
            measure["kind"] = "outside" if measure.pop("outside") else "computed"
        version.save(update_fields=["metrics"])


def flag_the_outside_ones(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for version in _versions(apps, schema_editor):
        for measure in version.metrics:
            measure["outside"] = measure.pop("kind") == "outside"
        version.save(update_fields=["metrics"])


def _versions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> Any:
    version_model = apps.get_model("leaderboard", "Version")
    return version_model.objects.using(schema_editor.connection.alias).only("metrics")


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0002_cache_table")]

    operations = [
        migrations.AlterModelTable("Ranking", "leaderboard_ranking"),
        migrations.RenameModel("Ranking", "TestSetRanking"),
        migrations.AlterField("Publication", "plan", models.JSONField(db_column="plan")),
        migrations.RenameField("Publication", "plan", "plan_json"),
        migrations.RunPython(name_the_kinds, flag_the_outside_ones),
    ]
