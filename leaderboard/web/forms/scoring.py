"""The metrics of one test set or of several, and how their systems are compared."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import Any, TypeVar, cast

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.evaluation.metric_choice import (
    AUTORANK,
    DEFAULT_METRICS,
    FEWEST_PARTS,
    MetricChoice,
)
from leaderboard.models import Measure, Task
from leaderboard.models.validators import MAX_SEED
from leaderboard.organizing import testset_settings
from leaderboard.rules.offered_metrics import is_offered
from leaderboard.web.forms import editing
from leaderboard.web.forms.metric_options import MetricOptionFields
from leaderboard.web.forms.rendering import Section, section
from scoring import inference, metrics
from scoring.errors import InputError
from scoring.inference.autorank_metric import LABEL
from scoring.wording import counted, listed

Settings = TypeVar("Settings", metrics.MetricOptions, inference.Method)


def metric_choices(in_use: Sequence[Measure] = ()) -> list[tuple[str, str]]:
    """Return the metrics to choose from. A plug-in shows its name, so that it is not loaded."""
    # A measure in use hides a metric that only differs from it in letter case.
    spellings = {measure.name.lower(): measure.name for measure in in_use}
    labels = {
        name: metrics.get_metric(name).label if metrics.is_built_in(name) else name
        for name in metrics.metric_names()
        if is_offered(name) and spellings.get(name.lower(), name) == name
    }
    labels |= {measure.name: measure.label for measure in in_use if not measure.parts}
    return list(labels.items())


class MethodFields(forms.Form):
    """The fields of `Method`."""

    average = forms.ChoiceField(
        label="Average the scores",
        choices=list(inference.AVERAGES.items()),
        required=False,
        help_text="By domain, each domain has the same weight. The test set must have domains.",
    )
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


class ScoringForm(MetricOptionFields, MethodFields):
    """The metrics and the method. Once it is valid, `metric_choice` and `method` hold them."""

    official = forms.ChoiceField(label="Official metric", choices=metric_choices)
    metrics = forms.MultipleChoiceField(
        label="Metrics",
        choices=metric_choices,
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
    )

    def start_from(self, metric_choice: MetricChoice, method: inference.Method) -> None:
        self.metric_choice, self.method = metric_choice, method
        ticked = [name for name in metric_choice.names if not metric_choice.is_autorank(name)]
        chosen = {"official": metric_choice.names[0], "metrics": ticked}
        self.initial = {**self.initial, **asdict(metric_choice.options), **asdict(method), **chosen}
        self._offer_autorank()

    def _offer_autorank(self) -> None:
        """Ask which metrics AutoRank combines, where enough of them are known already."""
        choice = self.metric_choice
        offered = [(one.name, one.label) for one in choice.known.values() if not one.parts]
        if len(offered) < FEWEST_PARTS or not choice.is_autorank(AUTORANK):
            return
        official = cast(forms.ChoiceField, self.fields["official"])
        official.choices = [*metric_choices(list(choice.known.values())), (AUTORANK, LABEL)]
        # A program that posts the form may not know of this field, and then changes nothing by it.
        is_unknown = self.is_bound and not {"autorank", editing.FIELD} & self.data.keys()
        if is_unknown and isinstance(self, editing.EditingForm):
            return
        self.fields["autorank"] = forms.MultipleChoiceField(
            label="Metrics to combine",
            choices=offered,
            required=False,
            widget=forms.CheckboxSelectMultiple({"class": "columns"}),
            help_text="Tick two or more for one ranking by all of them, as at WMT25, or none to "
            "have no AutoRank. A metric that you add above is offered here once it is saved.",
        )
        self.initial = {**self.initial, "autorank": list(choice.autorank_parts)}

    def start_from_last(self, task: Task) -> None:
        """Start from the settings of the task's last test set, or else from the defaults."""
        last = task.test_sets.last()
        if last is None:
            self.start_from(MetricChoice(list(DEFAULT_METRICS)), inference.Method())
            return
        self.start_from(testset_settings.to_start_from(last), last.method)
        self.fields["metrics"].help_text = f"These and the settings below start as in “{last}”."

    def offer_to_drop(self, blank_segments: int) -> None:
        """Ask whether to drop the segments whose references are all blank, if there are any."""
        if blank_segments:
            self.fields["drop_blank"] = forms.BooleanField(
                label=f"Drop the {counted(blank_segments, 'segment')} with only blank references",
                required=False,
                help_text="The source keeps them, so outputs keep their length.",
            )

    @property
    def drops_blank(self) -> bool:
        return bool(self.cleaned_data.get("drop_blank"))

    @property
    def sections(self) -> list[Section]:
        autorank = section(self, LABEL, "autorank", folded=not self.initial.get("autorank"))
        return [
            section(self, "Scoring", "drop_blank official metrics"),
            *([autorank] if autorank.fields else []),
            self.options_section(
                [self["official"].value() or "", *(self["metrics"].value() or [])]
            ),
            section(self, "Statistics", " ".join(MethodFields.base_fields), folded=True),
        ]

    def clean(self) -> None:
        if self.errors:
            return
        values = self.cleaned_data | {"lang": self.cleaned_data.get("target_lang", "")}
        values["average"] = values["average"] or self.method.average  # Older pages send none.
        values |= self.options_left_out(self.metric_choice.options)
        try:
            options = _build(metrics.MetricOptions, values)
            self.method = _build(inference.Method, values)
        except InputError as error:
            raise ValidationError(str(error)) from None
        parts = self._chosen_parts()
        names = self._chosen_names(has_autorank=bool(parts))
        if fault := self._fault_in_autorank(names, parts):
            raise ValidationError({"autorank": fault} if "autorank" in self.fields else fault)
        self.metric_choice = replace(self.metric_choice, names=names, options=options, parts=parts)

    def _chosen_parts(self) -> tuple[str, ...]:
        """Return the metrics for AutoRank. Those that stay keep their order."""
        before = self.metric_choice.autorank_parts
        ticked = self.cleaned_data.get("autorank", before)
        return tuple(dict.fromkeys([*(name for name in before if name in ticked), *ticked]))

    def _fault_in_autorank(self, names: Sequence[str], parts: Sequence[str]) -> str:
        choice = self.metric_choice
        if choice.is_autorank(names[0]) and not parts:
            return f"Tick the metrics that {LABEL} combines, or choose another official metric."
        if 0 < len(parts) < FEWEST_PARTS:
            return f"Tick two or more metrics for {LABEL}, or none."
        if gone := [choice.known[name].label for name in parts if name not in names]:
            return f"To remove {listed(gone)} from the test set, untick that under {LABEL} too."
        return ""

    def _chosen_names(self, has_autorank: bool) -> list[str]:
        """Return the official metric, then those that stay in the order they had, then new ones."""
        ticked = [*self.cleaned_data["metrics"], *([AUTORANK] if has_autorank else [])]
        staying = [name for name in self.metric_choice.names if name in ticked]
        return list(dict.fromkeys([self.cleaned_data["official"], *staying, *ticked]))


def _build(settings: type[Settings], values: dict[str, Any]) -> Settings:
    return settings(**{field.name: values[field.name] for field in fields(settings)})
