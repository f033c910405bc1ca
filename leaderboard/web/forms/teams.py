from datetime import datetime
from typing import Any

from django import forms

from leaderboard.models import Task
from leaderboard.web.forms import fields


class TeamForm(forms.Form):
    name = fields.Line(label="Team name", max_length=150)
    anonymous = forms.BooleanField(
        label="Keep our entries anonymous until the results date", required=False
    )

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
    addresses = fields.Addresses(label="Send the link to these email addresses", rows=2)


class ExtensionForm(forms.Form):
    until = fields.WallClock(
        label="This team's deadline", required=False, help_text="Leave it empty for no extension."
    )

    def __init__(self, data: Any, task: Task, current: datetime | None) -> None:
        super().__init__(data, initial={"until": fields.wall_clock(current, task.zone)})
        self.task = task

    def clean_until(self) -> datetime | None:
        clock = self.cleaned_data["until"]
        return fields.instant(clock, self.task.zone, end_of_minute=True) if clock else None
