"""What the tests of one upload for several test sets share."""

import io
import json
import zipfile

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Submission, TestSet
from leaderboard.organizing import testsets
from scoring import formats
from tests import texts
from tests.leaderboard.campaign import upload

SIZE = 12


def add_pairs(campaign, *slugs, phase="main"):
    """Add small test sets, whose slugs end in their languages and whose ids begin with the slug."""
    for slug in slugs:
        *_, source, target = slug.split("-")
        ids = [f"{slug}:{number}" for number in range(SIZE)]
        text = formats.TestSetText(
            texts.sources(SIZE), [texts.reference(SIZE)], ids=ids, format="jsonl"
        )
        test_set = TestSet(task=campaign.task, slug=slug, title=slug.upper())
        test_set.source_lang, test_set.target_lang = source, target
        test_set.phase = campaign.task.phases.get(slug=phase)
        testsets.create(campaign.users["olga"], test_set, text, MetricChoice(["bleu"]))


def output(seed=0):
    return texts.output(0.3, seed, SIZE)


def archive(files, name="outputs.zip"):
    """A zip of the lines under each path, or of a sound output for each path in a list."""
    if isinstance(files, list):
        files = {path: output(seed) for seed, path in enumerate(files)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as packed:
        for path, lines in files.items():
            packed.writestr(path, texts.encoded(lines))
    return upload(buffer.getvalue(), name)


def records(outputs):
    rows = [
        json.dumps({"id": f"{slug}:{number}", "hypothesis": text})
        for slug, lines in outputs.items()
        for number, text in enumerate(lines)
    ]
    return upload(rows, "all.jsonl")


def stored():
    """The latest output for each test set."""
    return {one.test_set.slug: one.output.segments for one in Submission.objects.order_by("pk")}
