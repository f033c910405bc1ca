"""Forms that edit something stored, which someone else may change while the page is open."""

import hashlib
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict

FIELD = "opened_with"
_signer = signing.Signer(salt=__name__)
_LONGEST_SHOWN = 200
_WHAT_NOW = "Save again to put yours in its place."
_NO_LONGER_HERE = (
    "While this page was open, something that you changed on it has moved elsewhere or can no "
    "longer be changed. Look the page over, and save again to keep your other changes."
)

# This is what a field holds, as the sorted texts that a browser sends for it.
Held = list[str]


class EditingForm(forms.BaseForm):
    """A form that saves only what was edited, and shows a conflict with another's change.

    The page carries what each field held when it was opened. Before the form is checked, each field
    that was left alone takes what is stored now. A program that posts the fields without that
    record sets all of them.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.changed_by_others: set[str] = set()  # It is filled in before the fields are checked.
        self.fields[FIELD] = forms.CharField(
            widget=forms.HiddenInput, required=False, initial=self._record
        )

    def frame_of(self, name: str) -> str:
        """Return what else decides the meaning of the field's value, such as a time zone."""
        return ""

    def leave_to_the_page(self, *names: str) -> None:
        """Drop these fields if a program has posted the form, which may not know of them."""
        if self.is_bound and FIELD not in self.data:
            for name in names:
                del self.fields[name]

    def full_clean(self) -> None:
        conflicts = self._merge() if self.is_bound and FIELD in self.data else {}
        super().full_clean()
        if self.is_bound:
            self.cleaned_data.pop(FIELD, None)
        for name, conflict in conflicts.items():
            self.add_error(name, conflict)

    def _editable_fields(self) -> list[str]:
        return [name for name, field in self.fields.items() if name != FIELD and not field.disabled]

    def _record(self) -> str:
        """Return what is stored now, as the page carries it."""
        record = {
            name: [_held(_untouched(self[name])), self.frame_of(name)]
            for name in self._editable_fields()
        }
        return _signer.sign_object(record, compress=True)

    def _merge(self) -> dict[str | None, str]:
        """Bring the sent values up to date, and return a message for each field in conflict."""
        sent: QueryDict = self.data.copy()  # type: ignore[attr-defined]
        self.data = sent
        conflicts: dict[str | None, str] = {}
        try:
            opened_with = _signer.unsign_object(sent.get(FIELD, ""))
        except signing.BadSignature:  # The record stays, so a second try is refused as well.
            return {None: "This page is too old. Open it again."}
        for name in self._editable_fields():
            if name in opened_with:
                if conflict := self._merge_field(sent, name, *opened_with.pop(name)):
                    conflicts[name] = conflict
            elif name not in sent:  # The page did not have this field yet.
                sent.setlist(name, _untouched(self[name]))
        if any(_held(sent.getlist(name)) != then for name, (then, _) in opened_with.items()):
            conflicts[None] = _NO_LONGER_HERE
        sent[FIELD] = self._record()  # If the form comes back, its reader has seen all of this.
        return conflicts

    def _merge_field(self, sent: QueryDict, name: str, then: Held, frame_then: str) -> str:
        """Leave in `sent` what the field is to hold, and return a message if it is in conflict."""
        typed, stored = sent.getlist(name), _untouched(self[name])
        if _held(stored) != then:
            self.changed_by_others.add(name)
        if _held(typed) == then:
            sent.setlist(name, stored)
        elif isinstance(self.fields[name], forms.MultipleChoiceField):
            ticked_here = [value for value in typed if _short(value) not in then]
            kept = [value for value in stored if value in typed or _short(value) not in then]
            sent.setlist(name, list(dict.fromkeys([*kept, *ticked_here])))
        elif (frame := self.frame_of(name)) != frame_then:
            return f"While this page was open, someone changed {frame}. Check this, and save again."
        elif _held(stored) not in (then, _held(typed)):
            change = _change_in_words(self.fields[name], stored)
            return f"While this page was open, someone {change}. {_WHAT_NOW}"
        return ""


def _untouched(field: forms.BoundField) -> list[str]:
    """Return what a browser would send for the field if the page were opened now and left alone."""
    widget, value = field.field.widget, field.field.prepare_value(field.initial)
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    shown = widget.format_value(value)
    return shown if isinstance(shown, list) else [shown or ""]


def _held(texts: list[str]) -> Held:
    """Return the texts without what browsers change by themselves, such as the ends of lines."""
    tidied = ("\n".join(text.strip().splitlines()) for text in texts)
    return sorted(_short(text) for text in tidied if text)


def _short(text: str) -> str:
    """Return a digest in the place of a long text, so that the page need not carry it twice."""
    return hashlib.sha256(text.encode()).hexdigest() if len(text) > _LONGEST_SHOWN else text


def _change_in_words(field: forms.Field, stored: list[str]) -> str:
    text = stored[0] if stored else ""
    if isinstance(field, forms.ChoiceField):
        labels = {str(value): label for value, label in field.widget.choices}
        text = labels.get(text, text)
    elif isinstance(field.widget, forms.DateTimeInput):
        text = text.replace("T", " ")
    if not text:
        return "emptied this"
    if len(text) > _LONGEST_SHOWN:
        return "changed this text, which you can read by opening this page in another tab"
    return f"changed this to “{text}”"
