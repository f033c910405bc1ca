"""Rename a model and a field, which keep their table and column, and give measures a kind."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def name_the_kinds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Replace each measure's flag `outside` by the name of its kind."""
    versions = apps.get_model("leaderboard", "Version").objects.using(
        schema_editor.connection.alias
    )
    for version in versions.only("metrics"):
        for measure in version.metrics:
            measure["kind"] = "outside" if measure.pop("outside") else "computed"
        version.save(update_fields=["metrics"])


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0002_cache_table")]

    operations = [
        migrations.AlterModelTable("Ranking", "leaderboard_ranking"),
        migrations.RenameModel("Ranking", "TestSetRanking"),
        migrations.AlterField(
            "Publication",
            "plan",
            models.JSONField(db_column="plan", help_text="The fields of a FindingsPlan."),
        ),
        migrations.RenameField("Publication", "plan", "plan_json"),
        migrations.RunPython(name_the_kinds),
    ]
