"""Files for a test set or a corpus, and the choice of their columns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from leaderboard.models import FileRole
from leaderboard.web.forms import fields
from scoring.errors import InputError, StorageError
from scoring.formats import Preview, Selection


class FilesForm(forms.Form):
    def __init__(self, data: Any, files: Any, *, corpus: bool) -> None:
        super().__init__(data, files)
        limit = "corpus_bytes" if corpus else "upload_bytes"
        later = "" if corpus else " They can also come later, after submissions have started."
        self.fields = {
            "source": fields.TextFile(
                limit=limit,
                help_text="Plain text with a line for each segment, or one file with both sides: "
                "WMT XML, TSV, CSV, TMX or JSON Lines. Any may be packed as gzip or zip.",
            ),
            "references": fields.TextFiles(
                limit=limit,
                required=False,
                help_text=f"One file or several, unless the source file holds them.{later}",
            ),
            "documents": fields.TextFile(
                limit=limit,
                label="Document ids",
                required=False,
                help_text="An id a line, or domain, tab, id. With them the statistics allow for "
                "segments of one document going well or badly together.",
            ),
            "choose": forms.BooleanField(
                label="The source is a table, although its name does not end in .tsv or .csv",
                required=False,
            ),
        }

    @property
    def uploads(self) -> list[tuple[str, UploadedFile[bytes]]]:
        """Return each file with its role, the source first."""
        values = self.cleaned_data
        by_role = [
            (FileRole.SOURCE, values["source"]),
            *((FileRole.REFERENCE, file) for file in values["references"]),
            (FileRole.DOCUMENTS, values["documents"]),
        ]
        return [(role, file) for role, file in by_role if file is not None]


class TrainingFileForm(forms.Form):
    file = fields.TextFile(
        limit="corpus_bytes",
        label="Training file",
        help_text="One file, or a zip of several. It is deleted after the check.",
    )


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


def _optional_column(label: str, preview: Preview) -> forms.Field:
    choices = [("", "None"), *preview.columns]
    return forms.TypedChoiceField(label=label, choices=choices, required=False, empty_value=None)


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
            self.layout.add_error(None, str(error))
        self.form = forms.Form(data)
        if self.preview:
            self._offer(self.preview)

    def _offer(self, preview: Preview) -> None:
        self.base = preview.suggested
        self.form.initial = asdict(preview.suggested)
        self.form.fields = {
            "source": forms.ChoiceField(choices=preview.columns),
            "references": forms.MultipleChoiceField(
                choices=preview.columns, required=False, widget=forms.CheckboxSelectMultiple
            ),
            "document": _optional_column("Document ids", preview),
            "domain": _optional_column("Domains", preview),
        }

    @property
    def selection(self) -> Selection | None:
        """Return what was chosen, or None until a valid choice has been sent."""
        if self.layout.errors or not self.form.is_valid():
            return None
        return Selection(**(asdict(self.base) | self.form.cleaned_data))
