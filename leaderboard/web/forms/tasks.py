from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.models import Task
from leaderboard.organizing import tasks
from leaderboard.rules import schedule
from leaderboard.web.forms import fields
from leaderboard.web.forms.rendering import Section, section

_DATES = ("opens_at", "deadline", "results_at")
_DESCRIPTION = "In Markdown: what the task is, its rules, and whom to ask."


class NewTaskForm(forms.Form):
    title = fields.Line(max_length=200)
    slug = forms.SlugField(
        label="Address",
        max_length=60,
        help_text="As in /tasks/wmt-general/: letters, digits and hyphens. It cannot change later.",
    )
    description = fields.Text(required=False, rows=8, max_length=100_000, help_text=_DESCRIPTION)
    visibility = forms.ChoiceField(
        choices=Task.Visibility.choices,
        initial=Task.Visibility.PUBLIC,
        widget=forms.RadioSelect,
        help_text="Dates, quotas and the rest come next, and all are optional.",
    )


class SettingsForm(forms.Form):
    """Its cleaned data are the values for `campaigns.change`."""

    title = fields.Line(max_length=200)
    description = fields.Text(required=False, rows=8, max_length=100_000, help_text=_DESCRIPTION)
    visibility = forms.ChoiceField(choices=Task.Visibility.choices, widget=forms.RadioSelect)
    needs_approval = forms.BooleanField(label="Organizers approve each team", required=False)
    terms = fields.Text(
        required=False,
        max_length=100_000,
        help_text="In Markdown. Each person accepts them before getting the source, "
        "and again after a change.",
    )
    time_zone = forms.ChoiceField(
        choices=fields.time_zones,
        help_text="The dates below are in this zone, and so are the days of the daily quota. "
        "Readers see their own time beside them.",
    )
    opens_at = fields.WallClock(
        label="Opening", required=False, help_text="The source comes out and submissions start."
    )
    deadline = fields.WallClock(required=False, help_text="That whole minute still counts.")
    results_at = fields.WallClock(
        label="Results date", required=False, help_text="Hidden scores and names come out."
    )
    quota_total = forms.IntegerField(
        label="Submissions in total",
        required=False,
        min_value=1,
        max_value=1_000_000,
        help_text="For each team and test set.",
    )
    quota_daily = forms.IntegerField(
        label="Submissions a day", required=False, min_value=1, max_value=1_000_000
    )
    tracks = fields.Text(required=False, help_text="One a line, such as constrained and open.")
    anonymity = forms.ChoiceField(
        label="Until the results date", choices=Task.Anonymity.choices, widget=forms.RadioSelect
    )
    board = forms.ChoiceField(
        label="Live board, until the results date",
        choices=Task.Board.choices,
        widget=forms.RadioSelect,
    )
    public_percent = forms.IntegerField(
        label="Public part, in percent",
        min_value=1,
        max_value=99,
        help_text="Of the documents, taken by an even stride. Nobody is told which they are.",
    )
    final_on_whole = forms.BooleanField(
        label="Final ranking on the whole test set",
        required=False,
        help_text="Otherwise on the hidden part alone, which nobody could tune to.",
    )
    releases_data = forms.BooleanField(
        label="Release references and outputs",
        required=False,
        help_text="Everyone can then download them and compare systems segment by segment. "
        "This waits for the results date, or else for the last deadline. With no dates and "
        "no hidden scores, it takes effect at once.",
    )

    def __init__(self, data: Any, task: Task) -> None:
        initial = {name: getattr(task, name) for name in tasks.SETTINGS}
        initial |= {name: fields.wall_clock(initial[name], task.zone) for name in _DATES}
        super().__init__(data, initial=initial | {"tracks": "\n".join(task.tracks)})
        self.task = task
        if task.time_zone not in dict(fields.time_zones()):  # set through the API
            own = (task.time_zone, schedule.zone_label(task.time_zone))
            self.fields["time_zone"] = forms.ChoiceField(choices=[own, *fields.time_zones()])

    @property
    def sections(self) -> list[Section]:
        return [
            section(self, "The task", "title description visibility"),
            section(self, "Registration", "needs_approval terms"),
            section(self, "Dates", "time_zone opens_at deadline results_at"),
            section(self, "Entries", "quota_total quota_daily tracks anonymity"),
            section(self, "What stays hidden", "board public_percent final_on_whole releases_data"),
        ]

    def clean_tracks(self) -> list[str]:
        lines = self.cleaned_data["tracks"].split("\n")
        return [" ".join(line.split()) for line in lines if line.strip()]

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        zone = ZoneInfo(values.get("time_zone", "UTC"))
        for name in _DATES:
            if not (clock := values.get(name)):
                continue
            if clock == self.initial[name] and zone == self.task.zone:
                values[name] = getattr(self.task, name)  # to the second, as it was
                continue
            try:
                values[name] = fields.instant(clock, zone, end_of_minute=name == "deadline")
            except ValidationError as error:
                self.add_error(name, error)
        return values


class OrganizerForm(forms.Form):
    account = fields.Line(
        label="Username", max_length=254, help_text="Or a verified email address."
    )
