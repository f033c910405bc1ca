"""How to draw a test set from a corpus, and what to call the corpus."""

from dataclasses import fields
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from leaderboard.models import Corpus, TestSet
from leaderboard.models.validators import MAX_SEED, max_length_of
from leaderboard.web.forms.fields import Line
from leaderboard.web.forms.rendering import Section, section
from scoring.errors import InputError
from scoring.testsets import METHODS, UNITS, Filters, Plan, Survey


class CorpusNameForm(forms.Form):
    name = Line(
        max_length=max_length_of(Corpus, "name"),
        help_text="Test sets that were drawn already keep the earlier name in their record.",
    )


class _TestSetTicks(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: TestSet) -> str:
        """Add the address, as a dev set and a test set may have one title."""
        return f"{obj} ({obj.slug})"


class PlanForm(forms.Form):
    """Once it is valid, `plan` and `sharing` hold what was chosen."""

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

    def __init__(self, data: Any, survey: Survey, others: QuerySet[TestSet]) -> None:
        """`others` are the test sets whose sources the draw can be allowed to have."""
        super().__init__(data)
        if others:
            self.fields["sharing"] = _TestSetTicks(
                others,
                label="Allow the sources of",
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text="Tick every test set for another language that has the sources you want. "
                "Their references still stay out, and training data never holds their sources. "
                "Teams who get one of these test sets also get the sources that it shares.",
            )
        if not survey.documents:
            del self.fields["unit"]
        if not survey.domains:
            del self.fields["by_domain"]

    @property
    def sections(self) -> list[Section]:
        filters = " ".join(field.name for field in fields(Filters))
        sections = [
            section(self, "", "size unit by_domain"),
            section(self, "Method", "method offset seed", folded=True),
            section(self, "Leave out segments with", filters, folded=True),
            section(self, "The same sources in another language pair", "sharing", folded=True),
        ]
        return [one for one in sections if one.fields]

    def clean(self) -> None:
        if self.errors:
            return
        values = dict(self.cleaned_data)
        self.sharing: list[TestSet] = list(values.pop("sharing", ()))
        try:
            filters = Filters(**{field.name: values.pop(field.name) for field in fields(Filters)})
            self.plan = Plan(**values, filters=filters)
        except InputError as error:
            raise ValidationError(str(error)) from None
