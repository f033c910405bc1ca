"""The job that works out the details of a pair's page. It gives way to all other work."""

import json
from collections.abc import Mapping
from datetime import timedelta
from functools import partial

from django.db import IntegrityError
from django.db.models import Sum
from django.db.models.functions import Length, Now

from leaderboard.evaluation import arrays
from leaderboard.evaluation.pair_analyses import kept
from leaderboard.evaluation.pair_analyses.asked import AskedPair
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, PairAnalysis, PairBlock
from scoring.comparison import stored
from scoring.comparison.blocks import BlockForm

# A job that has waited this long has found no idle worker.
PATIENCE = timedelta(seconds=1)


class _OthersWaitError(Exception):
    """The worker is needed for something that is more urgent than a reader's page."""


def analyze(analysis_id: int, progress: Progress) -> Store:
    """Store the blocks one by one, each in a short write. Nobody reads them without the summary."""
    row = PairAnalysis.objects.filter(pk=analysis_id)
    asked = _asked_if_current(analysis_id)
    if asked is None:
        return partial(kept.drop, row)
    try:
        summary, leads = _work_out(asked, progress)
    except _OthersWaitError:
        return partial(queue.request, Job.Kind.COMPARE, analysis_id)  # It goes to the back.
    except IntegrityError:  # A block has found its analysis deleted.
        return partial(kept.drop, row)
    if _asked_if_current(analysis_id) is None:  # It may have read scores that came meanwhile.
        return partial(kept.drop, row)
    blocks = PairBlock.objects.filter(analysis__fingerprint=asked.fingerprint)
    size = blocks.aggregate(size=Sum(Length("content"), default=0))["size"]
    size += len(leads) + len(json.dumps(summary))

    def store() -> None:
        row.update(summary=summary, leads=leads, stored_bytes=size, used_at=Now())
        kept.make_room()

    return store


def tidy_after_failure(analysis_id: int) -> None:
    """Keep only the row, by which the page tells of the failure and does not ask again."""
    PairBlock.objects.filter(analysis__pk=analysis_id).delete()
    kept.make_room()


def _asked_if_current(analysis_id: int) -> AskedPair | None:
    """Return what was asked for, or None if something that it rests on has changed since."""
    analyses = PairAnalysis.objects.select_related("version__test_set__phase", "a", "b")
    long_columns = "version__test_set__example", "version__test_set__meta"
    analysis = analyses.defer(*long_columns).get(pk=analysis_id)
    scored_part = ScoredPart.of(analysis.version, analysis.part)
    measure = next((one for one in analysis.version.measures if one.name == analysis.metric), None)
    if measure is None:
        return None
    a, b = analysis.a, analysis.b
    asked = AskedPair(scored_part, measure, a, b, analysis.field, analysis.with_text)
    return asked if asked.fingerprint == analysis.fingerprint else None


def _work_out(asked: AskedPair, progress: Progress) -> tuple[stored.Summary, bytes]:
    _give_way()
    comparison = asked.load()

    def keep(number: int, forms: Mapping[BlockForm, bytes]) -> None:
        kept.keep_block(asked.fingerprint, number, forms)
        progress(number / len(comparison.block_numbers))
        _give_way()

    summary = stored.summarize_scores(comparison)
    if asked.with_text:
        summary |= stored.summarize_text(comparison, keep)
    return summary, arrays.pack(comparison.leads)


def _give_way() -> None:
    """End this run if any other kind of job waits for a worker of the slow queue."""
    waiting = Job.objects.filter(state=Job.State.WAITING, requested_at__lt=Now() - PATIENCE)
    others = waiting.exclude(kind__in=[*Job.FAST_KINDS, Job.Kind.COMPARE])
    if others.exclude(lease_until__gt=Now()).exists():
        raise _OthersWaitError
