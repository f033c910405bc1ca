from django import forms

from leaderboard.web.forms import fields


class OutsideScoresForm(forms.Form):
    file = fields.TextFile(
        label="Table",
        help_text="TSV or CSV with the columns system, segment and score. A segment is its number "
        "in the source, from 1, or its id. Repeated ratings are averaged.",
    )
    label = fields.Line(
        label="Name of the metric",
        max_length=60,
        help_text="Such as COMET-22 or Human. A name that is in use replaces those scores.",
    )
    higher_is_better = forms.TypedChoiceField(
        label="Direction",
        choices=[("True", "Higher is better"), ("False", "Lower is better")],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )
    official = forms.BooleanField(label="Make it the official metric", required=False)
    skip_unknown = forms.BooleanField(
        label="Leave out systems that are not on the board", required=False
    )
