"""The forms that close a round and that edit it. Both can make it the official metric."""

from typing import Any

from django import forms
from django.utils.html import format_html

from leaderboard.models import Round
from leaderboard.organizing.rounds import editing, results
from leaderboard.web.forms.editing import EditingForm
from leaderboard.web.forms.round_details import RoundDetailsForm
from scoring.wording import listed

_ABOUT_OFFICIAL = "A round ranks only the entries that it rated, and none that come later."


def _official_field(round_: Round, warning: str) -> forms.TypedChoiceField:
    """Return a choice whose value is the index of a criterion, or None to change nothing."""
    current = round_.test_set.version.measures[0]
    keys = round_.scores_keys
    # So a form that has made a criterion official is still valid if it comes again.
    kept = keys.index(current.scores_key) if current.scores_key in keys else ""
    offers = [
        (index, f"Make it “{measure.label}”")
        for index, measure in enumerate(results.new_measures(round_))
        if index != kept
    ]
    return forms.TypedChoiceField(
        label="Official metric",
        choices=[(kept, f"Keep {current.label}"), *offers],
        coerce=int,
        empty_value=None,
        required=False,
        initial=kept,
        widget=forms.RadioSelect,
        help_text=format_html("<strong>{}</strong> {}", warning, _ABOUT_OFFICIAL)
        if warning
        else _ABOUT_OFFICIAL,
    )


class CloseRoundForm(forms.Form):
    def __init__(self, data: Any, round_: Round, warning: str) -> None:
        super().__init__(data)
        self.fields["official"] = _official_field(round_, warning)


class RoundSettingsForm(EditingForm, RoundDetailsForm):
    """It saves nothing itself."""

    def __init__(self, data: Any, round_: Round, warning: str) -> None:
        super().__init__(data, initial=self.initial_of(round_))
        if round_.criteria_fields:
            self.fields["criteria"].help_text = (
                "One is on each line, with any description after a colon. You can reword them, "
                "but their number and order stay."
            )
        else:
            del self.fields["criteria"]
        if round_.is_open:
            return
        self.fields["name"].help_text = "A change renames its metrics too, in a new version."
        version = round_.test_set.version
        if lacking := editing.lacking_measures(round_, version):
            self.fields["puts_back"] = forms.BooleanField(
                label=f"Put {listed([one.label for one in lacking])} back among the metrics",
                required=False,
            )
        is_official = version.measures[0] in results.measures_of(round_, version)
        if len(round_.criteria) > 1 or not is_official:
            self.fields["official"] = _official_field(round_, warning)

    @property
    def values(self) -> dict[str, Any]:
        """Return what a valid form has for the round's own fields."""
        values = {name: self.cleaned_data[name] for name in ("name", "instructions")}
        if "criteria" in self.fields:
            values["criteria_fields"] = self.cleaned_data["criteria"]
        return values
