"""Store each test set's split. One that has been in use stays as it is, and others get a secret."""

import hashlib
import json
import secrets
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def store_the_splits(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    def rows(model_name: str) -> Any:
        model = apps.get_model("leaderboard", model_name)
        return model.objects.using(schema_editor.connection.alias)

    for task in rows("Task"):
        on_a_part = rows("TestSetRanking").filter(version__test_set__task=task, segments="public")
        was_split = task.board == "part" or on_a_part.exists()
        by_sources: dict[str, Any] = {}
        for test_set in rows("TestSet").filter(task=task).order_by("pk"):
            first = rows("Segment").filter(version__test_set=test_set, version__number=1)
            segments = list(first.order_by("number"))
            sources = [segment.source for segment in segments]
            digest = hashlib.sha256(json.dumps(sources).encode()).hexdigest()
            if was_split or digest not in by_sources:
                fields = _split_fields(segments, was_split)
                by_sources[digest] = rows("Split").create(
                    task=task, sources_digest=digest, **fields
                )
            rows("TestSet").filter(pk=test_set.pk).update(split=by_sources[digest])

    split_of_version = dict(rows("Version").values_list("pk", "test_set__split"))
    for publication in rows("Publication").only("plan_json"):
        for planned in publication.plan_json["test_sets"]:
            planned["split"] = split_of_version[planned["version"]]
        publication.save(update_fields=["plan_json"])
    # PostgreSQL alters no table while checks of its foreign keys are pending.
    schema_editor.connection.check_constraints(["leaderboard_testset", "leaderboard_split"])


def _split_fields(segments: list[Any], is_plain_stride: bool) -> dict[str, Any]:
    """Number the units, the scored ones first. A plain stride makes none of the others public."""
    by_document = len({segment.document for segment in segments if segment.scored}) > 1

    def name(segment: Any) -> Any:
        return segment.document if by_document else segment.number

    scored_names = dict.fromkeys(name(segment) for segment in segments if segment.scored)
    all_names = scored_names | dict.fromkeys(map(name, segments))
    number_of = {unit: number for number, unit in enumerate(all_names)}
    return {
        "units": [
            -1 if is_plain_stride and not segment.scored else number_of[name(segment)]
            for segment in segments
        ],
        "scored_units": len(scored_names),
        "secret": "" if is_plain_stride else secrets.token_hex(32),
    }


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0004_field_rules")]

    operations = [
        migrations.CreateModel(
            name="Split",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sources_digest", models.CharField(max_length=64)),
                ("units", models.JSONField()),
                ("scored_units", models.PositiveIntegerField()),
                ("secret", models.CharField(blank=True, max_length=64)),
                (
                    "task",
                    models.ForeignKey("leaderboard.task", models.CASCADE, related_name="splits"),
                ),
            ],
        ),
        migrations.AddField(
            "TestSet",
            "split",
            models.ForeignKey(
                "leaderboard.split", models.RESTRICT, null=True, related_name="test_sets"
            ),
        ),
        migrations.RunPython(store_the_splits, migrations.RunPython.noop),
        migrations.AlterField(
            "TestSet",
            "split",
            models.ForeignKey("leaderboard.split", models.RESTRICT, related_name="test_sets"),
        ),
    ]
