"""Sending files of per-segment scores, and correcting what is said about their metric."""

from typing import Any

from django import forms

from leaderboard.models import Measure
from leaderboard.organizing.outside_scores import LONGEST_LABEL
from leaderboard.web.forms import fields
from leaderboard.web.forms.editing import EditingForm

DIRECTIONS = [("True", "Higher is better"), ("False", "Lower is better")]
BY_PEOPLE = "These are human ratings"


class ScoreFilesForm(forms.Form):
    button = "Upload and preview"

    scores = fields.TextFiles(
        label="Score files",
        help_text="One file, several, or an archive. Each may be a table of system, segment and "
        "score, or a file as WMT, Appraise, MQM raters, COMET or MetricX give it.",
    )


class DirectScoresForm(forms.Form):
    """What a script posts to have one metric's scores added at once. No page starts with it."""

    button = "Upload the scores"

    file = fields.TextFile(label="Score file")
    label = fields.Line(label="Name of the metric", max_length=LONGEST_LABEL)
    higher_is_better = fields.true_or_false(DIRECTIONS, label="Direction", widget=forms.RadioSelect)
    official = forms.BooleanField(label="Make it the official metric", required=False)
    skip_unknown = forms.BooleanField(
        label="Leave out systems that are not on the board", required=False
    )


class OutsideMetricForm(EditingForm, forms.Form):
    label = fields.Line(label="Name", max_length=LONGEST_LABEL)
    higher_is_better = fields.true_or_false(DIRECTIONS, label="Direction", widget=forms.RadioSelect)
    by_people = forms.BooleanField(
        label=BY_PEOPLE,
        required=False,
        help_text="The site then shows how often each other metric agrees with them.",
    )
    official = forms.BooleanField(label="Make it the official metric", required=False)
    everywhere = forms.BooleanField(
        label="Do the same in the other test sets that have this metric", required=False
    )

    def __init__(self, data: Any, measure: Measure, *, is_official: bool, is_shared: bool) -> None:
        initial = {
            name: getattr(measure, name) for name in ("label", "higher_is_better", "by_people")
        }
        super().__init__(data, initial=initial)
        if is_official:
            del self.fields["official"]
        if not is_shared:
            del self.fields["everywhere"]
