"""Choosing the columns of a table from its first rows."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.core.validators import ProhibitNullCharactersValidator

from leaderboard.rules import unclear_columns
from leaderboard.web.forms import fields
from scoring.errors import InputError, StorageError
from scoring.formats import Preview, Selection

# A form sends this to say that there is no such column, as a blank leaves it to be worked out.
NO_COLUMN = "(none)"


def _yes_or_no(label: str) -> forms.Field:
    choices = [("", "Work it out"), ("True", "Yes"), ("False", "No")]
    return fields.true_or_false(choices, label=label, required=False)


class LayoutForm(forms.Form):
    """How to cut a table into cells. It is sent by GET, as it only changes the preview."""

    table = forms.TypedChoiceField(
        label="Read as",
        choices=[
            ("", "By its name and content"),
            ("tsv", "TSV"),
            ("csv", "CSV"),
            ("text", "Plain text"),
        ],
        empty_value=None,
        required=False,
    )
    header = _yes_or_no("The first row names the columns")
    quoted = _yes_or_no("TSV cells are quoted")


class SentColumnsForm(LayoutForm):
    """The choice that comes beside a file, from the fields that a check of it has shown."""

    output = forms.CharField(required=False, strip=False, empty_value=None)
    id = forms.CharField(required=False, strip=False, empty_value=None)

    @property
    def selection(self) -> Selection:
        if not self.is_valid():
            raise InputError("That is no choice of columns. Check the file again.")
        chosen = Selection(**self.cleaned_data)
        return replace(chosen, id="") if chosen.id == NO_COLUMN else chosen


def _optional_column(
    label: str, preview: Preview, initial: str | None, help_text: str = ""
) -> forms.Field:
    """Return a choice whose value is as in a `Selection`: a key, "" for none, or None to infer."""
    return forms.TypedChoiceField(
        label=label,
        choices=[("", "Work it out"), (NO_COLUMN, "None"), *preview.columns],
        coerce=lambda key: "" if key == NO_COLUMN else key,
        empty_value=None,
        initial=NO_COLUMN if initial == "" else initial,
        required=False,
        help_text=help_text,
        validators=[ProhibitNullCharactersValidator()],
    )


class Chooser:
    """The two forms and the preview from which an organizer picks columns or languages."""

    def __init__(
        self,
        query: Any,
        data: Any,
        make_preview: Callable[[Selection], Preview | None],
        chosen: Selection | None,
    ) -> None:
        """`query` binds the form for the layout, and `data` the form for the columns.

        Both start from what was `chosen` before, until the query asks for another layout.
        """
        if chosen and not query:
            layout = {name: getattr(chosen, name) for name in LayoutForm.base_fields}
            self.layout = LayoutForm(layout)
            self.base = chosen
        else:
            self.layout = LayoutForm(query)
            is_valid = self.layout.is_valid()
            self.base = Selection(**self.layout.cleaned_data) if is_valid else Selection()
        self.preview: Preview | None = None
        try:
            self.preview = make_preview(self.base)
        except (InputError, StorageError) as error:
            self.layout.add_error(None, unclear_columns.without_options(error))
        self.form = forms.Form(data)
        if self.preview:
            self._offer(self.preview)

    def _offer(self, preview: Preview) -> None:
        """Give the form its fields, and settle the layout that the preview was made with."""
        chosen, suggested = self.base, preview.suggested
        self.base = suggested
        self.form.initial = {"source": suggested.source, "references": suggested.references}
        offered = {
            "source": forms.ChoiceField(choices=preview.columns),
            "references": forms.MultipleChoiceField(
                choices=preview.columns,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            ),
            "id": _optional_column("Segment ids", preview, chosen.id),
            "document": _optional_column(
                "Document ids", preview, suggested.document or chosen.document
            ),
            "domain": _optional_column("Domains", preview, suggested.domain or chosen.domain),
        }
        if preview.format == "archive":
            offered = {name: offered[name] for name in ("source", "references")}
        elif suggested.source is None:  # The table is a file of references.
            offered = {name: offered[name] for name in ("references", "id")}
        self.form.fields = offered

    @property
    def selection(self) -> Selection | None:
        """Return what was chosen, or None until a valid choice has been sent."""
        if self.layout.errors or not self.form.is_valid():
            return None
        base = asdict(self.base)
        return Selection(**{name: self.form.cleaned_data.get(name, base[name]) for name in base})


class OutputChooser(Chooser):
    """The same for a system's output. Where there is a doubt, no column is suggested."""

    def __init__(
        self,
        query: Any,
        data: Any,
        make_preview: Callable[[Selection], Preview | None],
        chosen: Selection,
        *,
        is_in_doubt: bool,
    ) -> None:
        self._is_in_doubt = is_in_doubt
        super().__init__(query, data, make_preview, chosen)

    def _offer(self, preview: Preview) -> None:
        suggested = None if self._is_in_doubt else preview.suggested.output
        self.form.fields = {
            "output": forms.ChoiceField(
                label="Your system's output",
                choices=[("", "Choose a column"), *preview.columns],
                initial=self.base.output or suggested,
                validators=[ProhibitNullCharactersValidator()],
            ),
            "id": _optional_column(
                "Segment ids",
                preview,
                self.base.id,
                "With none, the rows must be in the source's order.",
            ),
        }

    def offer_for_other_files(self) -> None:
        if self.preview:
            self.form.fields["for_others"] = forms.BooleanField(
                label="Use this choice for the other files that have these columns",
                initial=True,
                required=False,
            )

    @property
    def is_for_other_files(self) -> bool:
        return bool(self.form.cleaned_data.get("for_others"))
