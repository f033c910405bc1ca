"""Who may see and do what. Pages, the API, exports and email all ask this module."""

import hashlib
from datetime import datetime
from functools import cached_property

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from leaderboard.models import Membership, Part, Submission, Task, Team, TestSet, User
from leaderboard.rules import schedule, splits

Visitor = User | AnonymousUser

# Scores on fewer segments come too close to per-segment scores.
SMALLEST_PUBLIC_SLICE = 30


def may_create_tasks(user: Visitor) -> bool:
    return isinstance(user, User) and (
        user.is_superuser or user.is_organizer or settings.TASK_CREATORS == "everyone"
    )


def tasks(user: Visitor) -> QuerySet[Task]:
    """The tasks whose existence `user` may know of."""
    public = Q(visibility=Task.Visibility.PUBLIC)
    if not isinstance(user, User):
        return Task.objects.filter(public)
    if user.is_superuser:
        return Task.objects.all()
    let_in = Q(pk__in=user.invited_tasks.values("pk")) | Q(pk__in=user.memberships.values("task"))
    return Task.objects.filter(
        public
        | Q(pk__in=user.organized_tasks.values("pk"))
        | (Q(visibility=Task.Visibility.INVITATION) & let_in)
    )


def role(user: Visitor, task_slug: str) -> "Role":
    return Role(user, get_object_or_404(tasks(user), slug=task_slug))


def organizer(user: Visitor, task_slug: str) -> "Role":
    found = role(user, task_slug)
    if not found.organizes:
        raise PermissionDenied("Only this task's organizers can do that.")
    return found


def terms_digest(task: Task) -> str:
    return hashlib.sha256(task.terms.encode()).hexdigest() if task.terms else ""


def scores_are_final(task: Task) -> bool:
    """Whether the scores that decide the task are out."""
    return task.board == Task.Board.WHOLE or schedule.revealed(task)


def keeps_no_results_back(task: Task) -> bool:
    """Whether every score and every name is out."""
    no_secrets = task.board == Task.Board.WHOLE and task.anonymity == Task.Anonymity.NONE
    return no_secrets or schedule.revealed(task)


def data_is_released(task: Task) -> bool:
    """References wait for every hidden score, and for the end of submissions if there is one."""
    if not (task.releases_data and scores_are_final(task)):
        return False
    if task.results_at:
        return schedule.revealed(task)
    return task.deadline is None or schedule.last_deadline(task) < timezone.now()


def hides_name(task: Task, team: Team) -> bool:
    """Whether the team's entries are anonymous until the results date."""
    optional = task.anonymity == Task.Anonymity.OPTIONAL
    return not team.of_organizers and (
        task.anonymity == Task.Anonymity.ALL or (optional and team.anonymous)
    )


