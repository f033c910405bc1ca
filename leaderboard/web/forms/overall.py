"""The form with the choices for a phase's overall table."""

from typing import Any

from django import forms
from django.forms.models import fields_for_model

from leaderboard.models import Phase
from leaderboard.web.forms.editing import EditingForm
from leaderboard.web.forms.fields import from_model


class OverallForm(EditingForm, forms.Form):
    """It saves nothing itself. Its values are for `organizing.overall_rules`."""

    counted = forms.MultipleChoiceField(
        label="Test sets that count",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Each weighs the same in the mean. With fewer than two, there is no overall "
        "ranking.",
    )
    # These slugs had a box, so a test set that was added since is not taken for unticked.
    offered = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, phase: Phase) -> None:
        test_sets = list(phase.test_sets.only("phase", "slug", "title", "counts_overall"))
        initial = {
            "counted": [one.slug for one in test_sets if one.counts_overall],
            "offered": " ".join(one.slug for one in test_sets),
            "missing_counts_as_worst": phase.missing_counts_as_worst,
        }
        super().__init__(data, initial=initial)
        self.fields["counted"].choices = [(one.slug, one.title) for one in test_sets]  # type: ignore[attr-defined]
        self.fields |= fields_for_model(
            Phase, ["missing_counts_as_worst"], formfield_callback=from_model
        )

    @property
    def counts(self) -> dict[str, bool]:
        """Return, by its slug, whether each test set of the form is to count."""
        offered = (self.cleaned_data["offered"] or self.initial["offered"]).split()
        return dict.fromkeys(offered, False) | dict.fromkeys(self.cleaned_data["counted"], True)
