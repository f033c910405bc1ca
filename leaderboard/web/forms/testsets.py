from collections.abc import Sequence
from dataclasses import asdict
from dataclasses import fields as dataclass_fields
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.evaluation.versions import Scoring, is_offered
from leaderboard.models import Measure, Task, TestSet
from leaderboard.web.forms import fields
from leaderboard.web.forms.rendering import Section, section
from scoring import inference, metrics
from scoring.errors import InputError


def _same(names: Any) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def _metric_choices(in_use: Sequence[Measure] = ()) -> list[tuple[str, str]]:
    """Plug-ins go by their names, as a label would mean loading them."""
    labels = {
        name: metrics.get_metric(name).label if name in metrics.BUILT_IN else name
        for name in filter(is_offered, metrics.metric_names())
    }
    return list((labels | {measure.name: measure.label for measure in in_use}).items())


class TestSetForm(forms.Form):
    """Everything about a test set but its text."""

    title = fields.Line(max_length=200, help_text="Such as English to German.")
    slug = forms.SlugField(
        label="Address", max_length=60, help_text="Such as en-de. It cannot change later."
    )
    source_lang = fields.Language(label="Source language", required=False, help_text="Such as en.")
    target_lang = fields.Language(
        label="Target language", help_text="Such as de. It picks BLEU's tokenizer."
    )
    official = forms.ChoiceField(label="Official metric", choices=_metric_choices, initial="bleu")
    metrics = forms.MultipleChoiceField(
        label="Metrics",
        choices=_metric_choices,
        initial=["bleu", "chrf"],
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
    )

    def __init__(self, data: Any, test_set: TestSet | None = None) -> None:
        super().__init__(data)
        self.fields |= _option_fields()
        self.initial = asdict(metrics.MetricOptions()) | asdict(inference.Method())
        self.scoring = Scoring([])
        if test_set:
            del self.fields["slug"]
            self.scoring = scoring = Scoring.of(test_set.version)
            for name in ("official", "metrics"):
                field = cast(forms.ChoiceField, self.fields[name])
                field.choices = _metric_choices(test_set.version.measures)
            self.initial |= scoring.options | asdict(test_set.method)
            self.initial |= {"official": scoring.names[0], "metrics": scoring.names}
            self.initial |= {name: getattr(test_set, name) for name in self.DETAILS}

    DETAILS = ("title", "source_lang", "target_lang")

    @property
    def sections(self) -> list[Section]:
        options = "tokenize lowercase smooth smooth_value rouge_tokenize stem normalize"
        return [
            section(self, "The test set", "title slug source_lang target_lang"),
            section(self, "Scoring", "official metrics"),
            section(self, "Metric options", options, folded=True),
            section(self, "Statistics", "test unit correction alpha resamples seed", folded=True),
        ]

    def clean(self) -> None:
        if self.errors:
            return
        values = self.cleaned_data | {"lang": self.cleaned_data["target_lang"]}
        chosen = values["metrics"]
        names = [
            values["official"],
            *(name for name in self.scoring.names if name in chosen),
            *chosen,
        ]
        try:
            options = metrics.MetricOptions(**_pick(values, metrics.MetricOptions))
            self.method = inference.Method(**_pick(values, inference.Method))
        except InputError as error:
            raise ValidationError(str(error)) from None
        self.scoring = Scoring(list(dict.fromkeys(names)), asdict(options), self.scoring.outside)

    @property
    def details(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in self.DETAILS}

    def test_set(self, task: Task) -> TestSet:
        slug = self.cleaned_data["slug"]
        return TestSet(task=task, slug=slug, method_options=asdict(self.method), **self.details)


def _pick(values: dict[str, Any], settings: type) -> dict[str, Any]:
    return {field.name: values[field.name] for field in dataclass_fields(settings)}


def _option_fields() -> dict[str, forms.Field]:
    return {
        "tokenize": forms.TypedChoiceField(
            label="BLEU's tokenizer",
            choices=[("", "By the target language"), *_same(metrics.TOKENIZERS)],
            required=False,
            empty_value=None,
        ),
        "lowercase": forms.BooleanField(label="BLEU ignores letter case", required=False),
        "smooth": forms.ChoiceField(label="BLEU's smoothing", choices=_same(metrics.SMOOTHING)),
        "smooth_value": forms.FloatField(
            label="Smoothing value", required=False, help_text="For floor and add-k."
        ),
        "rouge_tokenize": forms.ChoiceField(
            label="ROUGE reads",
            choices=[("unicode", "Every script"), ("ascii", "ASCII only, as rouge-score does")],
        ),
        "stem": forms.BooleanField(label="ROUGE stems English words", required=False),
        "normalize": forms.TypedChoiceField(
            label="Unicode form",
            choices=[("", "Leave the text as it is"), ("nfc", "Normalize to NFC")],
            required=False,
            empty_value=None,
        ),
        "test": forms.ChoiceField(choices=list(inference.TESTS.items())),
        "unit": forms.ChoiceField(label="Resample", choices=list(inference.UNITS.items())),
        "correction": forms.ChoiceField(choices=list(inference.CORRECTIONS.items())),
        "alpha": forms.FloatField(help_text="A difference is significant when p is at most this."),
        "resamples": forms.IntegerField(min_value=1, max_value=inference.MAX_RESAMPLES),
        "seed": forms.IntegerField(
            min_value=0,
            max_value=2**53,
            help_text="Once the task has opened, changes in this section are shown to everyone.",
        ),
    }


class GapForm(forms.Form):
    gap = forms.FloatField(label="Gap to detect", min_value=0.001, max_value=1e6)
