"""Reading the test sets of a bulk draft, and naming every fault beside its row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from django.core.exceptions import ValidationError
from django.utils.text import capfirst

from leaderboard.models import BulkDraft, Submission, Task, TestSet
from leaderboard.models.validators import max_length_of, validate_fields
from leaderboard.organizing.bulk_drafts import editing, table
from leaderboard.organizing.bulk_drafts.amendments import Amendments
from leaderboard.organizing.bulk_drafts.table import SetupFile, SetupRow, SetupTable
from leaderboard.participating.wanted_output import WantedOutput
from leaderboard.rules import unclear_columns
from leaderboard.rules.uploads import ParallelFiles
from scoring import formats
from scoring.errors import InputError
from scoring.formats import speech
from scoring.formats.common.names import numbered_apart
from scoring.formats.grouping import FileUse

_FIELD_LABELS = {one.name: one.verbose_name for one in TestSet._meta.fields}
_SUBMIT_IT_LATER = (
    "Leave it out, and submit it to the test set later, where you can choose its columns."
)


@dataclass(frozen=True)
class RowFault:
    text: str
    cell: str = ""  # This is one of `SetupRow.CELLS`, unless the fault lies in the files.


@dataclass
class CheckedRow:
    """A row with what its files hold. Of one that is left out, nothing is read."""

    row: SetupRow
    text: formats.TestSetText | None = None
    has_columns: bool = False
    baselines: list[formats.SystemOutput] = field(default_factory=list)
    faults: list[RowFault] = field(default_factory=list)

    def test_set(self, task: Task) -> TestSet:
        """Return the test set, unsaved and without its phase."""
        values = {name: getattr(self.row, name) for name in ("slug", *TestSet.DETAILS)}
        return TestSet(task=task, **values)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        """Add a refusal to the row's faults, and go on after the block."""
        try:
            yield
        except InputError as error:
            self.faults.append(RowFault(unclear_columns.without_options(error)))
        except ValidationError as error:
            for name, messages in error.message_dict.items():
                what = capfirst(_FIELD_LABELS.get(name, name))
                self.faults.append(RowFault(f"{what}: {' '.join(messages)}", name))


@dataclass(frozen=True)
class SetupReview:
    draft: BulkDraft
    table: SetupTable
    rows: list[CheckedRow]

    @property
    def faulty(self) -> list[CheckedRow]:
        return [checked for checked in self.rows if checked.faults]

    @property
    def blank_segments(self) -> int:
        return sum(len(formats.blank_segments(one.text)) for one in self.rows if one.text)


def review(draft: BulkDraft, *, with_baselines: bool) -> SetupReview:
    """Read and check every test set that is not left out. Call it in no transaction."""
    arranged = table.of(draft)
    slugs = Counter(row.slug.lower() for row in arranged.kept)
    taken = {slug.lower() for slug in TestSet.all_in(draft.task).values_list("slug", flat=True)}
    rows = [CheckedRow(row) for row in arranged.rows.values()]
    for checked in rows:
        if checked.row.left_out:
            continue
        _check_cells(checked, draft.task, taken, slugs)
        with checked.noting_faults():
            _read_text(draft, checked)
        if with_baselines and checked.text:
            _read_baselines(draft, checked, checked.text)
    return SetupReview(draft, arranged, rows)


@dataclass(frozen=True)
class RowToRead:
    """One row of a draft, as the page for choosing columns takes it."""

    draft: BulkDraft
    row: SetupRow

    def __str__(self) -> str:
        files = self.row.files_for(FileUse.SOURCE) or self.row.files_for(FileUse.REFERENCE)
        return ", ".join(file.path for file in files)

    def get_absolute_url(self) -> str:
        return f"{self.draft.get_absolute_url()}#row-{self.row.key}"

    def preview(self, selection: formats.Selection) -> formats.Preview | None:
        return _files_of(self.draft, self.row).preview(_or_by_language(selection, self.row))

    def check(self, selection: formats.Selection) -> None:
        """Refuse a choice of columns with which the files cannot be read."""
        _files_of(self.draft, self.row).read_test_set(_or_by_language(selection, self.row))

    def select(self, selection: formats.Selection) -> None:
        """Keep the choice of columns, if the files can be read with it."""
        self.check(selection)
        amendments = Amendments.from_json(self.draft.amendments)
        amendments.selections[self.row.key] = selection
        editing.save(self.draft, amendments)


def _check_cells(checked: CheckedRow, task: Task, taken: set[str], slugs: Counter[str]) -> None:
    row = checked.row
    with checked.noting_faults():
        validate_fields(checked.test_set(task), ["slug", *TestSet.DETAILS])
    if row.slug.lower() in taken:
        checked.faults.append(
            RowFault(f"This task already has a test set at “{row.slug}”.", "slug")
        )
    elif row.slug and slugs[row.slug.lower()] > 1:
        checked.faults.append(RowFault(f"Another row has the address “{row.slug}” too.", "slug"))
    if not row.phase:
        checked.faults.append(RowFault("Choose its phase, here or under Phases below.", "phase"))


def _read_text(draft: BulkDraft, checked: CheckedRow) -> None:
    files = _files_of(draft, checked.row)
    # A table that cannot be previewed, or an earlier choice, may be what needs another choice.
    checked.has_columns = True
    was_chosen = checked.row.selection != formats.Selection()
    checked.has_columns = was_chosen or files.preview(formats.Selection()) is not None
    text = files.read_test_set(_or_by_language(checked.row.selection, checked.row))
    checked.text = speech.for_resegmenting(text) if "resegment" in draft.typed else text


def _or_by_language(selection: formats.Selection, row: SetupRow) -> formats.Selection:
    """Return the organizer's choice as it is, or else let the row's language pick the columns."""
    if selection != formats.Selection():
        return selection
    return formats.Selection(lang=row.target_lang or None)


def _read_baselines(draft: BulkDraft, checked: CheckedRow, text: formats.TestSetText) -> None:
    outputs, names = [], []
    wanted = WantedOutput.of_new(
        text, checked.row.target_lang, resegment="resegment" in draft.typed
    )
    for listed in checked.row.files_for(FileUse.BASELINE):
        with checked.noting_faults(), unclear_columns.advising(_SUBMIT_IT_LATER):
            [file] = _opened(draft, [listed])
            for output in wanted.read(file, formats.Selection()):
                outputs.append(output)
                names.append(" ".join((output.name or listed.system).split()))
    room = (max_length_of(Submission, "name") or 0) - len(" (999)")
    names = numbered_apart([name[:room] or "Baseline" for name in names], "{} ({})")
    checked.baselines = [replace(one, name=name) for one, name in zip(outputs, names, strict=True)]


def _files_of(draft: BulkDraft, row: SetupRow) -> ParallelFiles:
    if not row.files_for(FileUse.SOURCE) and not row.files_for(FileUse.REFERENCE):
        raise InputError("It has no source and no reference. Move one to it, or leave it out.")
    listed = [file for file in row.files if file.use is not FileUse.BASELINE]
    roles = [file.use.value for file in listed]
    return ParallelFiles.from_roles(zip(roles, _opened(draft, listed), strict=True))


def _opened(draft: BulkDraft, files: Sequence[SetupFile]) -> list[formats.File]:
    paths = [file.path for file in files]
    contents = dict(draft.files.filter(path__in=paths).values_list("path", "content"))
    if len(contents) < len(set(paths)):
        raise InputError(editing.GONE)
    return [formats.File.from_bytes(path, bytes(contents[path])) for path in paths]
