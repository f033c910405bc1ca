"""The kinds of correction that share one page, and the reason of a version."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.models import TestSet, Version
from leaderboard.organizing import corrections
from leaderboard.organizing.corrections import metrics, references, segments, sources
from leaderboard.organizing.corrections.base import Correction
from leaderboard.rules import uploads
from leaderboard.web.forms import fields


def _reason() -> forms.Field:
    return fields.Line(
        required=False,
        max_length=corrections.LONGEST_REASON,
        help_text="Everyone sees it, so quote no reference.",
    )


def _drop_blank() -> forms.Field:
    return forms.BooleanField(
        label="Drop the segments whose references are then all blank", required=False
    )


class CorrectionForm(forms.Form):
    """One kind of correction. Several share a page, so each has a prefix."""

    heading: str
    button: str
    # The page always asks for a preview. A program that sends such a form need not.
    may_skip_preview = False

    preview = forms.BooleanField(initial=True, required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        if data is not None and data.get("action") == self.prefix:
            super().__init__(data, files)
        else:  # Another form of the page was sent, or none.
            super().__init__()
        self.test_set = test_set
        count = test_set.version.reference_count
        self.references = [(number, f"Reference {number}") for number in range(1, count + 1)]
        self.fields["reason"] = _reason()

    @property
    def needs_preview(self) -> bool:
        return self.cleaned_data["preview"] or not self.may_skip_preview

    @property
    def values(self) -> dict[str, Any]:
        """Return the cleaned values that describe the correction."""
        return {name: value for name, value in self.cleaned_data.items() if name != "preview"}

    def correction(self) -> Correction:
        raise NotImplementedError


class UploadReferenceForm(CorrectionForm):
    prefix = "upload"
    heading = "Add or replace a reference"
    button = "Upload and preview"
    may_skip_preview = True

    file = fields.TextFile(label="Reference file")
    replaces = forms.Field()  # This keeps the field's place until its choices are known.
    drop_blank = _drop_blank()

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files, test_set)
        self.fields["replaces"] = forms.TypedChoiceField(
            choices=[("", "Nothing: add it"), *self.references],
            coerce=int,
            empty_value=None,
            required=False,
        )

    def correction(self) -> Correction:
        values = self.values
        return references.ReferenceUpload(uploads.in_memory(values.pop("file")), **values)


class EditReferenceForm(CorrectionForm):
    prefix = "edit"
    heading = "Correct one segment"
    button = "Preview the correction"
    may_skip_preview = True

    reference = forms.Field()  # This keeps the field's place until its choices are known.
    segment = forms.IntegerField(min_value=1, help_text="Its line in the source, from 1.")
    wording = fields.Text(label="New text", widget=fields.text_area(rows=2))

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files, test_set)
        self.fields["reference"] = forms.TypedChoiceField(choices=self.references, coerce=int)

    def correction(self) -> Correction:
        return references.ReferenceEdit(**self.values)


class DropSegmentsForm(CorrectionForm):
    prefix = "drop"
    heading = "Drop segments from scoring"
    button = "Preview the change"
    may_skip_preview = True

    numbers = fields.Line(
        label="Segments",
        max_length=corrections.LONGEST_NUMBERS,
        help_text="Such as 3, 10-12. The source keeps them, so outputs keep their length.",
    )
    scored = forms.BooleanField(label="Take them back into scoring instead", required=False)

    def correction(self) -> Correction:
        return segments.ScoredChange(**self.values)


class RemoveReferenceForm(CorrectionForm):
    prefix = "remove"
    heading = "Remove a reference"
    button = "Preview the removal"

    reference = forms.Field()  # This keeps the field's place until its choices are known.
    drop_blank = _drop_blank()

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files, test_set)
        self.fields["reference"] = forms.TypedChoiceField(
            label="Reference to remove",
            choices=self.references,
            coerce=int,
            initial=len(self.references),
        )

    def correction(self) -> Correction:
        return references.ReferenceRemoval(**self.values)


class DocumentsForm(CorrectionForm):
    prefix = "documents"
    heading = "Document ids and domains"
    button = "Preview the documents"

    file = fields.TextFile(
        label="Documents file",
        required=False,
        help_text="A line for each segment, with its document id, or a domain, a tab and the id.",
    )
    remove_ids = forms.BooleanField(label="Remove the document ids instead", required=False)
    remove_domains = forms.BooleanField(label="Remove the domains instead", required=False)

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files, test_set)
        present = set(test_set.version.blocks.filter(start=0).values_list("column", flat=True))
        for name, column in (("remove_ids", "document"), ("remove_domains", "domain")):
            if column not in present:
                del self.fields[name]
        if not present & {"document", "domain"}:
            self.fields["file"].required = True

    def clean(self) -> None:
        values = self.cleaned_data
        removes = values.get("remove_ids") or values.get("remove_domains")
        if "file" in values and bool(values["file"]) == bool(removes):
            raise ValidationError("Either choose a file, or tick what to remove.")

    def correction(self) -> Correction:
        values = self.values
        if values["file"]:
            file = uploads.in_memory(values["file"])
            return segments.DocumentsUpload(file, reason=values["reason"])
        ids, domains = values.get("remove_ids", False), values.get("remove_domains", False)
        return segments.DocumentsRemoval(ids, domains, reason=values["reason"])


class SourceForm(CorrectionForm):
    prefix = "source"
    heading = "Add or replace the source"
    button = "Preview the source"

    file = fields.TextFile(
        label="Source file",
        required=False,
        help_text="The same segments, as text or as links, file names or ids of their audio.",
    )
    source_is = forms.TypedChoiceField(
        label="It holds",
        choices=[("", "Work it out"), ("text", "Text"), ("audio", "Links, file names or ids")],
        empty_value=None,
        required=False,
    )
    remove = forms.BooleanField(label="Remove the source instead", required=False)

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files, test_set)
        if test_set.version.source_kind == Version.SourceKind.NONE:
            del self.fields["remove"]
            self.fields["file"].required = True

    def clean(self) -> None:
        values = self.cleaned_data
        if "file" in values and bool(values["file"]) == bool(values.get("remove")):
            raise ValidationError("Either choose a file, or tick that the source is to be removed.")

    def correction(self) -> Correction:
        values = self.values
        if not values["file"]:
            return sources.SourceRemoval(reason=values["reason"])
        file = uploads.in_memory(values["file"])
        return sources.SourceUpload(file, values["source_is"], reason=values["reason"])


class GoBackForm(CorrectionForm):
    prefix = "back"
    heading = "Go back to an earlier version"
    button = "Preview going back"

    version = forms.Field()  # This keeps the field's place until its choices are known.
    keep_metrics = forms.BooleanField(
        label="Keep the present metrics and outside scores",
        required=False,
        help_text="Otherwise they go back too, along with the references, the dropped segments "
        "and the document ids.",
    )

    def __init__(self, data: Any, files: Any, test_set: TestSet) -> None:
        super().__init__(data, files, test_set)
        earlier = [version.number for version in reversed(test_set.history[:-1])]
        self.fields["version"] = forms.TypedChoiceField(
            label="Go back to",
            choices=[(number, f"Version {number}") for number in earlier],
            coerce=int,
        )

    def correction(self) -> Correction:
        return metrics.GoingBack(**self.values)


class ReasonForm(forms.Form):
    reason = _reason()


def all_for(data: Any, files: Any, test_set: TestSet) -> list[CorrectionForm]:
    """Return the forms that the test set can use, and the one that was sent, which is bound."""
    has_references = test_set.version.reference_count > 0
    is_usable: dict[type[CorrectionForm], bool] = {
        UploadReferenceForm: True,
        EditReferenceForm: has_references,
        RemoveReferenceForm: has_references,
        DropSegmentsForm: True,
        DocumentsForm: True,
        SourceForm: sources.may_be_for_speech(test_set),
        GoBackForm: len(test_set.history) > 1,
    }
    sent = data.get("action") if data else None
    kinds = [kind for kind, usable in is_usable.items() if usable or kind.prefix == sent]
    return [kind(data, files, test_set) for kind in kinds]
