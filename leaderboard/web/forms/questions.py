"""Adding and changing a question."""

from typing import Any

from django import forms

from leaderboard.models import Question
from leaderboard.organizing.questions import AnswerHandling, AnswersAtStake
from leaderboard.web.forms.editing import EditingForm
from leaderboard.web.forms.fields import Line, Text, from_model, text_area
from leaderboard.web.forms.rendering import Section, section
from scoring.wording import counted

# Each replacement takes two fields, and Django reads 1,000 of a request at most.
_MOST_REPLACEMENTS = 200


class Options(Text):
    """A list with an item on each line."""

    widget = text_area(rows=4)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line for line in str(super().clean(value)).splitlines() if line.strip()]


class QuestionForm(EditingForm, forms.ModelForm):  # type: ignore[type-arg]
    """A question's settings, and after a refusal what is to become of its answers."""

    options = Options(
        required=False, help_text="One on each line, if the answer is one or several of a list."
    )

    class Meta:
        model = Question
        fields = [name for name in Question.SETTINGS if name != "options"]
        formfield_callback = from_model

    def __init__(self, data: Any, question: Question) -> None:
        initial = {name: getattr(question, name) for name in Question.SETTINGS}
        super().__init__(data, initial=initial)
        self._decisions: list[str] = []

    @property
    def sections(self) -> list[Section]:
        sections = [
            section(
                self, "The question" if self._decisions else "", "text kind options required public"
            ),
            section(self, "Short name", "key", folded=True),
        ]
        if self._decisions:
            title = "The answers that teams have given"
            sections.insert(0, section(self, title, " ".join(self._decisions)))
        return sections

    @property
    def settings(self) -> dict[str, Any]:
        settings = {name: self.cleaned_data[name] for name in Question.SETTINGS}
        # The old options of a question that stops being a list need not be deleted by hand.
        is_list = Question(kind=settings["kind"]).has_options
        if not is_list and settings["options"] == self.initial["options"]:
            settings["options"] = []
        return settings

    @property
    def handling(self) -> AnswerHandling:
        """Return what was decided in the fields that `ask_about` added to the last page."""
        return AnswerHandling(
            replace_answers={old: new for old, new in self._replacements().items() if new},
            discard_answers="discard" in self.data,
            publish_answers="publish" in self.data,
        )

    def _replacements(self) -> dict[str, str]:
        return {
            self.data[f"old-{number}"]: self.data.get(f"new-{number}", "").strip()
            for number in range(_MOST_REPLACEMENTS)
            if f"old-{number}" in self.data
        }

    def ask_about(self, stake: AnswersAtStake) -> None:
        """Add a field for each decision that the change needs, and keep those already made."""
        replacements, self.data = self._replacements(), dict(self.data.items())
        unfit = list(stake.unfit)[:_MOST_REPLACEMENTS]
        for number, old in enumerate(unfit):
            self.data[f"old-{number}"], self.data[f"new-{number}"] = old, replacements.get(old, "")
            self.fields[f"old-{number}"] = forms.CharField(widget=forms.HiddenInput)
            label = f"“{old}” ({counted(stake.unfit[old], 'system')}) becomes"
            self._decide(f"new-{number}", self._replacement_field(label))
        if unfit:
            label = "Delete the answers that are not replaced"
            self._decide("discard", forms.BooleanField(label=label, required=False))
        if stake.private_count:
            label = "Publish the answers that were given in private"
            self._decide("publish", forms.BooleanField(label=label, required=False))

    def _replacement_field(self, label: str) -> forms.Field:
        options = self.settings["options"]
        if not options:
            return Line(label=label, required=False)
        choices = [("", "No replacement"), *((option, option) for option in options)]
        return forms.ChoiceField(label=label, required=False, choices=choices)

    def _decide(self, name: str, field: forms.Field) -> None:
        self.fields[name] = field
        self._decisions.append(name)


class DeleteQuestionForm(forms.Form):
    prefix = "delete"

    def __init__(self, data: Any, question: Question) -> None:
        super().__init__(data)
        if count := question.answers.count():
            label = f"Also delete the answer of {counted(count, 'system')}"
            self.fields["discard_answers"] = forms.BooleanField(label=label)

    @property
    def is_confirmed(self) -> bool:
        return bool(self.cleaned_data.get("discard_answers"))
