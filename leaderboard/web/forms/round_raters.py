"""The forms by which organizers add a round's raters and change one."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict

from leaderboard.accounts import tokens
from leaderboard.models import Rater, Round, Team
from leaderboard.models.validators import max_length_of
from leaderboard.organizing.rounds.raters import MOST_RATERS
from leaderboard.rating import links
from leaderboard.web.forms import fields
from leaderboard.web.forms.editing import EditingForm


class LinkMakingForm(forms.Form):
    """A form with a secret of its own, so that it gets the same links if it is sent twice."""

    form_key = forms.CharField(
        widget=forms.HiddenInput, required=False, min_length=32, initial=tokens.new_form_key
    )


class AddRatersForm(LinkMakingForm):
    unnamed = forms.IntegerField(
        label="New raters",
        required=False,
        min_value=0,
        max_value=MOST_RATERS,
        widget=forms.NumberInput({"data-asked": True}),
        help_text=f"How many get a new link. A round can have {MOST_RATERS} raters.",
    )
    earlier = forms.ModelMultipleChoiceField(
        Rater.objects.none(),
        label="Raters of other rounds",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
        help_text="They keep the links that they have.",
    )

    def __init__(self, data: QueryDict | None, round_: Round) -> None:
        super().__init__(data)
        everyone = round_.test_set.task.raters.all()
        others = list(everyone.exclude(in_rounds__round=round_))
        # Those who have joined meanwhile are still valid, so that a form can come twice.
        earlier: Any = self.fields["earlier"]
        earlier.queryset = everyone
        earlier.widget.choices = [(one.pk, _with_state_of_link(one)) for one in others]
        if not others:
            earlier.widget = forms.MultipleHiddenInput()
            self.fields["unnamed"].initial = 1

    def clean_unnamed(self) -> int:
        return self.cleaned_data["unnamed"] or 0

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["unnamed"] or self.cleaned_data["earlier"]):
            raise ValidationError("This adds nobody. Say how many raters to add.")
        if not self.errors and (key := self.cleaned_data["form_key"]):
            # A page that is sent again with another wish must not get the links of the first.
            earlier_ids = [rater.pk for rater in self.cleaned_data["earlier"]]
            self.cleaned_data["form_key"] = f"{key} {self.cleaned_data['unnamed']} {earlier_ids}"


class ReplaceLinkForm(LinkMakingForm):
    replaces = forms.IntegerField(widget=forms.HiddenInput)


class RaterForm(EditingForm, forms.Form):
    name = fields.Line(
        max_length=max_length_of(Rater, "name"),
        widget=forms.TextInput({"dir": "auto"}),
        help_text="Only the organizers and the rater see it.",
    )
    team = forms.ModelChoiceField(
        Team.objects.none(),
        label="Kept from the team",
        required=False,
        empty_label="None",
        help_text=(
            "They get none of its outputs in any round, and their ratings of those stop counting. "
            "A harsh rater then lifts its scores against the others', though not its ranks. "
            "A closed round is counted anew, with a public note."
        ),
    )

    def __init__(self, data: QueryDict | None, rater: Rater, teams: QuerySet[Team]) -> None:
        super().__init__(data, initial={"name": rater.name, "team": rater.team_id})
        team: Any = self.fields["team"]
        team.queryset = teams.order_by("name")


def _with_state_of_link(rater: Rater) -> str:
    return rater.name if links.works(rater) else f"{rater} (link revoked)"
