"""Who may see and do what. Pages, the API, exports and email all ask this module."""

import hashlib
from datetime import datetime
from functools import cached_property

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from leaderboard.models import (
    Membership,
    Part,
    Phase,
    Submission,
    System,
    Task,
    Team,
    TestSet,
    User,
)
from leaderboard.rules import disclosure, schedule, slugs, splits

Visitor = User | AnonymousUser

# Scores on fewer segments come too close to per-segment scores.
SMALLEST_PUBLIC_SLICE = 30

ARCHIVED = "The organizers have archived this task."
NO_REGISTRATION = f"{ARCHIVED} It takes no more teams or members."


def may_create_tasks(user: Visitor) -> bool:
    return isinstance(user, User) and (
        user.is_superuser or user.is_organizer or settings.TASK_CREATORS == "everyone"
    )


def require_creator(user: Visitor) -> User:
    """Return the visitor's account, and refuse one who may not create tasks."""
    if not isinstance(user, User) or not may_create_tasks(user):
        raise PermissionDenied("This site's operator decides who may create tasks. Ask them.")
    return user


def tasks(user: Visitor) -> QuerySet[Task]:
    """Return the tasks whose existence `user` may know of."""
    public = Q(visibility=Task.Visibility.PUBLIC)
    if not isinstance(user, User):
        return Task.objects.filter(public)
    if user.is_superuser:
        return Task.objects.all()
    organized = Q(pk__in=user.organized_tasks.values("pk"))
    invited = Q(pk__in=user.invited_tasks.values("pk"))
    in_a_team = Q(pk__in=user.memberships.values("task"))
    let_in = Q(visibility=Task.Visibility.INVITATION) & (invited | in_a_team)
    return Task.objects.filter(public | organized | let_in)


def sees_task(user: Visitor, task: Task) -> bool:
    return tasks(user).filter(pk=task.pk).exists()


def role(user: Visitor, task_slug: str) -> "Role":
    """Return the visitor's role in the task. A task that they may not see is not found."""
    # Most tasks are open to everyone, and that query takes a quarter of the time to build.
    task = tasks(AnonymousUser()).filter(slug=task_slug).first()
    if task is None:
        task = slugs.task_at(task_slug)
        if task is None or not sees_task(user, task):
            raise Http404("There is no such task.")
    return Role(user, task)


def organizer(user: Visitor, task_slug: str) -> "Role":
    """Return the visitor's role in the task, and refuse anyone who does not organize it."""
    found = role(user, task_slug)
    if not found.organizes:
        raise PermissionDenied("Only this task's organizers can do that.")
    return found


def terms_digest(task: Task) -> str:
    return hashlib.sha256(task.terms.encode()).hexdigest() if task.terms else ""


class Role:
    """One visitor's rights in one task that they may see. `in_phase` adds those that dates decide.

    A `why_...` gives the sentence that refuses something, or nothing if it is allowed.
    """

    def __init__(self, user: Visitor, task: Task) -> None:
        self.visitor = user
        self.task = task

    @property
    def user(self) -> User:
        """Return the visitor's account, and refuse one who is not signed in."""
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

    @property
    def teams(self) -> QuerySet[Team]:
        """Return the teams whose members and state this visitor may see."""
        teams = self.task.teams.filter(of_organizers=False)
        if self.organizes:
            return teams
        return teams.filter(pk=self.team.pk) if self.team else teams.none()

    @property
    def systems(self) -> QuerySet[System]:
        """Return the systems that this visitor may edit, and whose private answers they may see.

        One that has lost all its entries is left out, and so is the consensus.
        """
        entered = Submission.objects.filter(system=OuterRef("pk"), derived=False)
        if not self.organizes:
            entered = entered.filter(test_set__hidden=False)
        systems = System.objects.filter(Exists(entered), team__task=self.task)
        if not self.organizes:
            systems = systems.filter(team=self.team) if self.team else systems.none()
        return systems.select_related("team")

    @property
    def own_systems(self) -> QuerySet[System]:
        """Return the systems of the visitor's team, or for an organizer the baselines."""
        return self.systems.filter(team__of_organizers=self.organizes)

    def system(self, pk: int) -> System:
        system = get_object_or_404(self.systems, pk=pk)
        system.team.task = self.task
        return system

    @property
    def owes_terms(self) -> bool:
        """Return whether this member of a team has yet to accept the terms as they now are."""
        if self.membership is None or not self.task.terms:
            return False
        return self.membership.accepted_terms != terms_digest(self.task)

    @property
    def why_unregistered(self) -> str:
        """Return what this visitor still has to do to take part."""
        task, membership = self.task, self.membership
        if self.organizes:
            return ""
        if membership is None:
            if not task.terms and not task.needs_approval:
                return ""
            return NO_REGISTRATION if task.archived else "Register for this task first."
        team = membership.team
        if team.state == Team.Approval.DECLINED:
            return "The organizers have declined your team's registration."
        if self.owes_terms and membership.was_added and not membership.accepted_terms:
            return "You have not accepted the task's terms yet. Do so on your team's page."
        if self.owes_terms:
            return "The task's terms have changed. Accept them on your team's page."
        if task.needs_approval and team.state == Team.Approval.PENDING:
            return "Your team awaits the organizers' approval."
        return ""

    def in_phase(self, phase: Phase) -> "PhaseRole":
        """Return this visitor's rights in one of the task's phases."""
        phase.task = self.task
        role = PhaseRole(self.visitor, phase)
        role.organizes, role.membership = self.organizes, self.membership
        return role

    def phase_named(self, slug: str) -> Phase:
        """Return the task's phase with this slug, or for no slug its current phase."""
        if not slug:
            return schedule.current_phase(self.task)
        # We compare here, as PostgreSQL refuses the NUL that a query string may hold.
        if phase := slugs.find(self.task.phases.all(), slug):
            return phase
        raise Http404("This task has no such phase.")

    @property
    def test_sets(self) -> QuerySet[TestSet]:
        """Return the test sets that this visitor may know of. Organizers know of hidden ones."""
        return TestSet.all_in(self.task) if self.organizes else self.task.test_sets.all()

    def test_set(self, slug: str) -> TestSet:
        test_sets = self.test_sets.select_related("phase")
        test_set = test_sets.filter(slug=slug).first()
        if test_set is None:
            meant = slugs.find(self.test_sets.only("task", "slug", "former_slugs"), slug)
            test_set = get_object_or_404(test_sets, pk=meant.pk if meant else None)
        test_set.phase.task = self.task
        return test_set

    def own_submissions(self, test_set: TestSet) -> QuerySet[Submission]:
        submissions = test_set.submissions.select_related("team")
        if self.organizes:
            return submissions.filter(team__of_organizers=True)
        return submissions.filter(team=self.team) if self.team else submissions.none()

    def submissions(self, test_set: TestSet) -> QuerySet[Submission]:
        """Return the submissions whose file, warnings and state this visitor may see."""
        if self.organizes:
            return test_set.submissions.select_related("team")
        return self.own_submissions(test_set)

    def submission(self, test_set: TestSet, pk: int) -> Submission:
        return get_object_or_404(self.submissions(test_set), pk=pk)


