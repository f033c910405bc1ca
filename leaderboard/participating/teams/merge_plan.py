"""What merging one team into another would do, and whether a participant may ask for it."""

from collections.abc import Iterable
from functools import cached_property

from django.utils import timezone

from leaderboard.models import Extension, Phase, Submission, System, Team, TestSet, User
from leaderboard.participating.teams import names, stakes
from leaderboard.participating.teams.merged_primaries import MergedPrimaries
from leaderboard.rules import disclosure, phase_names, quotas, schedule
from scoring.wording import listed


class MergePlan:
    """The team `source` goes into `target`. No sentence here names an entry of the target."""

    def __init__(self, source: Team, target: Team) -> None:
        self.source, self.target, self.task = source, target, target.task
        self._now = timezone.now()

    @property
    def refusal(self) -> str:
        """Return why not even an organizer can merge them."""
        if self.source == self.target:
            return "A team cannot be merged into itself."
        for team in (self.target, self.source):
            matters = team == self.target or team.submissions.exists()
            if matters and team.state == Team.Approval.DECLINED:
                return f"The team “{team}” is declined. Approve it first."
        return ""

    def why_only_organizers(self, user: User) -> str:
        """Return why the source's only member cannot ask for the merge."""
        for phase in stakes.official_phases(self.source):
            is_late = self._is_late(phase, self.source) or self._is_late(phase, self.target)
            if is_late or stakes.is_final(phase):
                where = phase_names.within(phase)
                return (
                    f"Your team “{self.source}” has official entries{where}, "
                    "and it is too late to change those."
                )
        for extension in self.extensions:
            phase = extension.phase
            if self._is_late(phase, self.target) and not self._is_late(phase, self.source):
                where = phase_names.within(phase)
                return f"Your extension{where} would reopen submissions for “{self.target}”."
        if self._have_parted(user) and any(left < 0 for left in self._left_in_total.values()):
            return (
                "A member of one team has left the other, and your entries would take "
                f"“{self.target}” over its quota."
            )
        return ""

    def _have_parted(self, user: User) -> bool:
        """Return whether the source's only member has left the target, or the other way round."""
        gone_to_target = self.source.former_members.filter(memberships__team=self.target)
        return self.target.former_members.contains(user) or gone_to_target.exists()

    @cached_property
    def test_sets(self) -> list[TestSet]:
        """Return the test sets that the source has entered. No sentence names a hidden one."""
        entered = TestSet.all_in(self.task).filter(
            pk__in=self.source.submissions.values("test_set")
        )
        found = list(entered.select_related("phase").prefetch_related("versions"))
        for test_set in found:
            test_set.phase.task = self.task
        return found

    @cached_property
    def primaries(self) -> MergedPrimaries:
        return MergedPrimaries.of(self.source, self.target, self.test_sets)

    @cached_property
    def new_names(self) -> dict[System, str]:
        """Return a new name for each arriving system that has the name of one of the target's.

        Two teams' systems of one name are seldom the same, so each keeps its entries and answers.
        """
        staying = self.target.systems.exclude(submissions=None)
        clashing = self.source.systems.filter(folded_name__in=staying.values("folded_name"))
        both = System.objects.filter(team__in=[self.source, self.target])
        taken = list(both.values_list("name", flat=True))
        found: dict[System, str] = {}
        for system in clashing.exclude(submissions=None):
            found[system] = names.numbered_if_taken(system.name, [*taken, *found.values()])
        return found

    @cached_property
    def extensions(self) -> list[Extension]:
        """Return the source's extensions that give the target more time than it has."""
        return [
            extension
            for extension in self.source.extensions.select_related("phase__task")
            if (own := schedule.deadline(extension.phase, self.target)) and own < extension.until
        ]

    @cached_property
    def consequences(self) -> list[str]:
        source, target = self.source, self.target
        count = source.submissions.count()
        moving = "its members"
        if count:
            moving += f", its {stakes.entries(count)}, its systems with their answers,"
            moving += " and the quota that it has used"
        return [
            f"“{source}” becomes part of “{target}”, with {moving}. This cannot be undone.",
            *self._about_primaries(),
            *(
                f"Both teams have a system “{system}”, so that of “{source}” becomes “{name}”."
                for system, name in self.new_names.items()
            ),
            *self._about_quotas(),
            *(
                f"“{target}” gets the extension{phase_names.within(extension.phase)}, "
                f"until {schedule.written(extension.until, self.task)}."
                for extension in self.extensions
            ),
            *self._about_anonymity(),
            *stakes.about_final_ranking(source),
        ]

    def _is_late(self, phase: Phase, team: Team) -> bool:
        """Return whether the team's deadline in the phase has passed."""
        last = schedule.deadline(phase, team)
        return last is not None and last < self._now

    @cached_property
    def _allowances(self) -> dict[TestSet, list[quotas.Allowance]]:
        teams = self.source, self.target
        return {
            test_set: [quotas.allowance(test_set, team, self._now) for team in teams]
            for test_set in self.test_sets
        }

    @property
    def _left_in_total(self) -> dict[TestSet, int]:
        """Return what the two have left of the total together. Below 0 they are over the quota."""
        return {
            test_set: sum(one.left_in_total or 0 for one in both) - quota
            for test_set, both in self._allowances.items()
            if (quota := test_set.phase.quota_total)
        }

    @property
    def _left_today(self) -> dict[TestSet, int]:
        return {
            test_set: sum(one.left_today or 0 for one in both) - quota
            for test_set, both in self._allowances.items()
            if (quota := test_set.phase.quota_daily)
        }

    def _about_primaries(self) -> list[str]:
        sentences = []
        if displaced := _shown(self.primaries.displaced):
            named = listed([_described(entry) for entry in displaced], most=len(displaced))
            stops = "stops" if len(displaced) == 1 else "stop"
            sentences.append(f"{named} {stops} being primary, as “{self.target}” keeps its own.")
        if pinned := _shown(self.primaries.pinned):
            slugs = listed(sorted({entry.test_set.slug for entry in pinned}))
            sentences.append(
                f"For {slugs}, the entry that stays primary becomes the team's choice, "
                "so a later upload does not take its place by itself."
            )
        return sentences

    def _about_quotas(self) -> list[str]:
        sentences = []
        if for_good := _used_up(self._left_in_total):
            sentences.append(f"Together they have no quota left for {listed(for_good)}.")
        if for_today := [slug for slug in _used_up(self._left_today) if slug not in for_good]:
            sentences.append(f"Together they have no quota left today for {listed(for_today)}.")
        return sentences

    def _about_anonymity(self) -> list[str]:
        source, target = self.source, self.target
        if all(schedule.revealed(test_set.phase) for test_set in self.test_sets):
            return []
        was_hidden, is_hidden = (disclosure.hides_name(self.task, one) for one in (source, target))
        if was_hidden and not is_hidden:
            return [
                f"The entries of “{source}” stop being anonymous: everyone sees their names, "
                f"under “{target}”."
            ]
        if is_hidden and not was_hidden:
            return [
                f"The entries of “{source}” become anonymous. Whoever has seen them with their "
                f"names may guess which anonymous entries are those of “{target}”."
            ]
        return []


def _used_up(left: dict[TestSet, int]) -> list[str]:
    return [one.slug for one, count in left.items() if count <= 0 and not one.hidden]


def _shown(entered: Iterable[Submission]) -> list[Submission]:
    return [entry for entry in entered if not entry.test_set.hidden]


def _described(entry: Submission) -> str:
    return f"“{entry}” (no. {entry.pk}, {entry.test_set.slug})"
