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

    def __init__(self, data: Any, uploads: Any, test_set: TestSet) -> None:
        mine = data is not None and data.get("action") == self.prefix
        super().__init__(data if mine else None, uploads if mine else None)
        self.test_set = test_set
        count = test_set.version.reference_count
        self.references = [(number, f"Reference {number}") for number in range(1, count + 1)]
        self.fields["reason"] = fields.Line(
            required=False, max_length=500, help_text="Everyone sees it, so quote no reference."
        )

    def apply(self, user: User) -> Version:
        raise NotImplementedError


class UploadReference(Correction):
    prefix = "upload"
    heading = "Add or replace a reference"
    button = "Upload the reference"

    file = fields.TextFile(label="Reference file")
    replaces = forms.Field()

    def __init__(self, data: Any, uploads: Any, test_set: TestSet) -> None:
        super().__init__(data, uploads, test_set)
        self.fields["replaces"] = forms.TypedChoiceField(
            choices=[("", "Nothing: add it"), *self.references],
            coerce=int,
            empty_value=None,
            required=False,
        )

    def apply(self, user: User) -> Version:
        values: dict[str, Any] = self.cleaned_data | {
            "file": uploads.in_memory(self.cleaned_data["file"])
        }
        return corrections.upload_reference(user, self.test_set, **values)


class EditReference(Correction):
    prefix = "edit"
    heading = "Correct one segment"
    button = "Correct the segment"

    reference = forms.Field()
    segment = forms.IntegerField(min_value=1, help_text="Its line in the source, from 1.")
    wording = fields.Text(label="New text", rows=2)

    def __init__(self, data: Any, uploads: Any, test_set: TestSet) -> None:
        super().__init__(data, uploads, test_set)
        self.fields["reference"] = forms.TypedChoiceField(choices=self.references, coerce=int)

    def apply(self, user: User) -> Version:
        return corrections.edit_reference(user, self.test_set, **self.cleaned_data)


class DropSegments(Correction):
    prefix = "drop"
    heading = "Drop segments from scoring"
    button = "Change the segments"

    numbers = fields.Line(
        label="Segments",
        max_length=20_000,
        help_text="Such as 3, 10-12. The source keeps them, so outputs keep their length.",
    )
    scored = forms.BooleanField(label="Take them back into scoring instead", required=False)

    def apply(self, user: User) -> Version:
        return corrections.set_scored(user, self.test_set, **self.cleaned_data)


def all_for(data: Any, uploads: Any, test_set: TestSet) -> list[Correction]:
    kinds: list[type[Correction]] = [UploadReference, EditReference, DropSegments]
    if not test_set.version.reference_count:
        kinds.remove(EditReference)
    return [kind(data, uploads, test_set) for kind in kinds]
