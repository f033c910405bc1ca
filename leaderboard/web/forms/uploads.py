"""Files for a test set or a corpus."""

from __future__ import annotations

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from leaderboard.models import FileRole
from leaderboard.web.forms import fields

_FOR_SPEECH = " For speech, give links, file names or ids in the place of text, or only references."


class FilesForm(forms.Form):
    def __init__(self, data: Any, files: Any, *, corpus: bool) -> None:
        super().__init__(data, files)
        limit = "corpus_bytes" if corpus else "upload_bytes"
        later = "" if corpus else " They can also come later, after submissions have started."
        for_speech = "" if corpus else _FOR_SPEECH
        self.fields = {
            "source": fields.TextFile(
                limit=limit,
                required=corpus,
                help_text="Plain text with a line for each segment, or one file with both sides: "
                "WMT XML, TMX, a table (TSV, CSV, JSON, JSON Lines, Excel, Parquet), or an archive "
                f"with a file for each side. {fields.MAY_BE_PACKED}{for_speech}",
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
            "lang": fields.Line(
                label="Language of the references",
                required=False,
                max_length=50,
                help_text="Only for WMT XML that has references in several languages. "
                "Give the code of the one to read, such as de.",
            ),
        }
        if not self.is_bound:
            del self.fields["lang"]  # It is rarely needed, so it comes only with a refusal.

    def clean(self) -> None:
        values = self.cleaned_data
        if not self.errors and not values["source"] and not values["references"]:
            self.add_error("source", "Give a source, references, or both.")

    @property
    def options(self) -> dict[str, Any]:
        """Return what is said about how to read the files."""
        return {name: self.cleaned_data[name] for name in ("choose", "lang")}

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
        help_text="One file, or a zip or tar of several. It is deleted after the check.",
    )
