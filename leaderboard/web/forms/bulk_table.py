"""The table of a bulk draft, as fields.

They take any text, so that all of it can be kept. `bulk_drafts.checking` then names the faults.
"""

from typing import Any

from django import forms
from django.http import QueryDict

from leaderboard.config.language_codes import name_of
from leaderboard.models import Submission
from leaderboard.models.validators import max_length_of
from leaderboard.organizing.bulk_drafts.amendments import Cells, FileMove
from leaderboard.organizing.bulk_drafts.editing import TableEdits
from leaderboard.organizing.bulk_drafts.phase_offer import NEW_DEV, NEW_TEST, PhaseOffer
from leaderboard.organizing.bulk_drafts.table import USE_LABELS, SetupRow, SetupTable
from leaderboard.rules import uploads
from leaderboard.web.forms import fields, phase_choice
from leaderboard.web.forms.bulk_settings import typed_in
from scoring.formats.grouping import DEV, TEST, Direction, FileUse

_BY_NAME = "by-name"
_NO_CHOICE = ("", "Choose…")
_NEW_TITLES = {NEW_DEV: "Dev (new)", NEW_TEST: "Test (new)"}
_NEW_IN_FULL = {
    NEW_DEV: "A new phase Dev, for practice, with no opening date",
    NEW_TEST: "A new phase Test, which opens on the date below",
}
_KIND_LABELS = {DEV: "Test sets named dev", TEST: "Test sets named test", "": "Other test sets"}


class SetupRowForm(forms.Form):
    title = fields.Line(required=False)
    slug = fields.Line(label="Address", required=False)
    source_lang = fields.Line(label="From", required=False)
    target_lang = fields.Line(label="Into", required=False)
    phase = forms.ChoiceField(required=False)
    left_out = forms.BooleanField(label="Leave out", required=False)
    added = fields.TextFiles(
        label="Files for this test set",
        required=False,
        help_text="Each replaces the file of its name. Any other is a reference, unless its name "
        "says otherwise.",
    )

    def __init__(self, data: Any, files: Any, row: SetupRow, offer: PhaseOffer) -> None:
        initial = {name: getattr(row, name) for name in row.CELLS}
        super().__init__(data, files, prefix=row.key, initial=initial)
        titles = [(key, phase.title) for key, phase in offer.existing.items()]
        titles += [(key, _NEW_TITLES[key]) for key in offer.new]
        if offer.has_choice:
            self.fields["phase"] = forms.ChoiceField(choices=[_NO_CHOICE, *titles], required=False)
        else:
            del self.fields["phase"]

    @property
    def cells(self) -> Cells:
        """Return the cells that were sent. A row that is newer than the page has sent none."""
        if self.add_prefix("slug") not in self.data:
            return {}
        return {name: value for name, value in self.cleaned_data.items() if name in SetupRow.CELLS}


class SetupTableForm(forms.Form):
    """The fields around the rows, with a form for each row in `rows`."""

    use = forms.ChoiceField(
        label="Use the ticked files as",
        choices=[_NO_CHOICE, *USE_LABELS.items(), (_BY_NAME, "Whatever their names say")],
        required=False,
    )
    system = fields.Line(
        label="System's name", required=False, max_length=max_length_of(Submission, "name")
    )
    added = fields.TextFiles(
        label="More files or archives",
        required=False,
        help_text="They are grouped with the others by name. Each replaces the file of its path.",
    )

    def __init__(self, data: QueryDict | None, files: Any, table: SetupTable) -> None:
        super().__init__(data, files)
        self.table = table
        self.rows = {
            key: SetupRowForm(data, files, row, table.offer) for key, row in table.rows.items()
        }
        slugs = [(key, row.slug or row.title) for key, row in table.rows.items()]
        self.fields["row"] = forms.ChoiceField(
            label="In the test set",
            choices=[("", "By name, or a new one for a source"), *slugs],
            required=False,
        )
        self._directions = {_direction_in_words(one): one for one in table.directions}
        if table.directions:
            self.fields["direction"] = forms.ChoiceField(
                label="Direction of translation",
                choices=[_NO_CHOICE, *((words, words) for words in self._directions)],
                initial=table.direction and _direction_in_words(table.direction),
                required=False,
                help_text="Some files are named by their language alone, as dev.es is.",
            )
        self._kinds = {f"phase_{kind}": kind for kind in table.phases if table.offer.has_choice}
        for name, kind in self._kinds.items():
            self.fields[name] = _phase_for_all(kind, table)

    @property
    def phase_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._kinds]

    def read(self) -> tuple[TableEdits, list[str]]:
        """Return the edits that can be made, and why any others cannot."""
        refusals = [
            f"{form[name].label}: {' '.join(map(str, messages))}"
            for form in (self, *self.rows.values())
            for name, messages in form.errors.items()
        ]
        values, ticked = self.cleaned_data, self.data.getlist("ticked")  # type: ignore[attr-defined]
        moves = dict.fromkeys(ticked, self._move()) if values.get("use") and not self.errors else {}
        if self.data.get("action") == "move" and not moves:
            refusals.append("Tick the files to move, and choose what to use them as.")
        direction = self._directions.get(values.get("direction", ""))
        added = {key: form.cleaned_data.get("added") for key, form in self.rows.items()}
        added[""] = values.get("added")
        edits = TableEdits(
            cells={key: form.cells for key, form in self.rows.items()},
            phases={kind: values[name] for name, kind in self._kinds.items() if values.get(name)},
            typed=typed_in(self.data) | {"ticked": [] if moves else ticked},
            direction=None if direction == self.table.direction else direction,
            moves=moves,
            added={key: list(map(uploads.in_place, sent)) for key, sent in added.items() if sent},
        )
        return edits, refusals

    def _move(self) -> FileMove | None:
        values = self.cleaned_data
        if values["use"] == _BY_NAME:
            return None
        return FileMove(FileUse(values["use"]), values["row"], values["system"])


def _phase_for_all(kind: str, table: SetupTable) -> forms.Field:
    offer = table.offer
    choices = [(key, phase_choice.with_consequence(one)) for key, one in offer.existing.items()]
    choices += [(key, _NEW_IN_FULL[key]) for key in offer.new]
    label = _KIND_LABELS[kind] if len(table.phases) > 1 else "The test sets"
    return forms.ChoiceField(
        label=f"{label} go into",
        choices=[_NO_CHOICE, *choices],
        initial=table.phases[kind],
        required=False,
    )


def _direction_in_words(direction: Direction) -> str:
    side = "From" if direction.is_source else "Into"
    return f"{side} {name_of(direction.language)} ({direction.language})"
