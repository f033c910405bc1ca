"""Uploading per-segment scores that were made elsewhere."""

from typing import Any

from django import forms

from leaderboard.models import Measure
from leaderboard.organizing.outside_scores import LONGEST_LABEL
from leaderboard.web.forms import fields


class OutsideScoresForm(forms.Form):
    file = fields.TextFile(
        label="Table",
        help_text="TSV or CSV with the columns system, segment and score. A segment is its number "
        "in the source, from 1, or its id. Repeated ratings are averaged.",
    )
    label = fields.Line(
        label="Name of the metric",
        max_length=LONGEST_LABEL,
        help_text="Such as COMET-22 or Human. A name that is in use replaces those scores.",
    )
    higher_is_better = fields.true_or_false(
        label="Direction",
        choices=[("True", "Higher is better"), ("False", "Lower is better")],
        widget=forms.RadioSelect,
    )
    official = forms.BooleanField(label="Make it the official metric", required=False)
    skip_unknown = forms.BooleanField(
        label="Leave out systems that are not on the board", required=False
    )

    def __init__(self, data: Any, files: Any, replaced: Measure | None = None) -> None:
        """Start with the name and the direction of the scores that are to be `replaced`."""
        super().__init__(data, files)
        if replaced:
            self.initial = {"label": replaced.label, "higher_is_better": replaced.higher_is_better}
