"""The three kinds of correction, which share one page."""

from typing import Any

from django import forms

from leaderboard.models import TestSet, User, Version
from leaderboard.organizing import corrections
from leaderboard.rules import uploads
from leaderboard.web.forms import fields


class Correction(forms.Form):
    """One kind of correction. Several share a page, so each has a prefix."""

    heading: str
    button: str

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        if data is not None and data.get("action") == self.prefix:
            super().__init__(data, files)
        else:  # Another form of the page was sent, or none.
            super().__init__()
        self.test_set = test_set
        count = test_set.version.reference_count
        self.references = [(number, f"Reference {number}") for number in range(1, count + 1)]
        self.fields["reason"] = fields.Line(
            required=False,
            max_length=corrections.LONGEST_REASON,
            help_text="Everyone sees it, so quote no reference.",
        )

    def apply(self, user: User) -> Version:
        raise NotImplementedError


class UploadReference(Correction):
    prefix = "upload"
    heading = "Add or replace a reference"
    button = "Upload the reference"

    file = fields.TextFile(label="Reference file")
    replaces = forms.Field()  # This keeps the field's place until its choices are known.
    drop_blank = forms.BooleanField(
        label="Drop the segments whose references are then all blank", required=False
    )

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files, test_set)
        self.fields["replaces"] = forms.TypedChoiceField(
            choices=[("", "Nothing: add it"), *self.references],
            coerce=int,
            empty_value=None,
            required=False,
        )

    def apply(self, user: User) -> Version:
        values = self.cleaned_data
        file = uploads.in_memory(values["file"])
        return corrections.upload_reference(
            user,
            self.test_set,
            file,
            values["replaces"],
            values["reason"],
            drop_blank=values["drop_blank"],
        )


class EditReference(Correction):
    prefix = "edit"
    heading = "Correct one segment"
    button = "Correct the segment"

    reference = forms.Field()  # This keeps the field's place until its choices are known.
    segment = forms.IntegerField(min_value=1, help_text="Its line in the source, from 1.")
    wording = fields.Text(label="New text", widget=fields.text_area(rows=2))

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files, test_set)
        self.fields["reference"] = forms.TypedChoiceField(choices=self.references, coerce=int)

    def apply(self, user: User) -> Version:
        return corrections.edit_reference(user, self.test_set, **self.cleaned_data)


class DropSegments(Correction):
    prefix = "drop"
    heading = "Drop segments from scoring"
    button = "Change the segments"

    numbers = fields.Line(
        label="Segments",
        max_length=corrections.LONGEST_NUMBERS,
        help_text="Such as 3, 10-12. The source keeps them, so outputs keep their length.",
    )
    scored = forms.BooleanField(label="Take them back into scoring instead", required=False)

    def apply(self, user: User) -> Version:
        return corrections.set_scored(user, self.test_set, **self.cleaned_data)


def all_for(data: Any, files: Any, test_set: TestSet) -> list[Correction]:
    """Return the forms that the test set can use. The one that was sent is bound."""
    kinds: list[type[Correction]] = [UploadReference, EditReference, DropSegments]
    if not test_set.version.reference_count:
        kinds.remove(EditReference)
    return [kind(data, files, test_set) for kind in kinds]
