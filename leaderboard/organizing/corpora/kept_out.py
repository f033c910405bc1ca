"""The text that a draw and training data keep clear of, and whether it has changed since.

That is the sources and references of every version of every test set of the task, hidden or not.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, compress

from django.db.models import Q, QuerySet

from leaderboard.jobs import queue
from leaderboard.models import Draw, Job, TestSet, TestSetBlock, TrainingData
from scoring.testsets import SentenceSet
from scoring.wording import listed

# This has a digest of each test set's text, by its id. The id is a string, as JSON would make it.
TextDigests = dict[str, str]

_IS_SOURCE = Q(column="source")
_IS_REFERENCE = Q(column__startswith="reference ")


def test_sets_of(task_id: int) -> QuerySet[TestSet]:
    """Return all of the task's test sets, without their long fields."""
    return TestSet.objects.filter(task=task_id).only("title", "slug", "target_lang", "task")


def digests(task_id: int) -> TextDigests:
    """Return the digests as they are now. New metrics or dropped segments do not change them.

    A job takes them before it reads the text, so that a change in between outdates its result.
    """
    return _digests_of(_blocks(task_id))


def sentences(task_id: int, sharing: Collection[int] = ()) -> SentenceSet:
    """Return the sentences to keep out, which the sources of the test sets in `sharing` are not."""
    is_shared = Q(test_set__in=sharing)
    shared_sources = sources_of(task_id, sharing)
    # A reference that only copies its source, as for a name, must not rule that source out.
    their_references = (
        list(compress(texts, ~shared_sources.has(texts)))
        for texts in _texts(_blocks(task_id).filter(is_shared, _IS_REFERENCE))
    )
    return SentenceSet(chain(_texts(_blocks(task_id).exclude(is_shared)), their_references))


def sources_of(task_id: int, test_set_ids: Collection[int]) -> SentenceSet:
    return SentenceSet(_texts(_blocks(task_id).filter(_IS_SOURCE, test_set__in=test_set_ids)))


def what_changed(made: Draw | TrainingData) -> str:
    """Return a phrase such as "“Dev” was added", or nothing if the test sets are as they were."""
    task_id = made.corpus.task_id
    then = _digests_of_earlier_release(made) if made.kept_out is None else made.kept_out
    now = digests(task_id)
    if then == now:
        return ""
    titles = {str(one.pk): f"“{one}”" for one in test_sets_of(task_id)}
    new = [title for key, title in titles.items() if key not in then]
    corrected = [
        title for key, title in titles.items() if key in then and then[key] != now.get(key)
    ]
    # An earlier release may have passed over a test set that was there all along.
    how_new = "not kept out" if made.kept_out is None else "added"
    changes = [
        f"{listed(names)} {'was' if len(names) == 1 else 'were'} {what}"
        for names, what in ((new, how_new), (corrected, "corrected"))
        if names
    ]
    if then.keys() - titles.keys() or not changes:
        changes.append("a test set was deleted")
    return listed(changes)


def _digests_of_earlier_release(made: Draw | TrainingData) -> TextDigests:
    """Return what a row that records only draws has kept out: their test sets' first versions."""
    if isinstance(made, Draw):
        job = queue.find(Job.Kind.DRAW, made.pk)
    else:
        job = queue.find(Job.Kind.TRAINING, made.corpus_id)
    draws = Draw.objects.filter(pk__in=made.avoids, test_set__isnull=False)
    if job:
        # A draw whose test set was deleted can be drawn again, and become another under its id.
        draws = draws.filter(test_set__created_at__lte=job.requested_at)
    first_versions = _blocks(made.corpus.task_id).filter(first_version=1)
    found = _digests_of(first_versions.filter(test_set__in=draws.values("test_set")))
    return found if len(found) == len(made.avoids) else found | {"deleted": ""}


def _blocks(task_id: int) -> QuerySet[TestSetBlock]:
    return TestSetBlock.objects.filter(_IS_SOURCE | _IS_REFERENCE, test_set__task=task_id)


def _digests_of(blocks: QuerySet[TestSetBlock]) -> TextDigests:
    by_test_set = defaultdict(set)
    for test_set_id, digest in blocks.values_list("test_set", "digest"):
        by_test_set[str(test_set_id)].add(digest)
    return {key: _digest(found) for key, found in by_test_set.items()}


def _digest(block_digests: Iterable[str]) -> str:
    return hashlib.sha256("".join(sorted(block_digests)).encode()).hexdigest()


def _texts(blocks: QuerySet[TestSetBlock]) -> Iterator[list[str]]:
    """Yield the texts of one block at a time, and of blocks with the same content only once."""
    for block_id in dict(blocks.values_list("digest", "pk")).values():
        for content in TestSetBlock.objects.filter(pk=block_id).values_list("content", flat=True):
            yield json.loads(bytes(content))
