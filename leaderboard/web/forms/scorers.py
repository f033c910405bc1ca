"""The forms of the pages on which organizers manage scorers."""

from django import forms

from leaderboard.models import LiveMetric, ScorerToken
from leaderboard.web.forms.accounts import TokenForm
from leaderboard.web.forms.editing import EditingForm


class ScorerTokenForm(TokenForm):
    class Meta(TokenForm.Meta):
        model = ScorerToken  # type: ignore[assignment]
        help_texts = {"name": "Such as the machine that will use it."}


class LiveMetricForm(EditingForm, forms.Form):
    label = forms.CharField(
        max_length=LiveMetric._meta.get_field("label").max_length,
        help_text="A scorer finds the metric by this or by its first label.",
    )
    higher_is_better = forms.TypedChoiceField(
        label="Which scores are better?",
        choices=[(True, "Higher, as with COMET"), (False, "Lower, as with MetricX")],
        coerce=lambda choice: choice == "True",
    )

    def clean_label(self) -> str:
        return " ".join(self.cleaned_data["label"].split())
