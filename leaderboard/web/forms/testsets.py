"""A test set's settings: its details, its metrics, and how its systems are compared."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import asdict, fields, replace
from typing import Any, TypeVar, cast

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.evaluation.metric_choice import DEFAULT_METRICS, MetricChoice
from leaderboard.models import Measure, Task, TestSet
from leaderboard.models.validators import MAX_SEED
from leaderboard.rules.offered_metrics import is_offered
from leaderboard.web.forms.fields import from_model
from leaderboard.web.forms.rendering import Section, section
from scoring import inference, metrics
from scoring.errors import InputError

Settings = TypeVar("Settings", metrics.MetricOptions, inference.Method)


def _as_choices(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def _metric_choices(in_use: Sequence[Measure] = ()) -> list[tuple[str, str]]:
    """Return the metrics to choose from. A plug-in shows its name, so that it is not loaded."""
    labels = {
        name: metrics.get_metric(name).label if name in metrics.BUILT_IN else name
        for name in metrics.metric_names()
        if is_offered(name)
    }
    labels |= {measure.name: measure.label for measure in in_use}
    return list(labels.items())


class MetricOptionFields(forms.Form):
    """The fields of `MetricOptions`, but for the language, which is the test set's own."""

    tokenize = forms.TypedChoiceField(
        label="BLEU's tokenizer",
        choices=[("", "By the target language"), *_as_choices(metrics.TOKENIZERS)],
        required=False,
        empty_value=None,
    )
    lowercase = forms.BooleanField(label="BLEU ignores letter case", required=False)
    smooth = forms.ChoiceField(label="BLEU's smoothing", choices=_as_choices(metrics.SMOOTHING))
    smooth_value = forms.FloatField(
        label="Smoothing value", required=False, help_text="For floor and add-k."
    )
    rouge_tokenize = forms.ChoiceField(
        label="ROUGE reads",
        choices=[("unicode", "Every script"), ("ascii", "ASCII only, as rouge-score does")],
    )
    stem = forms.BooleanField(label="ROUGE stems English words", required=False)
    normalize = forms.TypedChoiceField(
        label="Unicode form",
        choices=[("", "Leave the text as it is"), ("nfc", "Normalize to NFC")],
        required=False,
        empty_value=None,
    )


class MethodFields(forms.Form):
    """The fields of `Method`."""

    test = forms.ChoiceField(choices=list(inference.TESTS.items()))
    unit = forms.ChoiceField(label="Resample", choices=list(inference.UNITS.items()))
    correction = forms.ChoiceField(choices=list(inference.CORRECTIONS.items()))
    alpha = forms.FloatField(help_text="A difference is significant when p is at most this.")
    resamples = forms.IntegerField(min_value=1, max_value=inference.MAX_RESAMPLES)
    seed = forms.IntegerField(
        min_value=0,
        max_value=MAX_SEED,
        help_text="Once the task has opened, changes in this section are shown to everyone.",
    )


class TestSetForm(forms.ModelForm, MetricOptionFields, MethodFields):  # type: ignore[type-arg]
    """Everything about a test set but its text. It saves nothing itself.

    Once it is valid, `details`, `metric_choice` and `method` hold what was chosen.
    """

    official = forms.ChoiceField(label="Official metric", choices=_metric_choices)
    metrics = forms.MultipleChoiceField(
        label="Metrics",
        choices=_metric_choices,
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
    )

    class Meta:
        model = TestSet
        fields = ["slug", *TestSet.DETAILS]
        formfield_callback = from_model

    def __init__(self, data: Any, test_set: TestSet | None = None) -> None:
        # Checking writes into the instance, and the page must not show values that were refused.
        super().__init__(data, instance=copy(test_set))
        if test_set:
            del self.fields["slug"]
            for name in ("official", "metrics"):
                field = cast(forms.ChoiceField, self.fields[name])
                field.choices = _metric_choices(test_set.version.measures)
            self.metric_choice = MetricChoice.of(test_set.version)
            self.method = test_set.method
            names = self.metric_choice.names
        else:
            self.metric_choice = MetricChoice([])
            self.method = inference.Method()
            names = list(DEFAULT_METRICS)
        self.initial.update(asdict(self.metric_choice.options) | asdict(self.method))
        self.initial.update(official=names[0], metrics=names)

    @property
    def sections(self) -> list[Section]:
        return [
            section(self, "The test set", "title slug source_lang target_lang"),
            section(self, "Scoring", "official metrics"),
            section(self, "Metric options", " ".join(MetricOptionFields.base_fields), folded=True),
            section(self, "Statistics", " ".join(MethodFields.base_fields), folded=True),
        ]

    def clean(self) -> None:
        if self.errors:
            return
        values = self.cleaned_data | {"lang": self.cleaned_data["target_lang"]}
        try:
            options = _build(metrics.MetricOptions, values)
            self.method = _build(inference.Method, values)
        except InputError as error:
            raise ValidationError(str(error)) from None
        self.metric_choice = replace(
            self.metric_choice, names=self._chosen_names(), options=options
        )

    @property
    def details(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in TestSet.DETAILS}

    def test_set(self, task: Task) -> TestSet:
        """Return the new test set, which is not saved yet."""
        slug = self.cleaned_data["slug"]
        return TestSet(task=task, slug=slug, method_options=asdict(self.method), **self.details)

    def _chosen_names(self) -> list[str]:
        """Return the official metric, then those that stay in the order they had, then new ones."""
        ticked = self.cleaned_data["metrics"]
        staying = [name for name in self.metric_choice.names if name in ticked]
        return list(dict.fromkeys([self.cleaned_data["official"], *staying, *ticked]))


def _build(settings: type[Settings], values: dict[str, Any]) -> Settings:
    return settings(**{field.name: values[field.name] for field in fields(settings)})


class GapForm(forms.Form):
    gap = forms.FloatField(label="Gap to detect", min_value=0.001, max_value=1e6)
