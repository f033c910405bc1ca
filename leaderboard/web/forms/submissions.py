"""Submitting an output, and disqualifying one."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.conf import settings

from leaderboard.models import Phase, Submission, System, TestSet
from leaderboard.models.validators import max_length_of
from leaderboard.rules import outbox, schedule
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.forms.fields import MAY_BE_PACKED, Text, TextFile, from_model, text_area

_OF_THE_FILE = ("file", "choose")


class EntryDetailsForm(forms.ModelForm):  # type: ignore[type-arg]
    """What is said about an output, whether it is for one test set or for several."""

    class Meta:
        model = Submission
        fields = ["name", "description", "track", "chosen", "mail_result"]
        formfield_callback = from_model
        labels = {
            "name": "System name",
            "chosen": "Make this our primary system",
            "mail_result": "Email me the result",
        }
        help_texts = {
            "chosen": "Until you choose one, your latest submission is the primary.",
            "mail_result": "",
        }

    @property
    def typed(self) -> dict[str, Any]:
        """Return the valid values of all fields but those about the file."""
        return {
            name: value for name, value in self.cleaned_data.items() if name not in _OF_THE_FILE
        }

    def start_from(self, system: System | None) -> None:
        """Fill in what the team has said about a system that it enters again."""
        if system:
            self.initial.update({name: getattr(system, name) for name in System.DETAILS})

    def fit_to(self, role: Role, phases: Sequence[Phase]) -> None:
        """Offer the task's tracks, and drop the fields that mean nothing in these phases."""
        if role.task.tracks:
            blank = "Every track" if role.organizes else "Choose a track"
            choices = [("", blank), *((track, track) for track in role.task.tracks)]
            self.fields["track"] = forms.ChoiceField(choices=choices, required=not role.organizes)
        else:
            del self.fields["track"]
        if role.organizes or all(map(schedule.is_standing, phases)):
            del self.fields["chosen"]
        elif role.task.tracks and all(phase.primary_in_each_track for phase in phases):
            self.fields["chosen"].help_text = (
                "Your team has one in each track. Until you choose one, your latest submission "
                "in the track is the primary."
            )
        if not settings.HAS_MAIL_SERVER:
            del self.fields["mail_result"]
        else:
            self.fields["mail_result"].help_text = outbox.note_on_delay()


class SubmissionForm(EntryDetailsForm):
    """With `only_check`, the form needs nothing but the file."""

    file = TextFile(
        label="Output",
        help_text="Plain UTF-8 text with a line for each segment, WMT XML or SGML, or a table "
        f"(TSV, CSV, JSON, JSON Lines, Excel, Parquet). {MAY_BE_PACKED}",
    )
    choose = forms.BooleanField(label="It is a table: let me choose the columns", required=False)
    field_order = list(_OF_THE_FILE)

    def __init__(self, data: Any, files: Any, role: PhaseRole, *, only_check: bool = False) -> None:
        super().__init__(data, files, initial={"mail_result": True})
        self.only_check = only_check
        self.fit_to(role, [role.phase])

    def full_clean(self) -> None:
        super().full_clean()
        if self.only_check:
            for name in set(self.errors) - {"file"}:
                del self.errors[name]

    def ask_for_own_segments(self) -> None:
        field = self.fields["file"]
        field.help_text = field.help_text.replace(" with a line for each segment", "")

    def keep_only_file(self) -> None:
        """Drop the fields that a check does without."""
        self.fields = {name: self.fields[name] for name in _OF_THE_FILE}

    def submission(self, test_set: TestSet) -> Submission:
        """Return the submission, which has no team yet and is not saved."""
        return Submission(test_set=test_set, **self.typed)


class DisqualifyForm(forms.Form):
    reason = Text(
        max_length=max_length_of(Submission, "disqualified_for"),
        widget=text_area(rows=2),
        help_text="The team sees it; the public does not.",
        error_messages={"required": "Give a reason."},
    )
