"""A test set's settings: its details and its phase, beside its metrics and its method."""

from copy import copy
from dataclasses import asdict
from typing import Any, cast

from django import forms

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.evaluation.resegmenting import setting
from leaderboard.models import Phase, Task, TestSet, Version
from leaderboard.rules import phase_names
from leaderboard.web.forms.editing import EditingForm
from leaderboard.web.forms.fields import from_model
from leaderboard.web.forms.phase_choice import PhaseField
from leaderboard.web.forms.rendering import Section, section
from leaderboard.web.forms.scoring import ScoringForm, metric_choices
from scoring.formats.common.model import SourceMeta
from scoring.languages import parse_language


class TestSetForm(ScoringForm, forms.ModelForm):  # type: ignore[type-arg]
    """Everything about a test set but its text. It saves nothing itself."""

    class Meta:
        model = TestSet
        fields = ["slug", *TestSet.DETAILS]
        formfield_callback = from_model

    def __init__(self, data: Any, task: Task, test_set: TestSet | None = None) -> None:
        # Checking writes into the instance, and the page must not show values that were refused.
        super().__init__(data, instance=copy(test_set))
        self.task = task
        if phase_names.has_several(task):
            self.fields["phase"] = PhaseField(task)

    @property
    def sections(self) -> list[Section]:
        own = section(self, "The test set", "title slug source_lang target_lang phase")
        return [own, *super().sections]

    @property
    def details(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in TestSet.DETAILS}

    @property
    def phase(self) -> Phase | None:
        """Return the chosen phase, or None if there was no choice."""
        return self.cleaned_data.get("phase")


class NewTestSetForm(TestSetForm):
    def __init__(self, data: Any, task: Task, blank_segments: int = 0) -> None:
        super().__init__(data, task)
        self.start_from_last(task)
        self.offer_to_drop(blank_segments)

    def propose_languages(self, stated: SourceMeta) -> None:
        """Fill in the languages that the files state, where they are known ones."""
        source, target = stated.get("source_lang", ""), stated.get("target_lang", "")
        for name, lang in (("source_lang", source), ("target_lang", target)):
            if lang != "any" and parse_language(lang).code:
                self.initial[name] = lang

    def test_set(self) -> TestSet:
        """Return the new test set, which is not saved yet."""
        return TestSet(
            task=self.task,
            phase=self.phase or phase_names.named_or_only(self.task),
            slug=self.cleaned_data["slug"],
            method_options=asdict(self.method),
            **self.details,
        )


class TestSetSettingsForm(EditingForm, TestSetForm):
    def __init__(self, data: Any, test_set: TestSet) -> None:
        super().__init__(data, test_set.task, test_set)
        self._stored = test_set
        self.fields["resegment"].help_text += f" {setting.what_a_change_does(test_set.version)}"
        if self.is_bound and "resegment" not in self.data:
            self.leave_to_the_page("resegment")
        self.leave_to_the_page("slug")
        for name in ("official", "metrics"):
            field = cast(forms.ChoiceField, self.fields[name])
            field.choices = metric_choices(test_set.version.measures)
        self._metrics_before = MetricChoice.of(test_set.version)
        self.start_from(self._metrics_before, test_set.method)
        self.initial = {**self.initial, "phase": test_set.phase.slug, "apply_to": "one"}
        if "phase" in self.fields:
            self.fields["phase"].required = False
            self.fields["phase"].help_text = "It can change until a team has entered the test set."
        self._others = self._offer_others(test_set)

    def _offer_others(self, test_set: TestSet) -> dict[str, list[TestSet]]:
        """Ask which test sets get the settings, and return the others that each answer means."""
        in_task = list(TestSet.all_in(test_set.task).exclude(pk=test_set.pk))
        in_phase = [one for one in in_task if one.phase_id == test_set.phase_id]
        if not in_task:
            return {}
        choices = [("one", "This test set alone")]
        if in_phase and in_phase != in_task:
            label = f"All {len(in_phase) + 1} test sets of the phase “{test_set.phase}”"
            choices.append(("phase", label))
        choices.append(("task", f"All {len(in_task) + 1} test sets of the task"))
        self.fields["apply_to"] = forms.ChoiceField(
            label="Apply the metrics, their options and the statistics to",
            choices=choices,
            required=False,
            widget=forms.RadioSelect,
            help_text="The others keep their languages and their outside scores.",
        )
        return {"phase": in_phase, "task": in_task}

    @property
    def sections(self) -> list[Section]:
        return [*super().sections, section(self, "", "apply_to")]

    @property
    def details(self) -> dict[str, str]:
        return {"slug": self.cleaned_data.get("slug", self._stored.slug), **super().details}

    @property
    def phase(self) -> Phase | None:
        """Return the phase to move to, or None if the test set stays where it is."""
        chosen = super().phase
        return chosen if chosen != self._stored.phase else None

    def choose_metrics(self, latest: Version) -> MetricChoice:
        """Return the version's metrics with the changes that were made here.

        A version may have come since the form was read, as with outside scores.
        """
        return MetricChoice.of(latest).with_changes(self._metrics_before, self.metric_choice)

    @property
    def method_changes(self) -> dict[str, Any]:
        """Return what was changed of the method, or all of it if others are to get it too."""
        before, after = asdict(self._stored.method), asdict(self.method)
        return {name: after[name] for name in after if self.others or after[name] != before[name]}

    @property
    def others(self) -> list[TestSet]:
        """Return the other test sets that are to get these settings."""
        return self._others.get(self.cleaned_data.get("apply_to", ""), [])


class GapForm(forms.Form):
    gap = forms.FloatField(label="Gap to detect", min_value=0.001, max_value=1e6)