class Role:
    """One visitor's rights in one task that they may see."""

    def __init__(self, user: Visitor, task: Task) -> None:
        self.visitor = user
        self.task = task

    @property
    def user(self) -> User:
        if not isinstance(self.visitor, User):
            raise PermissionDenied("Sign in first.")
        return self.visitor

    @cached_property
    def organizes(self) -> bool:
        user = self.visitor
        return isinstance(user, User) and (
            user.is_superuser or self.task.organizers.filter(pk=user.pk).exists()
        )

    @cached_property
    def membership(self) -> Membership | None:
        if not isinstance(self.visitor, User) or self.organizes:
            return None
        return self.task.memberships.select_related("team").filter(user=self.visitor).first()

    @property
    def team(self) -> Team | None:
        return self.membership.team if self.membership else None

    def owns(self, team: Team) -> bool:
        return self.organizes if team.of_organizers else team == self.team

    def sees_name(self, team: Team) -> bool:
        hidden = hides_name(self.task, team) and not schedule.revealed(self.task)
        return not hidden or self.organizes or self.owns(team)

    @property
    def default_part(self) -> Part | None:
        """The segments whose scores everyone sees now."""
        final = scores_are_final(self.task)
        return splits.final_part(self.task) if final else splits.live_part(self.task)

    @property
    def parts(self) -> list[Part]:
        """The segments whose scores this visitor may see."""
        if self.organizes or scores_are_final(self.task):
            return splits.parts(self.task)
        return [part] if (part := splits.live_part(self.task)) else []

    @property
    def sees_data(self) -> bool:
        """References, others' outputs, and all that would give either away."""
        return not self.why_no_data

    @property
    def why_no_data(self) -> str:
        if not self.organizes and not data_is_released(self.task):
            return "The organizers have not released the references and outputs."
        return self.why_no_source

    def sees_warnings(self, team: Team) -> bool:
        """They speak of the output, and may name the file that it came in."""
        return self.organizes or self.owns(team) or (self.sees_data and self.sees_name(team))

    @property
    def smallest_slice(self) -> int | None:
        """The fewest segments whose scores this visitor may see apart; None for no slices at all.

        While a part is hidden, slices would tell which segments are in the public one.
        """
        if self.sees_data:
            return 0
        is_open = scores_are_final(self.task) and not self.why_no_source
        return SMALLEST_PUBLIC_SLICE if is_open else None

    @property
    def teams(self) -> QuerySet[Team]:
        """Those whose members and state this visitor may see."""
        teams = self.task.teams.filter(of_organizers=False)
        return teams if self.organizes else teams.filter(pk=self.team.pk if self.team else 0)

    @property
    def owes_terms(self) -> bool:
        """Whether the terms have changed since this member of a team accepted them."""
        accepted = self.membership and self.membership.accepted_terms
        return bool(self.membership and self.task.terms and accepted != terms_digest(self.task))

    @property
    def why_unregistered(self) -> str:
        """What this visitor still has to do to take part; nothing where no one has to register."""
        task, team = self.task, self.team
        if self.organizes:
            return ""
        if team is None:
            return "Register for this task first." if task.terms or task.needs_approval else ""
        if team.state == Team.Approval.DECLINED:
            return "The organizers have declined your team's registration."
        if self.owes_terms:
            return "The task's terms have changed. Accept them on your team's page."
        if task.needs_approval and team.state == Team.Approval.PENDING:
            return "Your team awaits the organizers' approval."
        return ""

    @property
    def why_no_source(self) -> str:
        if self.task.opens_at and not self.organizes and not schedule.has_opened(self.task):
            return f"The source comes out on {schedule.written(self.task.opens_at, self.task)}."
        return self.why_unregistered

    def why_no_entries(self, at: datetime) -> str:
        """Why a submission, a withdrawal or a change of primary at that time is refused."""
        if self.organizes:
            return ""
        if reason := schedule.why_closed(self.task, self.team, at) or self.why_unregistered:
            return reason
        if self.team is None and self.task.anonymity == Task.Anonymity.OPTIONAL:
            return "Register first, and choose whether your entries are anonymous."
        return ""

    @property
    def extension(self) -> datetime | None:
        """The team's own deadline, unless the task's has moved past it."""
        own = schedule.deadline(self.task, self.team)
        return own if own != self.task.deadline else None

    def require_source(self) -> None:
        if reason := self.why_no_source:
            raise PermissionDenied(reason)

    def require_data(self) -> None:
        if reason := self.why_no_data:
            raise PermissionDenied(reason)

    def test_set(self, slug: str) -> TestSet:
        return get_object_or_404(self.task.test_sets, slug=slug)

    def own_submissions(self, test_set: TestSet) -> QuerySet[Submission]:
        submissions = test_set.submissions.select_related("team")
        if self.organizes:
            return submissions.filter(team__of_organizers=True)
        return submissions.filter(team=self.team) if self.team else submissions.none()

    def submissions(self, test_set: TestSet) -> QuerySet[Submission]:
        """Those whose file, warnings and state this visitor may see."""
        if self.organizes:
            return test_set.submissions.select_related("team")
        return self.own_submissions(test_set)

    def submission(self, test_set: TestSet, pk: int) -> Submission:
        return get_object_or_404(self.submissions(test_set), pk=pk)