class PhaseRole(Role):
    """One visitor's rights in one phase, and so in each of that phase's test sets."""

    def __init__(self, user: Visitor, phase: Phase) -> None:
        super().__init__(user, phase.task)
        self.phase = phase

    def sees_name(self, team: Team) -> bool:
        return (
            not disclosure.is_anonymous_now(self.phase, team) or self.organizes or self.owns(team)
        )

    @property
    def default_part(self) -> Part | None:
        """Return the part whose scores everyone sees now, or None if there is none."""
        final = disclosure.scores_are_final(self.phase)
        return splits.final_part(self.phase) if final else splits.live_part(self.phase)

    @property
    def parts(self) -> list[Part]:
        """Return the parts whose scores this visitor may see."""
        if self.organizes or disclosure.scores_are_final(self.phase):
            return splits.parts(self.phase)
        live_part = splits.live_part(self.phase)
        return [live_part] if live_part else []

    @property
    def sees_data(self) -> bool:
        """Return whether the visitor may see references, outputs and what gives either away."""
        return not self.why_no_data

    @property
    def why_no_data(self) -> str:
        if not self.organizes and not disclosure.data_is_released(self.phase):
            return "The organizers have not released the references and outputs."
        return self.why_no_source

    def sees_warnings(self, team: Team) -> bool:
        """Return whether the visitor may see warnings, which tell of the output and its file."""
        return self.organizes or self.owns(team) or (self.sees_data and self.sees_name(team))

    @property
    def smallest_slice(self) -> int | None:
        """Return the fewest segments whose scores this visitor may see apart from the rest.

        None means no slices at all. While a part is hidden, they would tell which segments are in
        the public one.
        """
        if self.sees_data:
            return 0
        is_open = disclosure.scores_are_final(self.phase) and not self.why_no_source
        return SMALLEST_PUBLIC_SLICE if is_open else None

    @property
    def why_no_source(self) -> str:
        if self.phase.opens_at and not self.organizes and not schedule.has_opened(self.phase):
            return f"The source comes out on {schedule.written(self.phase.opens_at, self.task)}."
        return self.why_unregistered

    def why_no_entries(self, at: datetime) -> str:
        """Return why a submission at that time is refused."""
        if self.organizes:
            return ""
        if self.task.archived:
            return ARCHIVED
        if reason := schedule.why_closed(self.phase, self.team, at) or self.why_unregistered:
            return reason
        if self.team is None and self.task.anonymity == Task.Anonymity.OPTIONAL:
            return "Register first, and choose whether your entries are anonymous."
        return ""

    def why_no_official_change(self, at: datetime) -> str:
        """Return why a change at that time to what is ranked officially is refused."""
        if not self.organizes and schedule.is_standing(self.phase, at):
            return "The results are out, so the official entries are fixed."
        return self.why_no_entries(at)

    def why_no_change(self, submission: Submission, at: datetime) -> str:
        """Return why withdrawing the entry, or another change to its standing, is refused."""
        if submission.after_results:
            return self.why_no_entries(at)
        return self.why_no_official_change(at)

    @property
    def extension(self) -> datetime | None:
        """Return the team's own deadline, unless the phase's has moved past it."""
        own = schedule.deadline(self.phase, self.team)
        return own if own != self.phase.deadline else None

    def require_source(self) -> None:
        if reason := self.why_no_source:
            raise PermissionDenied(reason)

    def require_data(self) -> None:
        if reason := self.why_no_data:
            raise PermissionDenied(reason)
