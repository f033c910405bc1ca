"""Store the text of versions and of draws in blocks, and JSON that may be very long as text."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from leaderboard.models.fields import LongJSONField

Columns = dict[str, list[Any]]

_OPTIONAL_COLUMNS = ("label", "document", "domain")


def to_blocks(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    segments, blocks, versions, draw_blocks, draws = _tables(apps, schema_editor)
    for version in versions.order_by("test_set", "number"):
        _store_version(version, _columns_of(segments.filter(version=version.pk)), blocks)
    for draw in draws.filter(report__isnull=False).iterator(1):
        sample = draw.report
        columns = {"line": sample["lines"]}
        columns |= {f"side {number}": side for number, side in enumerate(sample["sides"])}
        columns |= {"document": sample["documents"] or [], "domain": sample["domains"] or []}
        for fields in _cut(columns):
            draw_blocks.create(draw_id=draw.pk, **fields)
        draws.filter(pk=draw.pk).update(report=sample["report"])
    # PostgreSQL alters no table while checks of its foreign keys are pending.
    schema_editor.connection.check_constraints()


def from_blocks(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    segments, blocks, versions, draw_blocks, draws = _tables(apps, schema_editor)
    for version in versions:
        begun = blocks.filter(test_set=version.test_set_id, first_version__lte=version.number)
        columns = _join(begun.exclude(last_version__lt=version.number))
        rows = [segments.model(version_id=version.pk, **row) for row in _rows(version, columns)]
        segments.bulk_create(rows, batch_size=2000)
    for draw in draws.filter(report__isnull=False):
        columns = _join(draw_blocks.filter(draw=draw.pk))
        side_count = len(draw.report["lengths"])
        sample = {
            "lines": columns["line"],
            "sides": [columns[f"side {number}"] for number in range(side_count)],
            "documents": columns.get("document"),
            "domains": columns.get("domain"),
            "report": draw.report,
        }
        draws.filter(pk=draw.pk).update(report=sample)
    schema_editor.connection.check_constraints()


def _tables(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> list[Any]:
    names = ("Segment", "TestSetBlock", "Version", "DrawBlock", "Draw")
    alias = schema_editor.connection.alias
    return [apps.get_model("leaderboard", name).objects.using(alias) for name in names]


def _columns_of(segments: Any) -> Columns:
    names = ("source", "scored", "references", *_OPTIONAL_COLUMNS)
    rows = segments.order_by("number").values_list(*names)
    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    for number, reference in enumerate(zip(*columns.pop("references"), strict=True), 1):
        columns[f"reference {number}"] = list(reference)
    for name in _OPTIONAL_COLUMNS:
        if not any(columns[name]):
            del columns[name]
    return columns


def _store_version(version: Any, columns: Columns, blocks: Any) -> None:
    """Add the blocks that the version before lacks, and end those that this one does not have."""
    current = blocks.filter(test_set=version.test_set_id, last_version=None)
    rows = current.values_list("column", "start", "digest", "pk")
    unmatched = {(column, start, digest): block_id for column, start, digest, block_id in rows}
    for fields in _cut(columns):
        digest = hashlib.sha256(fields["content"]).hexdigest()
        if unmatched.pop((fields["column"], fields["start"], digest), None) is None:
            blocks.create(
                test_set_id=version.test_set_id,
                first_version=version.number,
                digest=digest,
                **fields,
            )
    blocks.filter(pk__in=unmatched.values()).update(last_version=version.number - 1)


def _cut(columns: Columns) -> Iterator[dict[str, Any]]:
    """Yield the fields of each block. A migration must not follow later changes to `cut`."""
    for column, values in columns.items():
        start, characters = 0, 0
        for stop, value in enumerate(values, 1):
            if isinstance(value, str):
                characters += len(value)
            if stop % 500 == 0 or characters >= 500_000 or stop == len(values):
                content = json.dumps(values[start:stop], ensure_ascii=False).encode()
                yield {"column": column, "start": start, "stop": stop, "content": content}
                start, characters = stop, 0


def _join(blocks: Any) -> Columns:
    columns: Columns = defaultdict(list)
    for column, content in blocks.order_by("start").values_list("column", "content"):
        columns[column] += json.loads(content)
    return dict(columns)


def _rows(version: Any, columns: Columns) -> Iterator[dict[str, Any]]:
    """Yield the fields of each segment."""
    references = [columns.pop(f"reference {index + 1}") for index in range(version.reference_count)]
    for position in range(len(columns["source"])):
        yield {
            "number": position + 1,
            "references": [reference[position] for reference in references],
            **{name: values[position] for name, values in columns.items()},
        }


def _id() -> Any:
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


def _owner(model: str) -> Any:
    return models.ForeignKey(model, models.CASCADE, related_name="blocks", db_index=False)


def _block_fields() -> list[tuple[str, Any]]:
    """Return the fields with the content last, so that SQLite reaches the others without it."""
    return [
        ("column", models.CharField(max_length=30)),
        ("start", models.PositiveIntegerField()),
        ("stop", models.PositiveIntegerField()),
        ("content", models.BinaryField()),
    ]


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0006_releases_and_screenings")]

    operations = [
        migrations.CreateModel(
            "TestSetBlock",
            fields=[
                ("id", _id()),
                ("test_set", _owner("leaderboard.testset")),
                ("first_version", models.PositiveIntegerField()),
                ("last_version", models.PositiveIntegerField(null=True)),
                ("digest", models.CharField(max_length=64)),
                *_block_fields(),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=["test_set", "column", "start", "first_version"],
                        name="test_set_block_place",
                    )
                ]
            },
        ),
        migrations.CreateModel(
            "DrawBlock",
            fields=[("id", _id()), ("draw", _owner("leaderboard.draw")), *_block_fields()],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=["draw", "column", "start"], name="draw_block_place"
                    )
                ]
            },
        ),
        migrations.RenameField("Draw", "sample", "report"),
        migrations.RunPython(to_blocks, from_blocks),
        migrations.DeleteModel("Segment"),
        migrations.AlterField("Draw", "report", LongJSONField(null=True)),
        migrations.AlterField("Corpus", "survey", LongJSONField(null=True)),
        migrations.AlterField("Output", "segments", LongJSONField()),
        migrations.AlterField("OverlapCheck", "result", LongJSONField(null=True)),
        migrations.AlterField("TestSet", "meta", LongJSONField(default=dict)),
        migrations.AlterField("TestSet", "origin", LongJSONField(default=dict)),
    ]
