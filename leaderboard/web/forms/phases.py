"""A phase's settings. The model declares the fields."""

from collections.abc import Iterable
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError
from django.forms.models import fields_for_model

from leaderboard.models import Phase
from leaderboard.rules import schedule
from leaderboard.web.forms.editing import EditingForm
from leaderboard.web.forms.fields import from_model, instant, wall_clock
from leaderboard.web.forms.rendering import Section, section

WHY_A_DAILY_QUOTA = (
    "For each team and test set. Every score tells a little about the references, so with no "
    "limit a team can work them out."
)
DATE_FIELDS = "opens_at deadline results_at stays_open reopen_after_release"
HIDING_FIELDS = "board public_percent final_on_whole releases_data"

_UNSEEN_IN_NEW_ZONE = (
    "While this page was open, someone set this date, and your new time zone would move it. "
    "Check it, and save again."
)
_LABELS = {"board": "Live board, until the results date"}
_HELP_TEXTS = {
    "deadline": "That whole minute still counts.",
    "quota_daily": WHY_A_DAILY_QUOTA,
    "board": "",
}


class FormWithPhase(EditingForm):
    """A form that can hold a phase's settings: its own form, or that of a task with one phase."""

    phase: Phase | None = None

    def add_phase(self, phase: Phase, names: Iterable[str]) -> None:
        """Add a field for each of the named settings that is of use, with the phase's value."""
        self.phase = phase
        names = [name for name in names if name != "primary_in_each_track" or phase.task.tracks]
        self.fields |= fields_for_model(
            Phase, names, formfield_callback=from_model, labels=_LABELS, help_texts=_HELP_TEXTS
        )
        values = {name: getattr(phase, name) for name in names}
        clocks = {name: wall_clock(values[name], phase.task.zone) for name in Phase.DATES}
        self.initial = {**self.initial, **values, **clocks}
        # A form that was sent keeps the box, as its own values may release the references.
        may_release = phase.releases_data or phase.data_was_released or self.is_bound
        if phase.pk and may_release and schedule.has_ended(phase):
            self.fields["reopen_after_release"] = forms.BooleanField(
                required=False,
                help_text="Tick this if the dates are meant to let teams submit again although the "
                "references are released. Every ranking will say so.",
            )

    @property
    def settings(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name != "reopen_after_release"
        }

    @property
    def changes(self) -> dict[str, Any]:
        """Return the settings that differ from those stored, so that no other is written."""
        return {name: value for name, value in self.settings.items() if value != self.stored(name)}

    def stored(self, name: str) -> object:
        return getattr(self.phase, name)

    def frame_of(self, name: str) -> str:
        if self.phase and name in Phase.DATES:
            return f"the time zone to {schedule.zone_label(self.phase.task.time_zone)}"
        return ""

    @property
    def reopens(self) -> bool:
        return bool(self.cleaned_data.get("reopen_after_release"))

    def clean(self) -> None:
        """Place each date, which was typed as on a clock, in the chosen time zone."""
        if self.phase is None:
            return
        values, task = self.cleaned_data, self.phase.task
        zone = ZoneInfo(values.get("time_zone", task.time_zone))
        for name in Phase.DATES:
            clock = values.get(name)
            if clock is None:
                continue
            if clock == self.initial[name] and zone == task.zone:
                values[name] = getattr(self.phase, name)  # It keeps its seconds.
                continue
            if zone != task.zone and name in self.changed_by_others:
                self.add_error(name, _UNSEEN_IN_NEW_ZONE)
                continue
            try:
                values[name] = instant(clock, zone, end_of_minute=name == "deadline")
            except ValidationError as error:
                self.add_error(name, error)


class PhaseForm(FormWithPhase, forms.Form):
    """It saves nothing itself. Its `settings` are the values for `organizing.phases`."""

    def __init__(self, data: Any, phase: Phase) -> None:
        super().__init__(data)
        self.add_phase(phase, ["title", "slug", "official", *Phase.RULES])
        self.zone_label = schedule.zone_label(phase.task.time_zone)
        self.fields["opens_at"].help_text += " With no opening, that is at once."

    @property
    def sections(self) -> list[Section]:
        return [
            section(self, "The phase", "title slug official"),
            section(self, f"Dates ({self.zone_label})", DATE_FIELDS),
            section(self, "Entries", "quota_total quota_daily primary_in_each_track"),
            section(self, "What stays hidden", HIDING_FIELDS),
        ]
