from typing import Any

from django import forms
from django.conf import settings

from leaderboard.models import Submission, TestSet
from leaderboard.rules.access import Role
from leaderboard.web.forms import fields


class SubmissionForm(forms.Form):
    file = fields.TextFile(
        label="Output",
        help_text="Plain UTF-8 text with a line for each segment, or WMT XML, SGML or JSON Lines. "
        "It may be packed as gzip or zip.",
    )
    name = fields.Line(label="System name", max_length=200)
    description = fields.Text(required=False, max_length=5000)
    track = forms.ChoiceField()
    chosen = forms.BooleanField(
        label="Make this our primary system",
        required=False,
        help_text="Until you choose one, your latest submission is the primary.",
    )
    mail_result = forms.BooleanField(label="Email me the result", required=False, initial=True)

    def __init__(self, data: Any, files: Any, role: Role, *, only_check: bool = False) -> None:
        super().__init__(data, files)
        choices = [(track, track) for track in role.task.tracks]
        blank = "Every track" if role.organizes else "Choose a track"
        self.fields["track"] = forms.ChoiceField(
            choices=[("", blank), *choices], required=not role.organizes
        )
        wanted = {
            "track": bool(choices),
            "chosen": not role.organizes,
            "mail_result": settings.HAS_MAIL_SERVER,
        }
        self.fields = {name: f for name, f in self.fields.items() if wanted.get(name, True)}
        self.only_check = only_check

    def full_clean(self) -> None:
        super().full_clean()
        if self.only_check:  # a check needs nothing but the file
            for name in set(self.errors) - {"file"}:
                del self.errors[name]

    def submission(self, test_set: TestSet) -> Submission:
        values = {name: value for name, value in self.cleaned_data.items() if name != "file"}
        return Submission(test_set=test_set, **values)


class DisqualifyForm(forms.Form):
    reason = fields.Text(
        max_length=2000, rows=2, help_text="The team sees it; the public does not."
    )
