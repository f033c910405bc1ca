"""The phases that a bulk draft's test sets can go into, and making the new ones.

A phase is named here by a key: the slug of one that exists, or `NEW_DEV` or `NEW_TEST`.
"""

from collections.abc import Collection
from datetime import datetime

from django.core.exceptions import ValidationError

from leaderboard.models import Phase, Task, TestSet, User
from leaderboard.organizing import phases
from leaderboard.rules import locks, schedule
from scoring.errors import InputError
from scoring.formats.grouping import DEV, TEST, phase_named

NEW_DEV = f"new:{DEV}"
NEW_TEST = f"new:{TEST}"
_NEW = {DEV: NEW_DEV, TEST: NEW_TEST}


class PhaseOffer:
    """The phases on offer for test sets whose paths say `kinds`: DEV, TEST or nothing."""

    def __init__(self, task: Task, kinds: Collection[str]) -> None:
        self.kinds = [kind for kind in (DEV, TEST, "") if kind in kinds]
        self.existing = {phase.slug: phase for phase in task.phases.all()}
        self.has_choice = len(self.existing) > 1 or any(self.kinds)
        offers_new = self.has_choice and len(self.existing) < phases.MOST_PHASES
        self.new = [key for kind, key in _NEW.items() if offers_new and kind not in self.existing]
        self.proposed = {kind: self._propose(kind) for kind in self.kinds}

    def __contains__(self, key: str) -> bool:
        return key in self.existing or key in self.new

    def _propose(self, kind: str) -> str:
        """Return a phase that gives no source out unexpectedly, or nothing if that is unclear."""
        if not kind and DEV in self.kinds:
            kind = TEST  # What lies beside the dev sets is the real thing.
        namesakes = [phase for phase in self.existing.values() if _kind_of(phase) == kind]
        if kind and len(namesakes) == 1:
            is_safe = kind == DEV or not schedule.has_opened(namesakes[0])
            return namesakes[0].slug if is_safe else ""
        if len(self.existing) > 1:
            return ""
        [only] = self.existing.values()
        return only.slug if self._suits_the_only_phase(kind, only) else _NEW[kind]

    def _suits_the_only_phase(self, kind: str, only: Phase) -> bool:
        if not kind:
            return True
        is_dev_and_test = DEV in self.kinds and len(self.kinds) > 1
        if is_dev_and_test or _kind_of(only):
            return False
        slugs = list(only.test_sets.values_list("slug", flat=True))
        if kind == DEV:
            return all(slug.startswith(DEV) for slug in slugs)
        return not slugs or not schedule.has_opened(only)


def untouched(task: Task) -> Phase | None:
    """Return the phase that the task began with, if it is still alone, unnamed and unused."""
    first, *others = task.phases.all()
    is_used = TestSet.all_in(first).exists() or first.publications.exists()
    return None if others or is_used or first.slug != Phase().slug else first


def make(
    user: User, task: Task, keys: Collection[str], test_opens_at: datetime | None
) -> dict[str, Phase]:
    """Return the phase for each key, and make the new ones. Call it in a transaction.

    An untouched first phase becomes the test phase, with whatever rules the task was given.
    """
    task = locks.lock(task)
    found = {phase.slug: phase for phase in task.phases.all()}
    if not set(keys) <= {*found, NEW_DEV, NEW_TEST}:
        raise InputError("A phase was renamed or deleted meanwhile.")
    if NEW_TEST in keys:
        if test_opens_at is None:
            raise ValidationError({"opens_at": "Say when the test phase opens."})
        values = {"slug": TEST, "title": "Test", "official": True, "opens_at": test_opens_at}
        first = untouched(task)
        if first and first.slug not in keys:
            found[NEW_TEST] = phases.change(user, first, values)
        else:
            found[NEW_TEST] = _add(user, task, **values)
    if NEW_DEV in keys:
        found[NEW_DEV] = _add(user, task, slug=DEV, title="Dev", official=False)
    return found


def _add(user: User, task: Task, **values: object) -> Phase:
    phase = phases.proposed(task)
    for name, value in values.items():
        setattr(phase, name, value)
    return phases.add(user, phase)


def _kind_of(phase: Phase) -> str:
    return phase_named([*phase.title.lower().split(), phase.slug.lower()])
