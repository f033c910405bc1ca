"""How to draw a test set from a corpus."""

from dataclasses import fields
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.models.validators import MAX_SEED
from leaderboard.web.forms.rendering import Section, section
from scoring.errors import InputError
from scoring.testsets import METHODS, UNITS, Filters, Plan, Survey


class PlanForm(forms.Form):
    """Once it is valid, `plan` holds what was chosen."""

    size = forms.IntegerField(min_value=1, help_text="How many to draw.")
    unit = forms.ChoiceField(label="Counted in", choices=list(UNITS.items()))
    by_domain = forms.BooleanField(label="In proportion by domain", required=False)
    method = forms.ChoiceField(choices=list(METHODS.items()))
    offset = forms.IntegerField(
        min_value=0, initial=0, help_text="Where a stride or a consecutive run starts."
    )
    seed = forms.IntegerField(
        min_value=0, max_value=MAX_SEED, initial=Plan.seed, help_text="For a random draw."
    )
    empty = forms.BooleanField(label="An empty side", required=False)
    duplicates = forms.BooleanField(label="A source that repeats an earlier one", required=False)
    copies = forms.BooleanField(label="A target equal to the source", required=False)
    min_words = forms.IntegerField(
        label="A side with fewer words than", min_value=1, required=False
    )
    max_words = forms.IntegerField(label="A side with more words than", min_value=1, required=False)
    max_ratio = forms.FloatField(label="A length ratio above", min_value=1, required=False)

    def __init__(self, data: Any, survey: Survey) -> None:
        super().__init__(data)
        if not survey.documents:
            del self.fields["unit"]
        if not survey.domains:
            del self.fields["by_domain"]

    @property
    def sections(self) -> list[Section]:
        filters = " ".join(field.name for field in fields(Filters))
        return [
            section(self, "", "size unit by_domain"),
            section(self, "Method", "method offset seed", folded=True),
            section(self, "Leave out segments with", filters, folded=True),
        ]

    def clean(self) -> None:
        if self.errors:
            return
        values = dict(self.cleaned_data)
        try:
            filters = Filters(**{field.name: values.pop(field.name) for field in fields(Filters)})
            self.plan = Plan(**values, filters=filters)
        except InputError as error:
            raise ValidationError(str(error)) from None
