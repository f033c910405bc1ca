"""Drawing a sample from a corpus, and confirming it as a test set."""

from dataclasses import asdict

from django.conf import settings
from django.db import transaction

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, Draw, DrawBlock, Job, TestSet, User
from leaderboard.models.blocks import BLOCKS_A_STATEMENT
from leaderboard.models.origins import Origin
from leaderboard.models.validators import validate_seed
from leaderboard.organizing import testsets
from leaderboard.organizing.corpora import files, samples
from scoring import formats
from scoring import testsets as sampling
from scoring.errors import InputError

_DRAW_AGAIN = "Another test set was drawn from this corpus meanwhile. Draw again."


@transaction.atomic
def start_draw(corpus: Corpus, plan: sampling.Plan) -> Draw:
    """Ask a worker for a sample. A plan that the site cannot take is refused at once."""
    validate_seed(plan.seed)
    _require_size(plan.size)
    draw = corpus.draws.create(plan=plan.as_dict())
    queue.request(Job.Kind.DRAW, draw.pk)
    return draw


def run_draw(draw_id: int, progress: Progress) -> Store:
    """Draw the sample, clear of the test sets that were drawn from the corpus before."""
    draw = Draw.objects.get(pk=draw_id)
    avoids = [pk for pk in draw.corpus.confirmed_draw_ids() if pk != draw_id]
    plan = sampling.Plan.from_dict(draw.plan)
    reader = files.reader(draw.corpus)
    sample = sampling.draw(reader, plan, taken=samples.read_all(avoids), progress=progress)
    _require_size(len(sample.lines))
    report = asdict(sample.report)
    blocks = samples.to_blocks(draw, sample)

    def store() -> None:
        if _discard_sample(draw):
            Draw.objects.filter(pk=draw_id).update(report=report, avoids=avoids)
            DrawBlock.objects.bulk_create(blocks, BLOCKS_A_STATEMENT)

    return store


def is_outdated(draw: Draw) -> bool:
    """Return whether another test set was drawn since this preview, so that the two may overlap."""
    return bool(set(draw.corpus.confirmed_draw_ids()) - {*draw.avoids, draw.pk})


@transaction.atomic
def redo(draw: Draw) -> None:
    """Draw the sample again by the same plan, unless it is a test set already."""
    if _discard_sample(draw):
        queue.request(Job.Kind.DRAW, draw.pk)


def _discard_sample(draw: Draw) -> bool:
    """Empty the draw and return True, unless it is gone or has become a test set."""
    is_a_preview = bool(Draw.objects.filter(pk=draw.pk, test_set=None).update(report=None))
    if is_a_preview:
        draw.blocks.all().delete()
    return is_a_preview


def confirm(user: User, draw: Draw, test_set: TestSet, metrics: MetricChoice) -> None:
    """Make the test set from the sample. The lock lets one draw of a corpus through at a time."""
    sample = samples.read(draw.pk)
    if sample is None or draw.report is None:
        raise InputError(_DRAW_AGAIN)
    plan, report = sampling.Plan.from_dict(draw.plan), sampling.Report.from_dict(draw.report)
    test_set.origin = Origin(draw.corpus.name, plan, sample.lines, report).to_json()
    first_version = testsets.prepare(test_set, _text_of(sample), metrics)
    with transaction.atomic():
        _lock_if_unchanged(draw)
        draw.test_set = testsets.store(user, test_set, first_version)
        draw.save(update_fields=["test_set"])


def _lock_if_unchanged(draw: Draw) -> None:
    """Lock the corpus and the draw, and refuse unless the sample that was read still stands."""
    corpus = Corpus.objects.select_for_update().filter(pk=draw.corpus_id).first()
    current = Draw.objects.select_for_update().filter(pk=draw.pk).first()
    if corpus is None or current is None:
        raise InputError("This draw was discarded meanwhile.")
    if current.test_set_id:
        raise InputError("This draw is a test set already.")
    # The same plan gives the same sample for as long as it avoids the same draws.
    was_redone = current.report is None or current.avoids != draw.avoids
    if was_redone or is_outdated(current):
        raise InputError(_DRAW_AGAIN)


def _require_size(count: int) -> None:
    if count > settings.LIMITS.segments:
        raise settings.LIMITS.refusal("segments", "The test set")


def _text_of(sample: sampling.Rows) -> formats.TestSetText:
    """Return the sample as plain text, or as JSON Lines with ids if a source has a line break."""
    sources, *references = sample.sides
    has_line_breaks = any("\n" in source for source in sources)
    return formats.TestSetText(
        sources,
        references,
        sample.documents,
        sample.domains,
        ids=[str(number) for number in range(1, len(sources) + 1)] if has_line_breaks else None,
        format="jsonl" if has_line_breaks else "text",
    )
