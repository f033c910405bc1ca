"""Drawing a sample from a corpus, and confirming it as a test set."""

from django.conf import settings
from django.db import transaction

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, Draw, Job, TestSet, User
from leaderboard.models.origins import Origin
from leaderboard.models.validators import validate_seed
from leaderboard.organizing import testsets
from leaderboard.organizing.corpora import files
from scoring import formats
from scoring import testsets as sampling
from scoring.errors import InputError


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
    sample = sampling.draw(reader, plan, taken=samples(avoids), progress=progress)
    _require_size(len(sample.lines))
    still_open = Draw.objects.filter(pk=draw_id, test_set=None)
    return lambda: still_open.update(sample=sample.as_dict(), avoids=avoids)


def samples(draw_ids: list[int]) -> list[sampling.Sample]:
    stored = Draw.objects.filter(pk__in=draw_ids).values_list("sample", flat=True)
    return [sampling.Sample.from_dict(sample) for sample in stored if sample]


def is_outdated(draw: Draw) -> bool:
    """Return whether another test set was drawn since this preview, so that the two may overlap."""
    return bool(set(draw.corpus.confirmed_draw_ids()) - {*draw.avoids, draw.pk})


@transaction.atomic
def redo(draw: Draw) -> None:
    """Draw the sample again by the same plan, unless it is a test set already."""
    if Draw.objects.filter(pk=draw.pk, test_set=None).update(sample=None):
        queue.request(Job.Kind.DRAW, draw.pk)


@transaction.atomic
def confirm(user: User, draw: Draw, test_set: TestSet, metrics: MetricChoice) -> None:
    """Make the test set from the sample. The lock lets one draw of a corpus through at a time."""
    Corpus.objects.select_for_update().get(pk=draw.corpus_id)
    draw.refresh_from_db()
    if draw.test_set_id:
        raise InputError("This draw is a test set already.")
    if draw.sample is None or is_outdated(draw):
        raise InputError("Another test set was drawn from this corpus meanwhile. Draw again.")
    sample = sampling.Sample.from_dict(draw.sample)
    plan = sampling.Plan.from_dict(draw.plan)
    test_set.origin = Origin(draw.corpus.name, plan, sample.lines, sample.report).to_json()
    draw.test_set = testsets.create(user, test_set, _text_of(sample), metrics)
    draw.save()


def _require_size(count: int) -> None:
    if count > settings.LIMITS.segments:
        raise settings.LIMITS.refusal("segments", "The test set")


def _text_of(sample: sampling.Sample) -> formats.TestSetText:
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
