"""The analyses that workers store: asking for one, reading it, and dropping it.

Anyone may walk through all pairs, so both those that wait and those that are kept are limited.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from importlib import import_module
from typing import cast

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from leaderboard.config import restore_lock
from leaderboard.evaluation import arrays
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.pair_analyses.asked import AskedPair
from leaderboard.jobs import queue
from leaderboard.models import Job, PairAnalysis, PairBlock, Submission, TestSet
from leaderboard.rules import locks
from scoring.comparison.blocks import BlockForm
from scoring.comparison.stored import StoredComparison, Summary
from scoring.formats.streams.compression import ZSTANDARD

zstd = import_module(ZSTANDARD)

# No further analysis is queued while this many wait or run. Visitors without an account get the
# lower limit, so that they leave room for the others.
MOST_UNFINISHED = 6
MOST_UNFINISHED_WITHOUT_ACCOUNT = 3
MOST_KEPT = 200
MOST_KEPT_BYTES = 500_000_000
# A use is noted only this often, as that is a write.
_NOTED_EVERY = timedelta(minutes=1)
_BLOCKS_A_QUERY = 20


def find(asked: AskedPair) -> PairAnalysis | None:
    """Return the analysis without its result, if it has been asked for, and note that use."""
    found = PairAnalysis.objects.filter(fingerprint=asked.fingerprint)
    analysis = found.defer("summary", "leads", "field").first()
    now = timezone.now()
    if analysis and analysis.used_at < now - _NOTED_EVERY and not restore_lock.is_held():
        found.update(used_at=now)
    return analysis


def request(asked: AskedPair, *, has_account: bool) -> Job | None:
    """Have a worker make the analysis and return its job, or None if that is not possible now."""
    most = MOST_UNFINISHED if has_account else MOST_UNFINISHED_WITHOUT_ACCOUNT
    # The first count takes no lock, so a crowd that is turned away holds up no writer.
    if unfinished_jobs().count() >= most or restore_lock.is_held():
        return None
    asked.require_scores()  # The job would fail, and alarm the operator.
    described = {
        "version": asked.scored_part.version,
        "part": asked.scored_part.part,
        "metric": asked.measure.name,
        "a": asked.a,
        "b": asked.b,
        "field": asked.field,
        "with_text": asked.with_text,
    }
    with transaction.atomic():
        # Whatever deletes an entry holds this lock, and so finds all the analyses that go with it.
        locks.lock(asked.scored_part.version.test_set.task)
        are_both_there = Submission.objects.filter(pk__in=[asked.a.pk, asked.b.pk]).count() == 2
        if not are_both_there or unfinished_jobs().count() >= most:
            return None
        analyses = PairAnalysis.objects
        analysis, is_new = analyses.get_or_create(described, fingerprint=asked.fingerprint)
        if is_new:
            queue.request(Job.Kind.COMPARE, analysis.pk)
    return queue.find(Job.Kind.COMPARE, analysis.pk)


def unfinished_jobs() -> QuerySet[Job]:
    return Job.objects.filter(kind=Job.Kind.COMPARE, state__in=Job.UNFINISHED)


def load(asked: AskedPair, names: tuple[str, str]) -> StoredComparison:
    """Return a finished analysis. It raises `ObjectDoesNotExist` once that has been dropped."""
    version = asked.scored_part.version
    finished = PairAnalysis.objects.filter(summary__isnull=False).values_list("summary", "leads")
    summary, leads = finished.get(fingerprint=asked.fingerprint)
    return StoredComparison(
        kind_of(asked.measure).metric(version.options),
        names,
        (version.test_set.source_lang, version.test_set.target_lang),
        cast(Summary, summary),
        arrays.unpack(leads),
        partial(_read_blocks, asked.fingerprint),
    )


def keep_block(fingerprint: str, number: int, forms: Mapping[BlockForm, bytes]) -> None:
    """Store a block in all its forms. An earlier run may have stored the same already."""
    rows = [
        PairBlock(analysis_id=fingerprint, form=form, number=number, content=zstd.compress(block))
        for form, block in forms.items()
    ]
    PairBlock.objects.bulk_create(rows, ignore_conflicts=True)


def _read_blocks(fingerprint: str, form: BlockForm, numbers: Sequence[int]) -> Iterator[bytes]:
    of_form = PairBlock.objects.filter(analysis__fingerprint=fingerprint, form=form)
    for start in range(0, len(numbers), _BLOCKS_A_QUERY):
        wanted = numbers[start : start + _BLOCKS_A_QUERY]
        rows = of_form.filter(number__in=wanted).order_by("number")
        contents = list(rows.values_list("content", flat=True))
        if len(contents) < len(wanted):
            raise PairBlock.DoesNotExist
        yield from map(zstd.decompress, contents)


def make_room() -> None:
    """Drop the analyses that were used longest ago, until the rest are within the limits.

    The latest stays whatever its size, and so does one that a worker has yet to finish.
    """
    ended = PairAnalysis.objects.exclude(pk__in=unfinished_jobs().values("target"))
    latest_first = ended.order_by("-used_at", "-pk").values_list("pk", "stored_bytes")
    total, surplus = 0, []
    for count, (pk, stored_bytes) in enumerate(latest_first, 1):
        total += stored_bytes
        if count > MOST_KEPT or (count > 1 and total > MOST_KEPT_BYTES):
            surplus.append(pk)
    drop(PairAnalysis.objects.filter(pk__in=surplus))
    # A backup has the jobs, but not the analyses.
    jobs = Job.objects.filter(kind=Job.Kind.COMPARE).exclude(state__in=Job.UNFINISHED)
    jobs.exclude(target__in=PairAnalysis.objects.values("pk")).delete()


def drop_those_of(entry_ids: Collection[int]) -> None:
    """Drop every analysis of these entries, and with it each copy of their text."""
    drop(PairAnalysis.objects.filter(Q(a__in=entry_ids) | Q(b__in=entry_ids)))


def drop_those_by(test_set: TestSet, metrics: Collection[str]) -> None:
    """Drop the test set's analyses by these metrics, and with them each copy of their scores."""
    drop(PairAnalysis.objects.filter(version__test_set=test_set, metric__in=metrics))


@transaction.atomic
def drop(analyses: QuerySet[PairAnalysis]) -> None:
    """Delete them after their jobs, so that a worker that runs one stores nothing."""
    Job.objects.filter(kind=Job.Kind.COMPARE, target__in=analyses.values("pk")).delete()
    # On PostgreSQL, a block that a worker added from here on would make the deletion fail.
    list(analyses.select_for_update(of=["self"]).values("pk"))
    analyses.only("fingerprint").delete()
