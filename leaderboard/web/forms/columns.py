"""Choosing the columns of a table from its first rows."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from django import forms
from django.core.validators import ProhibitNullCharactersValidator

from leaderboard.models import TestSet, Upload
from leaderboard.rules import unclear_columns
from leaderboard.web.forms import fields
from scoring.errors import InputError, StorageError
from scoring.formats import Preview, Selection
from scoring.formats.tables.columns import EACH_ITEM

# A form sends this to say that there is no such column, as a blank leaves it to be worked out.
NO_COLUMN = "(none)"
# These point to the control that does what a command's option does.
CONTROLS = {
    "--quoted": "Under “TSV cells are quoted”, choose No for separate rows, or Yes for one.",
    "--id-column": "Under “Segment ids”, choose another column, or None to keep the rows' order.",
}
_IDS_OF_SEGMENTS = "With none, the rows must be in the source's order."
_IDS_OF_DOCUMENTS = "For an output in your own segments, choose the column of document ids."


def _yes_or_no(label: str) -> forms.Field:
    choices = [("", "Work it out"), ("True", "Yes"), ("False", "No")]
    return fields.true_or_false(choices, label=label, required=False)


class LayoutForm(forms.Form):
    """How to cut a table into cells."""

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
    """The choice that comes beside a file, from the fields that a check has shown."""

    output = forms.CharField(required=False, strip=False, empty_value=None)
    id = forms.CharField(required=False, strip=False, empty_value=None)

    @property
    def selection(self) -> Selection:
        if not self.is_valid():
            raise InputError("That is no choice of columns. Check the file again.")
        chosen = Selection(**self.cleaned_data)
        return replace(chosen, id="") if chosen.id == NO_COLUMN else chosen

    def was_for_another_file(self, upload: Upload) -> bool:
        checked = self.data.get("checked_file")
        return bool(checked) and checked != mark_of(upload) and self.selection != Selection()

    @property
    def to_send_again(self) -> dict[str, str]:
        """Return the choice as it came, for a page that has no file to offer columns from."""
        values = {name: self.data[name] for name in self.fields if self.data.get(name)}
        return values | {"checked_file": self.data.get("checked_file", "")} if values else {}


def mark_of(upload: Upload) -> str:
    """Return the value that ties a choice to the file that it was made in."""
    return hashlib.sha256(upload.content).hexdigest()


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


def _reference_choices(preview: Preview) -> list[tuple[str, str]]:
    """Return the columns, and for each list the choice of all its items, however many they are."""
    choices = preview.columns[:1]
    for (before, _), (key, title) in pairwise(preview.columns):
        if key == f"{before}.1":
            each = f"{title.removesuffix('.1')} (each item is a reference)"
            choices.append((before + EACH_ITEM, each))
        choices.append((key, title))
    return choices


class Chooser:
    """The two forms and the preview from which an organizer picks columns or languages.

    `chosen` is the choice so far. `fault` says why the files cannot be read with it.
    """

    def __init__(
        self,
        query: Any,
        data: Any,
        make_preview: Callable[[Selection], Preview | None],
        chosen: Selection,
    ) -> None:
        """`data` binds both forms. Without it, a `query` may ask for another layout."""
        layout = {name: getattr(chosen, name) for name in LayoutForm.base_fields}
        self.layout = LayoutForm(data if data and "table" in data else query or layout)
        if self.layout.is_valid() and self.layout.cleaned_data != layout:
            chosen = Selection(**self.layout.cleaned_data, lang=chosen.lang)
        self.chosen, self.fault = chosen, ""
        self.preview: Preview | None = None
        try:
            self.preview = make_preview(chosen)
        except (InputError, StorageError) as error:
            self.layout.add_error(None, unclear_columns.without_options(error))
        self.form = self._form(data)
        self.only_previews = bool(data) and data.get("action") == "preview"
        self.unfolds_layout = self.only_previews or not self.preview
        if self.only_previews:
            # Those of the choices stay that the new preview still offers.
            self.form.full_clean()
            self.chosen = self._with_sent_values(chosen)
            self.form = self._form(None)

    def _form(self, data: Any) -> forms.Form:
        form = forms.Form(data)
        form.fields = self._fields(self.preview) if self.preview else {}
        return form

    def _fields(self, preview: Preview) -> dict[str, forms.Field]:
        chosen, suggested = self.chosen, preview.suggested
        source = chosen.source or suggested.source
        document = suggested.document if chosen.document is None else chosen.document
        domain = suggested.domain if chosen.domain is None else chosen.domain
        blank = "No source text" if preview.may_lack_source else "Choose a column"
        needs_source = preview.format != "archive" and not preview.may_lack_source
        offered = {
            "source": forms.ChoiceField(
                choices=[("", blank), *preview.columns],
                initial=source,
                required=needs_source,  # An archive may hold only references.
            ),
            "references": forms.MultipleChoiceField(
                choices=_reference_choices(preview),
                initial=chosen.references or suggested.references,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            ),
            "id": _optional_column("Segment ids", preview, chosen.id),
            "document": _optional_column("Document ids", preview, document),
            "domain": _optional_column("Domains", preview, domain),
        }
        if preview.format == "archive":
            return {name: offered[name] for name in ("source", "references")}
        if suggested.source is None and needs_source:  # The table is a file of references.
            return {name: offered[name] for name in ("references", "id")}
        return offered

    @property
    def _base(self) -> Selection:
        """What holds where the form has no field, such as the layout that the preview found."""
        return self.preview.suggested if self.preview else self.chosen

    def _with_sent_values(self, base: Selection) -> Selection:
        sent = self.form.cleaned_data
        return replace(base, **{name: sent[name] for name in asdict(base) if name in sent})

    @property
    def selection(self) -> Selection | None:
        """Return what was chosen, or None until a valid choice has been sent."""
        if self.layout.errors or not self.form.is_valid():
            return None
        return self._with_sent_values(self._base)

    def settle(
        self, check: Callable[[Selection], object], select: Callable[[Selection], object]
    ) -> bool:
        """Pass a choice that was sent to `select`, and return whether it was taken.

        Before one is sent, `check` tells what is in the way of reading the files.
        """
        try:
            if selection := self.selection:
                select(selection)
                return True
            if self.preview and self.preview.format == "archive":
                self.fault = self.preview.doubt  # This spares unpacking it once more.
            elif not self.form.is_bound and not self.layout.errors:
                check(self.chosen)
        except (InputError, StorageError) as error:
            self.unfolds_layout |= unclear_columns.is_answered_by(error, "--quoted")
            if self.form.is_bound:
                self.form.add_error(None, unclear_columns.advised(error, CONTROLS))
            else:
                self.fault = unclear_columns.advised(error, CONTROLS)
        return False

    @property
    def rows(self) -> list[list[tuple[str, str]]]:
        """The first rows, with the title of its column beside each cell."""
        if not self.preview:
            return []
        titles = [title for _, title in self.preview.columns]
        return [list(zip(titles, row, strict=True)) for row in self.preview.rows]


class OutputChooser(Chooser):
    """The same for a system's output. Its test set may not be known yet."""

    def __init__(self, *arguments: Any, test_set: TestSet | None) -> None:
        self._takes_documents = bool(test_set and test_set.version.resegment)
        super().__init__(*arguments)

    def _fields(self, preview: Preview) -> dict[str, forms.Field]:
        about_ids = _IDS_OF_DOCUMENTS if self._takes_documents else _IDS_OF_SEGMENTS
        return {
            "output": forms.ChoiceField(
                label="Your system's output",
                choices=[("", "Choose a column"), *preview.columns],
                initial=self.chosen.output or preview.suggested.output,
                validators=[ProhibitNullCharactersValidator()],
            ),
            "id": _optional_column("Segment ids", preview, self.chosen.id, about_ids),
        }

    @property
    def _base(self) -> Selection:
        """The layout stays open, as the number of segments may decide it."""
        return self.chosen

    def offer_for_other_files(self) -> None:
        if self.preview:
            self.form.fields["for_others"] = forms.BooleanField(
                label="Use this choice for the other files that have these columns and no choice",
                initial=not self.only_previews or "for_others" in self.layout.data,
                required=False,
            )

    @property
    def is_for_other_files(self) -> bool:
        return bool(self.form.cleaned_data.get("for_others"))
