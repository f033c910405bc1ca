"""Drawing a sample from a corpus, and confirming it as a test set."""

from collections.abc import Iterable
from dataclasses import asdict

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from leaderboard.config.language_codes import name_of
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, Draw, DrawBlock, Job, TestSet, User
from leaderboard.models.blocks import BLOCKS_A_STATEMENT
from leaderboard.models.origins import Origin
from leaderboard.models.validators import validate_seed
from leaderboard.organizing import testsets
from leaderboard.organizing.corpora import files, kept_out, leftovers, samples
from scoring import formats
from scoring import testsets as sampling
from scoring.errors import InputError
from scoring.formats.common.audio import names_audio
from scoring.wording import counted

_DRAW_AGAIN = "The task's test sets have changed since this was drawn. Draw again."
_DISCARDED = "This draw was discarded meanwhile."
_CONFIRMED = "This draw is a test set already."


def may_share_sources_with(corpus: Corpus) -> QuerySet[TestSet]:
    """Return the test sets that may be for another language: all but the corpus's own."""
    return kept_out.test_sets_of(corpus.task_id).exclude(draw__corpus=corpus)


@transaction.atomic
def start_draw(corpus: Corpus, plan: sampling.Plan, sharing: Iterable[TestSet] = ()) -> Draw:
    """Ask a worker for a sample, which may have the sources of the test sets in `sharing`.

    A plan that the site cannot take is refused at once. One that is being drawn is not begun again.
    """
    validate_seed(plan.seed)
    _require_size(plan.size)
    files.lock(corpus)
    wanted = {"plan": plan.as_dict(), "shares_sources_with": sorted(one.pk for one in sharing)}
    unfinished = Job.objects.filter(kind=Job.Kind.DRAW, state__in=Job.UNFINISHED)
    if under_way := corpus.draws.filter(pk__in=unfinished.values("target"), **wanted).first():
        return under_way
    draw = corpus.draws.create(**wanted)
    queue.request(Job.Kind.DRAW, draw.pk)
    return draw


def run_draw(draw_id: int, progress: Progress) -> Store:
    """Draw the sample, clear of the corpus's earlier draws and of all the task's test sets."""
    draw = Draw.objects.get(pk=draw_id)
    task_id = draw.corpus.task_id
    digests = kept_out.digests(task_id)
    avoids = [pk for pk in draw.corpus.confirmed_draw_ids() if pk != draw_id]
    sample = sampling.draw(
        files.reader(draw.corpus),
        sampling.Plan.from_dict(draw.plan),
        taken=samples.read_all(avoids),
        kept_out=kept_out.sentences(task_id, draw.shares_sources_with),
        progress=progress,
    )
    _require_size(len(sample.lines))
    if draw.shares_sources_with:
        sample.report.warnings.insert(0, _shared_in_words(draw, sample))
    report = asdict(sample.report)
    blocks = samples.to_blocks(draw, sample)

    def store() -> None:
        if _discard_sample(draw):
            Draw.objects.filter(pk=draw_id).update(report=report, avoids=avoids, kept_out=digests)
            DrawBlock.objects.bulk_create(blocks, BLOCKS_A_STATEMENT)

    return store


def why_outdated(draw: Draw) -> str:
    """Return what has become of the task's test sets since the sample was drawn, if anything."""
    return kept_out.what_changed(draw) if draw.report else ""


@transaction.atomic
def redo(draw: Draw) -> None:
    """Draw the sample again by the same plan, unless it is a test set already."""
    files.lock(draw.corpus)
    if Draw.objects.filter(pk=draw.pk, test_set=None).exists():
        # A worker that stores a sample locks the job before the draw, so we keep to that order.
        queue.request(Job.Kind.DRAW, draw.pk)
        _discard_sample(draw)


@transaction.atomic
def discard(draw: Draw) -> None:
    """Delete a preview with its job, whether that waits, runs or has failed."""
    files.lock(draw.corpus)
    stored = Draw.objects.filter(pk=draw.pk)
    if stored.exclude(test_set=None).exists():
        raise InputError(_CONFIRMED)
    leftovers.remove_draws(stored)


def _shared_in_words(draw: Draw, sample: sampling.Rows) -> str:
    shared = kept_out.sources_of(draw.corpus.task_id, draw.shares_sources_with)
    count = int(shared.has(sample.sides[0]).sum())
    return (
        f"It shares {count:,} of its {counted(len(sample.lines), 'source')} with test sets for "
        "other languages, as was allowed."
    )


def _discard_sample(draw: Draw) -> bool:
    """Empty the draw and return True, unless it is gone or has become a test set."""
    is_a_preview = bool(Draw.objects.filter(pk=draw.pk, test_set=None).update(report=None))
    if is_a_preview:
        draw.blocks.all().delete()
    return is_a_preview


def confirm(user: User, draw: Draw, test_set: TestSet, metrics: MetricChoice) -> None:
    """Make the test set from the sample, unless the task's test sets have changed since."""
    sample = samples.read(draw.pk)
    if sample is None or draw.report is None:
        raise InputError("This draw has no sample now. Look it over once it is drawn.")
    _require_another_language(draw, test_set)
    plan, report = sampling.Plan.from_dict(draw.plan), sampling.Report.from_dict(draw.report)
    test_set.origin = Origin(draw.corpus.name, plan, sample.lines, report).to_json()
    first_version = testsets.prepare(test_set, _text_of(sample), metrics)
    with transaction.atomic():
        _lock_if_unchanged(draw)
        draw.test_set = testsets.store(user, test_set, first_version)
        draw.save(update_fields=["test_set"])


def _require_another_language(draw: Draw, test_set: TestSet) -> None:
    for other in kept_out.test_sets_of(draw.corpus.task_id).filter(pk__in=draw.shares_sources_with):
        if name_of(other.target_lang).casefold() == name_of(test_set.target_lang).casefold():
            problem = (
                f"This draw may have the sources of “{other}”, which is for this language too. "
                "Give another language, or draw without those sources."
            )
            raise ValidationError({"target_lang": problem})


def _lock_if_unchanged(draw: Draw) -> None:
    """Refuse unless the sample that was read still stands.

    Under the task's lock no test set is added or corrected, so it stands until it is stored.
    """
    files.lock(draw.corpus)
    current = Draw.objects.select_for_update().filter(pk=draw.pk).first()
    if current is None:
        raise InputError(_DISCARDED)
    if current.test_set_id:
        raise InputError(_CONFIRMED)
    # The same plan gives the same sample for as long as it keeps clear of the same text.
    was_redone = current.report is None or current.kept_out != draw.kept_out
    if was_redone or why_outdated(current):
        raise InputError(_DRAW_AGAIN)


def _require_size(count: int) -> None:
    if count > settings.LIMITS.segments:
        raise settings.LIMITS.refusal("segments", "The test set")


def _text_of(sample: sampling.Rows) -> formats.TestSetText:
    """Return the sample as plain text, or as JSON Lines with ids if a source has a line break."""
    sources, *references = sample.sides
    has_line_breaks = any("\n" in source for source in sources)
    is_audio = names_audio(sources)
    return formats.TestSetText(
        None if is_audio else sources,
        references,
        sample.documents,
        sample.domains,
        ids=[str(number) for number in range(1, len(sources) + 1)] if has_line_breaks else None,
        format="jsonl" if has_line_breaks else "text",
        audio=sources if is_audio else None,
    )
