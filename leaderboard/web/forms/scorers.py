"""The forms of the pages on which organizers manage scorers."""

from django import forms

from leaderboard.models import LiveMetric, ScorerToken
from leaderboard.web.forms import fields
from leaderboard.web.forms.accounts import TokenForm
from leaderboard.web.forms.editing import EditingForm
from leaderboard.web.forms.outside import DIRECTIONS


class ScorerTokenForm(TokenForm):
    class Meta(TokenForm.Meta):
        model = ScorerToken  # type: ignore[assignment]
        help_texts = {"name": "Such as the machine that will use it."}


class LiveMetricForm(EditingForm, forms.Form):
    label = forms.CharField(
        label="Name",
        max_length=LiveMetric._meta.get_field("label").max_length,
        help_text="A scorer finds the metric by this name or by its first one.",
    )
    higher_is_better = fields.true_or_false(DIRECTIONS, label="Direction", widget=forms.RadioSelect)

    def clean_label(self) -> str:
        return " ".join(self.cleaned_data["label"].split())
