"""A new task, its settings and its organizers. The model declares the fields."""

from copy import copy
from typing import Any

from django import forms

from leaderboard.models import Phase, Task, User
from leaderboard.models.validators import LONGEST_TRACK, max_length_of
from leaderboard.rules import phase_names, schedule
from leaderboard.web.forms.fields import (
    Line,
    Text,
    from_model,
    text_area,
    time_zones,
)
from leaderboard.web.forms.phases import (
    DATE_FIELDS,
    HIDING_FIELDS,
    WHY_A_DAILY_QUOTA,
    FormWithPhase,
)
from leaderboard.web.forms.rendering import Section, section

SUGGESTED_DAILY_QUOTA = 5


class NewTaskForm(forms.ModelForm):  # type: ignore[type-arg]
    quota_daily = from_model(
        Phase._meta.get_field("quota_daily"),
        initial=SUGGESTED_DAILY_QUOTA,
        help_text=f"{WHY_A_DAILY_QUOTA} Leave it empty for no limit.",
    )

    class Meta:
        model = Task
        fields = ["title", "slug", "description", "contact", "visibility"]
        formfield_callback = from_model
        widgets = {"description": text_area(rows=8)}
        help_texts = {"visibility": "Dates and the other rules come next, and all are optional."}


class SettingsForm(FormWithPhase, forms.ModelForm):  # type: ignore[type-arg]
    """It saves nothing itself. Its `changes` are the values for `organizing.tasks.change`."""

    time_zone = forms.ChoiceField(
        choices=time_zones,
        help_text="Dates are given in this zone, and so are the days of the daily quota. "
        "Readers see their own time beside them. If you change it, the dates on this page keep "
        "their clock time, and those of other pages keep their moment.",
    )
    tracks = Text(required=False, help_text="One a line, such as constrained and open.")

    class Meta:
        model = Task
        fields = ["slug", *Task.SETTINGS]
        formfield_callback = from_model
        widgets = {"description": text_area(rows=8)}
        labels = {"anonymity": "Until the results date"}

    def __init__(self, data: Any, task: Task) -> None:
        # Checking writes into the instance, and the page must not show values that were refused.
        super().__init__(data, instance=copy(task), initial={"tracks": "\n".join(task.tracks)})
        self.task = task
        self.leave_to_the_page("slug", "contact")
        if not phase_names.has_several(task):
            self.add_phase(task.phases.get(), Phase.RULES)
        if task.time_zone not in dict(time_zones()):  # The API takes more zones than are listed.
            own = (task.time_zone, schedule.zone_label(task.time_zone))
            self.fields["time_zone"] = forms.ChoiceField(choices=[own, *time_zones()])

    @property
    def sections(self) -> list[Section]:
        sections = [
            section(self, "The task", "title slug description contact visibility"),
            section(self, "Registration", "needs_approval terms"),
            section(self, "Dates", f"time_zone {DATE_FIELDS}"),
            section(
                self, "Entries", "quota_total quota_daily tracks primary_in_each_track anonymity"
            ),
            section(self, "What stays hidden", HIDING_FIELDS),
        ]
        return [one for one in sections if one.fields]

    def stored(self, name: str) -> object:
        return super().stored(name) if name in Phase.RULES else getattr(self.task, name)

    def clean_tracks(self) -> list[str]:
        lines = self.cleaned_data["tracks"].split("\n")
        return [" ".join(line.split()) for line in lines if line.strip()]


class TrackNameForm(forms.Form):
    old = Line(label="Track")
    new = Line(label="Its new name", max_length=LONGEST_TRACK)

    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data)
        self.fields["old"].widget = forms.Select(choices=[(track, track) for track in task.tracks])


class OrganizerForm(forms.Form):
    account = Line(
        label="Username",
        max_length=max_length_of(User, "email"),
        help_text="Or a verified email address.",
    )
