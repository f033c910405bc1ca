"""Giving a test set its split into a public and a hidden part, and drawing that again.

Test sets of one phase that have the same sources share a split. Those of different tasks do not,
or whoever may create a task could copy another's sources to learn its split. Nor do those of
different phases, or the findings of one would tell the split of the next.
"""

from django.db import transaction
from django.db.models import QuerySet

from leaderboard.evaluation import rankings, versions
from leaderboard.models import Phase, Split, TestSet, User
from leaderboard.rules import audit, locks, schedule, splits
from scoring.errors import InputError
from scoring.formats import TestSetText


def share_or_save(new: Split, phase: Phase) -> Split:
    """Return the split that the phase has for these sources, or else save the new one.

    It takes the task's lock, so two test sets that are made at once also share a split.
    """
    locks.lock(new.task)
    sibling = _with_same_sources(new, phase).first()
    return _saved(splits.shared_with(sibling.split, new) if sibling else new)


def follow_source(test_set: TestSet, text: TestSetText) -> None:
    """Let the split be known by the test set's new source, and move no segment to the other part.

    Call this in the transaction that stores the version.
    """
    split = Split.objects.get(test_sets=test_set)
    digest = splits.sources_digest(text, split.units)
    if digest != split.sources_digest:
        test_set.split = _saved(splits.copied(split, sources_digest=digest))
        test_set.save(update_fields=["split"])


def sharing(test_set: TestSet) -> list[TestSet]:
    """Return the other test sets that a new draw of this one's split would divide too."""
    return list(_with_same_sources(test_set.split, test_set.phase).exclude(pk=test_set.pk))


def can_draw_again(phase: Phase) -> bool:
    """Return whether the phase keeps a part hidden now. After that, a draw only changes results."""
    return phase.board == Phase.Board.PART and not schedule.revealed(phase)


def guessable(phase: Phase) -> QuerySet[TestSet]:
    """Return the test sets whose public part should be a secret, but can be worked out."""
    if not can_draw_again(phase):
        return phase.test_sets.none()
    return TestSet.all_in(phase).filter(split__secret="")


def draw_again(user: User, test_set: TestSet) -> None:
    """Give a new secret split to the test set, and to all of its phase's with the same sources."""
    new = _drawn_again(test_set)
    with transaction.atomic():
        phase = locks.lock_phase(test_set.phase)
        if not can_draw_again(phase):
            raise InputError("The task keeps no part hidden now, so there is nothing to draw.")
        new.save()
        is_under_way = audit.is_under_way(phase)
        for one in _with_same_sources(new, phase):
            one.split = _saved(splits.shared_with(new, one.split))
            one.save(update_fields=["split"])
            audit.record(user, one, "Drew the public part again.", public=is_under_way)
            rankings.request(one)


def _drawn_again(test_set: TestSet) -> Split:
    old = test_set.split
    if splits.is_by_talk(old):
        return splits.copied(old, secret=splits.new_secret())
    alike = _with_same_sources(old, test_set.phase)
    texts = (versions.without_references(one.version) for one in alike)
    with_documents = next(filter(splits.is_split_by_document, texts), None)
    text = with_documents or versions.without_references(test_set.version)
    new = splits.new_split(test_set.task, text)
    new.sources_digest = old.sources_digest
    return new


def _saved(split: Split) -> Split:
    if split.pk is None:
        split.save()
    return split


def _with_same_sources(split: Split, phase: Phase) -> QuerySet[TestSet]:
    return TestSet.all_in(phase).filter(split__sources_digest=split.sources_digest)
