"""Sending outputs for several test sets, and saying where each of them goes."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from leaderboard.models import HeldUpload, Phase
from leaderboard.participating.uploading.plan import LEAVE_OUT, Placement, UploadPlan
from leaderboard.participating.uploading.sending import UploadDetails
from leaderboard.rules import uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms.fields import TextFiles
from leaderboard.web.forms.submissions import EntryDetailsForm
from scoring.formats import File

_PICK = "to-"


class OutputsForm(EntryDetailsForm):
    """The files, and what is said about them. It asks for the phase only if several are open."""

    file = TextFiles(
        label="Outputs",
        help_text="Choose or drop several files, a zip or tar archive, or one table (JSON Lines, "
        "JSON, TSV, CSV, Excel, Parquet) whose ids cover several test sets.",
    )
    field_order = ["file", "phase"]

    def __init__(
        self, data: Any, files: Any, role: Role, open_phases: Sequence[Phase], phase: str
    ) -> None:
        super().__init__(data, files, initial={"mail_result": True, "phase": phase})
        self.fit_to(role, open_phases)
        if len(open_phases) > 1:
            named = [(one.slug, one.title) for one in open_phases]
            choices = [("", "Tell it from the files"), *named]
            self.fields["phase"] = forms.ChoiceField(choices=choices, required=False)
            self.order_fields(self.field_order)

    def start_from_upload(self, held: HeldUpload) -> None:
        """Fill in what was said about the files that these replace. The page gives the phase."""
        self.initial.update({name: value for name, value in held.typed.items() if name != "phase"})

    @property
    def sent(self) -> list[File]:
        return [uploads.in_place(upload) for upload in self.cleaned_data["file"]]


class ReviewForm(EntryDetailsForm):
    """What was typed beside the files, and a choice of test set for each placement of a plan."""

    def __init__(self, data: Any, plan: UploadPlan, typed: dict[str, Any]) -> None:
        super().__init__(data, initial=typed)
        self.fit_to(plan.choices.role, plan.choices.open_phases)
        self._options = [(one.slug, one.slug) for one in plan.choices.open]

    def choice_for(self, placement: Placement) -> str:
        """Return the markup of the list in which to pick a placement's test set."""
        options = [*self._options, (LEAVE_OUT, "Leave out")]
        if placement.test_set:
            value = placement.test_set.slug
        elif placement.why_left_out:
            value = LEAVE_OUT
        else:
            value, options = "", [("", "Choose…"), *options]
        attributes = {"aria-label": f"Test set for {placement.portion.label}"}
        if placement.fault:
            attributes["aria-invalid"] = "true"
        return forms.Select(attributes, options).render(_PICK + placement.key, value)

    @property
    def details(self) -> UploadDetails:
        """Return what is typed now, as far as it is valid, or else what came with the files."""
        values = self.cleaned_data if self.is_bound and self.is_valid() else self.initial
        return UploadDetails.from_form(values)


def picks_in(data: Mapping[str, Any] | None) -> dict[str, str]:
    """Return what a `ReviewForm` has sent for each placement, by the placement's key."""
    sent = data or {}
    return {name.removeprefix(_PICK): sent[name] for name in sent if name.startswith(_PICK)}
