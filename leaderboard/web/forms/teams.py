"""Registering, joining and managing a team."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from leaderboard.models import Phase, Task, Team, User
from leaderboard.models.validators import max_length_of
from leaderboard.organizing import organizers
from leaderboard.participating import contacting
from leaderboard.rules import schedule
from leaderboard.web.forms.editing import EditingForm
from leaderboard.web.forms.fields import (
    Addresses,
    Line,
    Text,
    WallClock,
    from_model,
    instant,
    text_area,
    wall_clock,
)
from scoring.errors import InputError


class TeamForm(EditingForm, forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Team
        fields = ["name", "anonymous"]
        formfield_callback = from_model
        labels = {
            "name": "Team name",
            "anonymous": "Keep our entries anonymous until the results date",
        }
        help_texts = {"anonymous": ""}

    def __init__(self, data: Any, task: Task, fixed: Collection[str] = (), **options: Any) -> None:
        """Leave out the `fixed` fields. One that an older page has sent stays, to be refused."""
        super().__init__(data, **options)
        for name in fixed:
            if name not in self.data:
                del self.fields[name]
        if task.anonymity != Task.Anonymity.OPTIONAL:
            self.fields.pop("anonymous", None)


def _accepts_terms() -> forms.Field:
    return forms.BooleanField(label="I accept the terms")


class RegisterForm(TeamForm):
    def __init__(self, data: Any, task: Task, **options: Any) -> None:
        super().__init__(data, task, **options)
        if task.terms:
            self.fields["accepts_terms"] = _accepts_terms()


class JoinForm(forms.Form):
    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data)
        if task.terms:
            self.fields["accepts_terms"] = _accepts_terms()


class InviteForm(forms.Form):
    addresses = Addresses(label="Send the link to these email addresses")


class MessageForm(forms.Form):
    text = Text(label="Your message", max_length=contacting.LONGEST_MESSAGE, widget=text_area(6))


class MemberForm(forms.Form):
    account = Line(
        label="Username",
        max_length=max_length_of(User, "email"),
        help_text="Or a verified email address.",
    )

    def clean_account(self) -> User:
        try:
            return organizers.find_user(self.cleaned_data["account"])
        except InputError as error:
            raise ValidationError(str(error)) from None


class LatecomerForm(MemberForm):
    name = Line(
        label="Team name",
        required=False,
        max_length=max_length_of(Team, "name"),
        help_text="Otherwise the team gets their username.",
    )


class DeclineForm(forms.Form):
    reason = Text(
        required=False,
        max_length=max_length_of(Team, "declined_for"),
        help_text="Only the team and the organizers see it.",
    )


class MergeTargetForm(forms.Form):
    def __init__(self, data: Any, others: QuerySet[Team]) -> None:
        super().__init__(data)
        self.fields["into"] = forms.ModelChoiceField(others, label="The team that stays")


class ExtensionForm(EditingForm, forms.Form):
    until = WallClock(
        label="This team's deadline", required=False, help_text="Leave it empty for no extension."
    )

    def __init__(self, data: Any, phase: Phase, team: Team) -> None:
        task = phase.task
        current = team.extensions.filter(phase=phase).values_list("until", flat=True).first()
        super().__init__(data, initial={"until": wall_clock(current, task.zone)})
        self.task = task

    def frame_of(self, name: str) -> str:
        return f"the time zone to {schedule.zone_label(self.task.time_zone)}"

    def clean_until(self) -> datetime | None:
        clock = self.cleaned_data["until"]
        return instant(clock, self.task.zone, end_of_minute=True) if clock else None
