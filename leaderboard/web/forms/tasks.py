"""A new task, its settings and its organizers. The model declares the fields."""

from copy import copy
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.models import Task, User
from leaderboard.models.validators import max_length_of
from leaderboard.rules import schedule
from leaderboard.web.forms.fields import (
    Line,
    Text,
    from_model,
    instant,
    text_area,
    time_zones,
    wall_clock,
)
from leaderboard.web.forms.rendering import Section, section

SUGGESTED_DAILY_QUOTA = 5
_WHY_A_DAILY_QUOTA = (
    "For each team and test set. Every score tells a little about the references, so with no "
    "limit a team can work them out."
)


class NewTaskForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Task
        fields = ["title", "slug", "description", "visibility", "quota_daily"]
        formfield_callback = from_model
        widgets = {"description": text_area(rows=8)}
        help_texts = {
            "visibility": "Dates and the other rules come next, and all are optional.",
            "quota_daily": f"{_WHY_A_DAILY_QUOTA} Leave it empty for no limit.",
        }

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial={"quota_daily": SUGGESTED_DAILY_QUOTA})


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    """It saves nothing itself. Its `settings` are the values for `organizing.tasks.change`."""

    time_zone = forms.ChoiceField(
        choices=time_zones,
        help_text="The dates below are in this zone, and so are the days of the daily quota. "
        "Readers see their own time beside them.",
    )
    tracks = Text(required=False, help_text="One a line, such as constrained and open.")
    reopen_after_release = forms.BooleanField(
        required=False,
        help_text="Tick this if the dates are meant to let teams submit again although the "
        "references are released. Every ranking will say so.",
    )

    class Meta:
        model = Task
        fields = Task.SETTINGS
        formfield_callback = from_model
        widgets = {"description": text_area(rows=8)}
        labels = {
            "anonymity": "Until the results date",
            "board": "Live board, until the results date",
        }
        help_texts = {
            "deadline": "That whole minute still counts.",
            "quota_daily": _WHY_A_DAILY_QUOTA,
            "board": "",
        }

    def __init__(self, data: Any, task: Task) -> None:
        clocks = {name: wall_clock(getattr(task, name), task.zone) for name in Task.DATES}
        initial = {**clocks, "tracks": "\n".join(task.tracks)}
        # Checking writes into the instance, and the page must not show values that were refused.
        super().__init__(data, instance=copy(task), initial=initial)
        self.task = task
        # A form that was sent keeps the box, as its own values may release the references.
        may_release = task.releases_data or task.data_was_released or self.is_bound
        if not (may_release and schedule.has_ended(task)):
            del self.fields["reopen_after_release"]
        if task.time_zone not in dict(time_zones()):  # The API takes more zones than are listed.
            own = (task.time_zone, schedule.zone_label(task.time_zone))
            self.fields["time_zone"] = forms.ChoiceField(choices=[own, *time_zones()])

    @property
    def sections(self) -> list[Section]:
        return [
            section(self, "The task", "title description visibility"),
            section(self, "Registration", "needs_approval terms"),
            section(self, "Dates", "time_zone opens_at deadline results_at reopen_after_release"),
            section(self, "Entries", "quota_total quota_daily tracks anonymity"),
            section(self, "What stays hidden", "board public_percent final_on_whole releases_data"),
        ]

    @property
    def settings(self) -> dict[str, object]:
        return {name: self.cleaned_data[name] for name in Task.SETTINGS}

    def clean_tracks(self) -> list[str]:
        lines = self.cleaned_data["tracks"].split("\n")
        return [" ".join(line.split()) for line in lines if line.strip()]

    def clean(self) -> None:
        """Place each date, which was typed as on a clock, in the chosen time zone."""
        values = self.cleaned_data
        zone = ZoneInfo(values.get("time_zone", "UTC"))
        for name in Task.DATES:
            clock = values.get(name)
            if clock is None:
                continue
            if clock == self.initial[name] and zone == self.task.zone:
                values[name] = getattr(self.task, name)  # It keeps its seconds.
                continue
            try:
                values[name] = instant(clock, zone, end_of_minute=name == "deadline")
            except ValidationError as error:
                self.add_error(name, error)


class OrganizerForm(forms.Form):
    account = Line(
        label="Username",
        max_length=max_length_of(User, "email"),
        help_text="Or a verified email address.",
    )
