"""Editing a system with its answers, and editing one of its entries."""

from collections.abc import Sequence
from typing import Any

from django import forms

from leaderboard.models import Question, Submission, System
from leaderboard.models.names import fold_name
from leaderboard.models.questions import AnswerValue, answer_in_words
from leaderboard.models.validators import LONGEST_ANSWER
from leaderboard.participating import answers
from leaderboard.participating.editing.details import ANSWER_PREFIX
from leaderboard.participating.editing.one_entry import EntryEdit
from leaderboard.participating.editing.whole_system import SystemEdit
from leaderboard.rules.access import Role
from leaderboard.web.forms.editing import EditingForm
from leaderboard.web.forms.fields import Line, from_model
from leaderboard.web.forms.rendering import Section, section
from scoring.wording import listed

_NO_ANSWER = ("", "No answer")
_PUBLIC = "The answer is as public as the system's name."
_PRIVATE = "Only the team and the organizers see the answer."


class DetailsForm(EditingForm, forms.ModelForm):  # type: ignore[type-arg]
    """The name, description and track of a system or of an entry."""

    class Meta:
        model = System
        fields = System.DETAILS
        formfield_callback = from_model
        labels = {"name": "System name"}

    def __init__(
        self, data: Any, role: Role, row: System | Submission, why_no_new_track: str
    ) -> None:
        super().__init__(data, initial={name: getattr(row, name) for name in System.DETAILS})
        tracks = role.task.tracks
        if not tracks:
            del self.fields["track"]
            return
        choices = [(track, track) for track in tracks]
        if row.team.of_organizers:
            choices.insert(0, ("", "Every track"))
        if row.track not in dict(choices):
            choices.insert(0, (row.track, row.track or "No track"))
        # A track that was sent is refused in words, if the deadline has passed since the page came.
        is_fixed = bool(why_no_new_track) and "track" not in self.data
        self.fields["track"] = forms.ChoiceField(
            choices=choices, required=False, disabled=is_fixed, help_text=why_no_new_track
        )

    @property
    def details(self) -> dict[str, str]:
        typed = self.cleaned_data
        return {name: typed[name] for name in System.DETAILS if name in typed}


class SystemForm(DetailsForm):
    def __init__(
        self,
        data: Any,
        role: Role,
        system: System,
        why_no_new_track: str,
        *,
        some_differ: bool,
    ) -> None:
        super().__init__(data, role, system, why_no_new_track)
        self._others = system.team.systems.exclude(pk=system.pk)
        if self._others.exists():
            self.fields["name"].help_text = "To join two systems, give this one the other's name."
        if some_differ:
            self.fields["everywhere"] = forms.BooleanField(
                label="Also apply this to the entries that differ", required=False
            )
        given = answers.of(system)
        self._questions = {ANSWER_PREFIX + one.key: one for one in role.task.questions.all()}
        for name, question in self._questions.items():
            self.fields[name] = _answer_field(question)
            self.initial[name] = _as_typed(given.get(question.key))

    def offer_merge(self, other: System) -> None:
        """Add the box that confirms a merge. It holds the name, so it confirms no other."""
        is_ticked = self.data.get("merge") == other.folded_name
        self.fields["merge"] = forms.BooleanField(
            label=f"Merge this system into “{other}”",
            required=False,
            widget=forms.CheckboxInput({"value": other.folded_name}, lambda _: is_ticked),
            help_text="Its entries move there, and that system keeps its own description, track "
            "and answers. It takes only the answers that it lacks.",
        )

    def keep_merge(self) -> None:
        """Show a ticked box again, if the form comes back for a fault in another field."""
        if "merge" in self.fields or "merge" not in self.data:
            return
        if other := self._others.filter(folded_name=fold_name(self.data["merge"])).first():
            self.offer_merge(other)

    @property
    def sections(self) -> list[Section]:
        sections = [section(self, "", "name merge description track everywhere")]
        if self._questions:
            sections.append(section(self, "The organizers' questions", " ".join(self._questions)))
        return sections

    @property
    def edit(self) -> SystemEdit:
        # A question that the page did not have yet is not sent, and must keep its answer.
        changed = [
            name
            for name in self._questions
            if name in self.changed_data
            and not self.fields[name].widget.value_omitted_from_data(self.data, self.files, name)
        ]
        return SystemEdit(
            details=self.details,
            answers={self._questions[name].key: self.cleaned_data[name] for name in changed},
            everywhere=self.cleaned_data.get("everywhere", False),
            merge=self.data.get("merge") == fold_name(self.cleaned_data["name"]),
        )


def _answer_field(question: Question) -> forms.Field:
    """Return a field that may stay empty, so that a team can save what it knows so far."""
    notes = [
        "Required." if question.required else "",
        _PUBLIC if question.public else _PRIVATE,
    ]
    options = [(option, option) for option in question.options]
    field: forms.Field
    match question.kind:
        case Question.AnswerType.YES_NO:
            field = forms.ChoiceField(choices=[_NO_ANSWER, ("yes", "Yes"), ("no", "No")])
        case Question.AnswerType.ONE:
            field = forms.ChoiceField(choices=[_NO_ANSWER, *options])
        case Question.AnswerType.SEVERAL:
            field = forms.MultipleChoiceField(choices=options, widget=forms.CheckboxSelectMultiple)
        case Question.AnswerType.NUMBER:
            field = Line(max_length=LONGEST_ANSWER)
            notes.insert(0, "A number, such as 7 or 0.5.")
        case _:
            field = Line(max_length=LONGEST_ANSWER, widget=forms.TextInput({"dir": "auto"}))
    field.label, field.help_text = question.text, " ".join(filter(None, notes))
    field.required = field.widget.is_required = False
    field.widget.attrs["data-asked"] = question.required
    return field


def _as_typed(value: AnswerValue | None) -> str | list[str]:
    return value if isinstance(value, list) else answer_in_words(value)


class EntryForm(DetailsForm):
    def __init__(
        self, data: Any, role: Role, entry: Submission, why_no_new_track: str, others: Sequence[str]
    ) -> None:
        """`others` are the names of the team's other systems."""
        super().__init__(data, role, entry, why_no_new_track)
        if others:
            names = listed([f"“{name}”" for name in others], "or")
            self.fields["name"].help_text = f"Under the name {names}, it moves to that system."
        self.fields["separate"] = forms.BooleanField(
            label="Make it a separate system, under this name", required=False
        )

    @property
    def edit(self) -> EntryEdit:
        return EntryEdit(self.details, separate=self.cleaned_data["separate"])
