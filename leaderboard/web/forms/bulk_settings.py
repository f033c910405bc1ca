"""The upload of many test sets, and what is set once for all of them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.utils.datastructures import MultiValueDict

from leaderboard.models import BulkDraft
from leaderboard.organizing.bulk_drafts import phase_offer
from leaderboard.organizing.bulk_drafts.checking import SetupReview
from leaderboard.organizing.bulk_drafts.confirming import CommonSettings
from leaderboard.rules import schedule
from leaderboard.web.forms import fields
from leaderboard.web.forms.rendering import Section, section
from leaderboard.web.forms.scoring import ScoringForm
from scoring.formats.grouping import FileUse
from scoring.wording import counted


class ManyFilesForm(forms.Form):
    uploads = fields.TextFiles(
        label="Files or archives",
        help_text=f"Up to {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files. A zip or tar can hold "
        "more, and it keeps the folders, whose names count too.",
    )


class CommonSettingsForm(ScoringForm):
    """Until it is sent to create the test sets, it shows what was last typed, with no errors."""

    def __init__(self, data: Any, review: SetupReview) -> None:
        super().__init__(data)
        self.task, kept = review.draft.task, review.table.kept
        self.start_from_last(self.task)
        self.offer_to_drop(review.blank_segments)
        if outputs := sum(len(row.files_for(FileUse.BASELINE)) for row in kept):
            self.fields["baselines"] = forms.BooleanField(
                label=f"Enter the {counted(outputs, 'system output')} as baselines",
                required=False,
                help_text="They are ranked for everyone to see. Otherwise they are not kept.",
            )
        if any(row.phase == phase_offer.NEW_TEST for row in kept):
            self._ask_for_the_opening()
        self._show_as_typed(MultiValueDict(review.draft.typed))

    def _ask_for_the_opening(self) -> None:
        first = phase_offer.untouched(self.task)
        self.fields["opens_at"] = fields.WallClock(
            label="The test phase opens",
            initial=first and fields.wall_clock(first.opens_at, self.task.zone),
            help_text=f"In the task's time zone, {schedule.zone_label(self.task.time_zone)}. "
            "Its sources stay hidden until then. A time that has passed opens it at once.",
            error_messages={"required": "Say when the test phase's sources come out."},
        )

    def _show_as_typed(self, typed: "MultiValueDict[str, str]") -> None:
        for name, field in self.fields.items() if typed else ():
            if not field.widget.value_omitted_from_data(typed, MultiValueDict(), name):
                value = field.widget.value_from_datadict(typed, MultiValueDict(), name)
                self.initial = {**self.initial, name: value}

    @property
    def sections(self) -> list[Section]:
        scoring, *folded = super().sections
        with_baselines = [*scoring.fields, *section(self, "", "baselines").fields]
        return [section(self, "", "opens_at"), Section(scoring.title, with_baselines), *folded]

    def clean_opens_at(self) -> datetime:
        return fields.instant(self.cleaned_data["opens_at"], self.task.zone)

    @property
    def common(self) -> CommonSettings:
        opens_at = self.cleaned_data.get("opens_at")
        return CommonSettings(self.metric_choice, self.method, self.drops_blank, opens_at)


def typed_in(data: Mapping[str, Any]) -> dict[str, list[str]]:
    """Return what a request holds for the fields of `CommonSettingsForm`, valid or not."""
    names = {*ScoringForm.base_fields, "autorank", "drop_blank", "baselines", "opens_at"}
    sent = data.lists() if isinstance(data, MultiValueDict) else ()
    return {name: values for name, values in sent if name in names}


def wants_baselines(draft: BulkDraft) -> bool:
    return "baselines" in draft.typed
