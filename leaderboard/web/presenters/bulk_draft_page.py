"""The review of many uploaded test sets, before the organizer confirms them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from django.forms import BaseForm, BoundField

from leaderboard.evaluation import new_versions
from leaderboard.models import TestSet
from leaderboard.organizing.bulk_drafts.checking import CheckedRow, SetupReview
from leaderboard.organizing.bulk_drafts.table import USE_LABELS, SetupFile
from leaderboard.rules import phase_names
from leaderboard.web.presenters import previews, wording
from leaderboard.web.presenters.elements import Link
from scoring.formats.grouping import FileUse
from scoring.wording import counted, listed

_SEGMENTS_SHOWN = 3
_MOST_UNUSED_UNFOLDED = 8


@dataclass(frozen=True)
class FileTick:
    """A file with the box by which it is picked to be moved."""

    key: str
    label: str
    path: str
    note: str
    is_ticked: bool


@dataclass(frozen=True)
class ProposedRow:
    key: str
    title: str
    left_out: bool
    form: BaseForm
    cells: list[BoundField]
    files: list[FileTick]
    outputs: list[FileTick]
    summary: str
    has_columns: bool
    faults: list[str]
    readings: list[str]
    warnings: list[str]
    segments: list[previews.PreviewRow]


@dataclass(frozen=True)
class UnusedFiles:
    why: str
    files: list[FileTick]

    @property
    def is_unfolded(self) -> bool:
        return len(self.files) <= _MOST_UNUSED_UNFOLDED or any(f.is_ticked for f in self.files)


@dataclass(frozen=True)
class BulkDraftPage:
    summary: str
    needs_direction: bool
    faulty: list[Link]
    rows: list[ProposedRow]
    unused: list[UnusedFiles]


def present(review: SetupReview, row_forms: Iterable[BaseForm]) -> BulkDraftPage:
    table, ticked = review.table, set(review.draft.typed.get("ticked", ()))
    by_reason = groupby(sorted(table.unused, key=attrgetter("note")), attrgetter("note"))
    summary = wording.counted_or_no(len(table.kept), "test set")
    if left_out := len(table.rows) - len(table.kept):
        summary += f", and {left_out} left out"
    if table.unused:
        summary += f"; {counted(len(table.unused), 'file')} not used"
    return BulkDraftPage(
        summary=summary,
        needs_direction=bool(table.directions) and table.direction is None,
        faulty=[Link(one.row.title or "No title", f"#row-{one.row.key}") for one in review.faulty],
        rows=[_row(one, form, ticked) for one, form in zip(review.rows, row_forms, strict=True)],
        unused=[UnusedFiles(why, _ticks(files, ticked)) for why, files in by_reason],
    )


def created(test_sets: Sequence[TestSet]) -> str:
    """Return the sentence that says what was made."""
    counts = Counter(test_set.phase for test_set in test_sets)
    parts = [counted(count, "test set") + phase_names.within(one) for one, count in counts.items()]
    return f"Created {listed(parts)}."


def _row(checked: CheckedRow, form: BaseForm, ticked: Collection[str]) -> ProposedRow:
    row, text = checked.row, checked.text
    for name in {fault.cell for fault in checked.faults} & set(form.fields):
        marks = {"aria-invalid": "true", "aria-describedby": f"faults-{row.key}"}
        form.fields[name].widget.attrs.update(marks)
    uses = (FileUse.SOURCE, FileUse.REFERENCE, FileUse.DOCUMENTS)
    readings = [*(text.readings if text else ()), *(one.reading for one in checked.baselines)]
    return ProposedRow(
        key=row.key,
        title=row.title,
        left_out=row.left_out,
        form=form,
        cells=[form[name] for name in row.CELLS if name in form.fields and name != "left_out"],
        files=_ticks((file for use in uses for file in row.files_for(use)), ticked),
        outputs=_ticks(row.files_for(FileUse.BASELINE), ticked),
        summary=previews.summary(text) if text else "",
        has_columns=checked.has_columns,
        faults=[fault.text for fault in checked.faults],
        readings=list(dict.fromkeys(filter(None, readings))),
        warnings=new_versions.warnings_about(text, row.target_lang) if text else [],
        segments=previews.first_rows(text, _SEGMENTS_SHOWN) if text else [],
    )


def _ticks(files: Iterable[SetupFile], ticked: Collection[str]) -> list[FileTick]:
    ticks = []
    for file in files:
        label = file.system if file.use is FileUse.BASELINE else USE_LABELS[file.use]
        label, note = ("", "") if file.use is FileUse.UNUSED else (label, file.note)
        ticks.append(FileTick(file.key, label, file.path, note, file.key in ticked))
    return ticks
