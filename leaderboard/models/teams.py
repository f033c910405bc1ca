"""Teams and their members."""

from django.core.validators import MaxLengthValidator
from django.db import models

from leaderboard.models.accounts import User
from leaderboard.models.tasks import Task, new_invitation
from leaderboard.models.validators import LONGEST_DISQUALIFICATION


class Team(models.Model):
    """Those who submit together. A person alone is a team of one, and the organizers share one."""

    class Approval(models.TextChoices):
        PENDING = "pending", "Awaits approval"
        APPROVED = "approved", "Approved"
        DECLINED = "declined", "Declined"

    task = models.ForeignKey(Task, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=150)
    of_organizers = models.BooleanField(default=False)
    state = models.CharField(max_length=20, choices=Approval, default=Approval.APPROVED)
    # This is the organizers' reason, which only they and the team see.
    declined_for = models.TextField(
        blank=True,
        max_length=LONGEST_DISQUALIFICATION,
        validators=[MaxLengthValidator(LONGEST_DISQUALIFICATION)],
    )
    # They left by themselves, and may not come back with entries beyond the team's quota.
    former_members = models.ManyToManyField(User, related_name="former_teams", blank=True)
    invitation = models.CharField(max_length=40, default=new_invitation, unique=True)
    anonymous = models.BooleanField(
        default=False, help_text="Where the task lets each team choose."
    )

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["task"], condition=models.Q(of_organizers=True), name="one_organizers_team"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def delete_if_unused(self) -> None:
        """Delete the team if it has neither a member nor a submission, which frees its name."""
        if not self.memberships.exists() and not self.submissions.exists():
            self.delete()


class Membership(models.Model):
    # The team's task is repeated here, so that the database can hold each person to one team in it.
    task = models.ForeignKey(Task, models.CASCADE, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    # This is the SHA-256 of the terms that the member accepted.
    accepted_terms = models.CharField(max_length=64, blank=True)
    # An organizer made this person a member, so they were never asked to accept the terms.
    was_added = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["task", "user"], name="one_team_a_task")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"
