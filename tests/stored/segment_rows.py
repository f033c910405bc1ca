"""A site from when each version had a row for each segment. These functions run inside a site."""

from dataclasses import asdict

from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from leaderboard.evaluation import versions
from leaderboard.models import Draw, Output, TestSetBlock, Version
from leaderboard.organizing.corpora import samples

WITH_ROWS, WITH_BLOCKS = "0006_releases_and_screenings", "0007_text_in_blocks"
FIELDS = ("number", "label", "source", "references", "document", "domain", "scored")
SIZE = 1200


def old_model(name):
    state = MigrationLoader(connection).project_state(("leaderboard", WITH_ROWS))
    return state.apps.get_model("leaderboard", name)


def migrate(*target):
    call_command("migrate", *target, verbosity=0)


def fill():
    """Store a test set with five versions, an output, and a draw with and one without a sample."""
    migrate("leaderboard", WITH_ROWS)
    task = old_model("Task").objects.create(slug="old", title="Old")
    split = task.splits.create(units=[], scored_units=0)
    test_set = task.test_sets.create(slug="a", split=split, segment_count=SIZE, meta={"set": "Ёж"})
    rows = [
        dict(zip(FIELDS, (n, f"id{n}", f'Ёж "{n}"\n', [], f"d{n // 7}", "", n != 1), strict=True))
        for n in range(1, SIZE + 1)
    ]
    changes = [
        {},
        {row["number"]: {"references": [f"猫 {row['number']}", ""]} for row in rows},
        {501: {"scored": False}},
        {SIZE: {"references": ["corrected", ""]}},
        {501: {"scored": True}},
    ]
    for number, change in enumerate(changes, 1):
        rows = [row | change.get(row["number"], {}) for row in rows]
        version = test_set.versions.create(
            number=number,
            metrics=[],
            digest=f"digest {number}",
            scored_count=sum(row["scored"] for row in rows),
            reference_count=len(rows[0]["references"]),
        )
        segment = version.segments.model
        segment.objects.bulk_create(segment(version=version, **row) for row in rows)
    submission = test_set.submissions.create(
        team=task.teams.create(name="A"), upload=task.uploads.create(content=b"")
    )
    old_model("Output").objects.create(submission_id=submission.pk, segments=["猫\n", ""])
    corpus = task.corpora.create(name="corpus")
    corpus.draws.create(plan={})
    sample = {
        "lines": list(range(1, 2 * SIZE, 2)),
        "sides": [[f"{side} {n}" for n in range(SIZE)] for side in range(12)],
        "documents": ["d"] * SIZE,
        "domains": None,
        "report": {"lengths": [{}] * 12},
    }
    corpus.draws.create(plan={}, sample=sample)


def read_rows():
    return {
        "versions": {
            version.pk: (version.digest, version.metrics, list(version.segments.values(*FIELDS)))
            for version in old_model("Version").objects.all()
        },
        "draws": dict(old_model("Draw").objects.values_list("pk", "sample")),
        "outputs": dict(old_model("Output").objects.values_list("pk", "segments")),
    }


def read_blocks():
    """Return what the site reads now, in the form of `read_rows`."""
    return {
        "versions": {
            version.pk: (version.digest, version.metrics, _as_rows(versions.whole(version)))
            for version in Version.objects.all()
        },
        "draws": {
            draw.pk: draw.report and asdict(samples.read(draw.pk)) | {"report": draw.report}
            for draw in Draw.objects.all()
        },
        "outputs": dict(Output.objects.values_list("pk", "segments")),
    }


def _as_rows(text):
    blank = [""] * text.size
    columns = (
        range(1, text.size + 1),
        text.ids or blank,
        text.sources,
        [[reference[at] for reference in text.references] for at in range(text.size)],
        text.documents or blank,
        text.domains or blank,
        text.scored or [True] * text.size,
    )
    return [dict(zip(FIELDS, row, strict=True)) for row in zip(*columns, strict=True)]


def check_migration():
    """Migrate there, back and there again, and print the blocks that `fill`'s versions add."""
    before = read_rows()
    migrate("leaderboard", WITH_BLOCKS)
    migrate("leaderboard", WITH_ROWS)
    assert read_rows() == before
    migrate()
    assert read_blocks() == before
    for version in Version.objects.filter(test_set__task__slug="old"):
        added = TestSetBlock.objects.filter(test_set=version.test_set, first_version=version.number)
        print(added.count())
