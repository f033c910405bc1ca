"""Adding an entry that is only rated, and giving it a text."""

from typing import Any

from django import forms

from leaderboard.models import Submission, TestSet
from leaderboard.models.validators import max_length_of
from leaderboard.organizing import rated_entries
from leaderboard.participating import submitting
from leaderboard.rules import unclear_columns, uploads
from leaderboard.web.forms.fields import Line, Text, TextFile, text_area
from scoring.formats import Selection, SystemOutput

_NO_TEXT, _FILE = "none", "file"
_ON_COLUMNS = {"--output-column": "Name it below, and choose the file again."}
_OTHER_DOUBTS = "Upload it as a baseline, which offers more choices, and mark that as only rated."


class RatedTextForm(forms.Form):
    """Where the text of an entry that is only rated comes from."""

    text = forms.ChoiceField(
        widget=forms.RadioSelect, help_text="It stays as secret as the references."
    )
    file = TextFile(required=False, help_text="In any format that a submission may have.")
    column = Line(required=False, help_text="If the file is a table: a name or a number.")

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files)
        self._test_set = test_set
        numbers = range(1, test_set.version.reference_count + 1)
        self.fields["text"].choices = [  # type: ignore[attr-defined]
            *((str(number), f"A copy of reference {number}") for number in numbers),
            (_FILE, "The file below"),
            (_NO_TEXT, "None: there are only its ratings"),
        ]

    def clean(self) -> None:
        text, has_file = self.cleaned_data.get("text"), bool(self.files.get("file"))
        if text == _FILE and not has_file:
            self.add_error("file", "Choose a file.")
        elif text and text != _FILE and has_file:
            self.add_error("text", "A file came too. To use it, choose “The file below”.")

    def output(self) -> SystemOutput | None:
        """Return the text that a valid form asks for, or None for no text."""
        text = self.cleaned_data["text"]
        if text == _NO_TEXT:
            return None
        if text != _FILE:
            return rated_entries.reference_text(self._test_set, int(text))
        upload = uploads.to_keep(self.cleaned_data["file"])
        selection = Selection(output=self.cleaned_data["column"] or None)
        with unclear_columns.advising(_OTHER_DOUBTS, _ON_COLUMNS):
            return submitting.read(self._test_set, upload, selection)


class RatedEntryForm(RatedTextForm):
    name = Line(
        max_length=max_length_of(Submission, "name"),
        help_text="As the file of ratings has it, such as refA.",
    )
    description = Text(
        required=False,
        max_length=max_length_of(Submission, "description"),
        widget=text_area(rows=2),
    )
    field_order = ["name", "description"]
