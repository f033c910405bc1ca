"""The test sets among which an upload is shared, and why the others take none of it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from typing import Self

from leaderboard.evaluation import versions
from leaderboard.models import Phase, TestSet
from leaderboard.rules import phase_names, schedule
from leaderboard.rules.access import PhaseRole, Role
from scoring.errors import InputError
from scoring.formats.routing import Destination


@dataclass(frozen=True)
class TestSetChoices:
    """A task's test sets, as they stand for one visitor at one time."""

    role: Role
    at: datetime
    test_sets: dict[str, TestSet]  # by slug, phase after phase
    why_closed: dict[Phase, str]  # for each phase that has a test set; empty if it is open

    @classmethod
    def of(cls, role: Role, at: datetime, phase: str = "") -> Self:
        """Return the choices. With the slug of a `phase`, only its test sets can be open."""
        chosen = phase_names.named_or_only(role.task, phase) if phase else None
        rows = list(role.task.test_sets.prefetch_related("versions"))
        test_sets, why_closed = {}, {}
        for one in role.task.phases.all():
            its_own = [test_set for test_set in rows if test_set.phase_id == one.pk]
            for test_set in its_own:
                test_set.phase = one
                test_sets[test_set.slug] = test_set
            if its_own:
                why_closed[one] = _why_closed(role.in_phase(one), at, chosen)
        choices = cls(role, at, test_sets, why_closed)
        if not choices.open:
            meant = chosen or schedule.current_phase(role.task)
            no_test_set = f"There is no test set{phase_names.within(meant)} at the moment."
            raise InputError(why_closed.get(meant) or no_test_set)
        return choices

    @cached_property
    def open(self) -> list[TestSet]:
        return [one for one in self.test_sets.values() if not self.why_closed[one.phase]]

    @property
    def open_phases(self) -> list[Phase]:
        return [phase for phase, reason in self.why_closed.items() if not reason]

    @cached_property
    def destinations(self) -> dict[str, Destination]:
        """Return each test set by its slug, as the readers of files know it."""
        return {
            slug: Destination(
                slug,
                one.source_lang,
                one.target_lang,
                one.phase.slug,
                load=None if self.why_closed[one.phase] else partial(versions.handed_out, one),
                former_slugs=one.former_slugs,
                takes_documents=bool(one.version.resegment),
            )
            for slug, one in self.test_sets.items()
        }


def _why_closed(role: PhaseRole, at: datetime, chosen: Phase | None) -> str:
    if reason := role.why_no_entries(at):
        return reason
    if chosen and role.phase != chosen:
        return f"It is in the phase “{role.phase}”, and this upload is for “{chosen}”."
    return ""


def open_phases(role: Role, at: datetime) -> list[Phase]:
    """Return the phases with a test set to which the visitor may submit at that time."""
    in_use = role.task.phases.filter(pk__in=role.task.test_sets.values("phase"))
    return [phase for phase in in_use if not role.in_phase(phase).why_no_entries(at)]
