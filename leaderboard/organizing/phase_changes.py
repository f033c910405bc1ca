"""One change to a phase's settings or to its task's: whether it may be made, and its log."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Self

from django.core.exceptions import ValidationError

from leaderboard.models import Phase, Task, User
from leaderboard.organizing import setting_changes
from leaderboard.organizing.setting_changes import Problems
from leaderboard.rules import audit, disclosure, phase_names, schedule, slugs

# Once the phase is under way, a change to one of these is shown to everyone.
_DECIDE_THE_RANKING = (
    "official",
    "primary_in_each_track",
    "board",
    "public_percent",
    "final_on_whole",
    "missing_counts_as_worst",
)


@dataclass(frozen=True)
class PhaseChange:
    """A phase as it is stored and as it would be. Whoever makes one holds the task's lock."""

    before: Phase
    after: Phase

    @classmethod
    def of(cls, before: Phase, values: Mapping[str, object], task_after: Task) -> Self:
        after = copy(before)
        after.task = task_after
        for name, value in values.items():
            setattr(after, name, value)
        return cls(before, after)

    def problems(self) -> Problems:
        """Check each value by itself, then against the others and against what the phase holds."""
        return problems_by_itself(self.after) or problems_in_its_task(self.after)

    def save(self, user: User | None, *, reopen_after_release: bool) -> None:
        """Store and log the change, unless it would reopen submissions and that is not meant."""
        before, after = self.before, self.after
        was_under_way = audit.is_under_way(before)
        self._guard_the_references(user, reopen_after_release)
        if not schedule.revealed(after):
            after.results_announced = False
        after.save()
        if after.slug != before.slug:
            slugs.take_over(after, before.slug)
        where = phase_names.within(before)
        for name, sentence in setting_changes.describe(before, after, after.task, where):
            audit.record(
                user, after, sentence, public=was_under_way and name in _DECIDE_THE_RANKING
            )

    def _guard_the_references(self, user: User | None, means_to_reopen: bool) -> None:
        """Let no team enter with the references in hand, unless that is meant and all are told."""
        before, after = self.before, self.after
        released_earlier = disclosure.data_came_out_at_the_end(before)
        if schedule.has_ended(after):
            after.data_was_released = released_earlier
            return
        after.data_was_released = False
        released_by_change = disclosure.references_are_out(
            after
        ) and not disclosure.references_are_out(before)
        reopens = released_earlier or (released_by_change and schedule.has_ended(before))
        if reopens and not means_to_reopen:
            problem = (
                "These dates let teams submit again although the references are released, so a "
                "team could submit them. If you mean that, set “reopen after release” as well."
            )
            raise ValidationError({"deadline": problem})
        if reopens:
            audit.record(
                user, after, "Opened submissions again, with the references out.", public=True
            )
        elif released_by_change and audit.has_entries_of_teams(after):
            audit.record(
                user, after, "Released the references while teams can submit.", public=True
            )


def problems_by_itself(phase: Phase) -> Problems:
    """Return what is wrong with a phase's values, whatever task it is in."""
    problems = setting_changes.problems_with_fields(phase)
    if problems:
        return problems
    if phase.opens_at and phase.deadline and phase.deadline <= phase.opens_at:
        problems["deadline"] = ["The deadline must come after the opening."]
    earlier_dates = [date for date in (phase.opens_at, phase.deadline) if date]
    if phase.results_at and any(phase.results_at < date for date in earlier_dates):
        problems["results_at"] = ["The results date must come after the opening and the deadline."]
    return problems


def problems_in_its_task(phase: Phase) -> Problems:
    """Return where a phase's values clash with other phases, extensions or findings."""
    problems = {}
    keeps_its_slug = phase.task.phases.filter(pk=phase.pk, slug=phase.slug).exists()
    if not keeps_its_slug and slugs.is_taken(phase):
        problems["slug"] = ["Another phase of this task has this short name."]
    if phase.pk is None:
        return problems
    if phase.results_at and (late := phase.extensions.filter(until__gt=phase.results_at).first()):
        problems["results_at"] = [f"The team “{late.team}” has an extension beyond that date."]
    if phase.publications.exists():
        if not phase.official:
            problems["official"] = ["The findings are published, so the phase must stay official."]
        if not disclosure.keeps_no_results_back(phase):
            problems["results_at"] = ["The published findings already show all scores and names."]
    return problems
