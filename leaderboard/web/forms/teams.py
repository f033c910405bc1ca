"""Registering, joining and managing a team."""

from datetime import datetime
from typing import Any

from django import forms

from leaderboard.models import Phase, Task, Team
from leaderboard.web.forms.fields import Addresses, WallClock, from_model, instant, wall_clock


class TeamForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Team
        fields = ["name", "anonymous"]
        formfield_callback = from_model
        labels = {
            "name": "Team name",
            "anonymous": "Keep our entries anonymous until the results date",
        }
        help_texts = {"anonymous": ""}

    def __init__(self, data: Any, task: Task, **options: Any) -> None:
        super().__init__(data, **options)
        if task.anonymity != Task.Anonymity.OPTIONAL:
            del self.fields["anonymous"]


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


class ExtensionForm(forms.Form):
    until = WallClock(
        label="This team's deadline", required=False, help_text="Leave it empty for no extension."
    )

    def __init__(self, data: Any, phase: Phase, team: Team) -> None:
        task = phase.task
        current = team.extensions.filter(phase=phase).values_list("until", flat=True).first()
        super().__init__(data, initial={"until": wall_clock(current, task.zone)})
        self.task = task

    def clean_until(self) -> datetime | None:
        clock = self.cleaned_data["until"]
        return instant(clock, self.task.zone, end_of_minute=True) if clock else None
