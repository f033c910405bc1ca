"""Keeping many uploaded files, and the organizer's corrections to their table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Length
from django.utils.text import slugify

from leaderboard.models import BulkDraft, BulkDraftFile, Task
from leaderboard.models.validators import max_length_of
from leaderboard.organizing.bulk_drafts import table
from leaderboard.organizing.bulk_drafts.amendments import Amendments, Cells, FileMove
from leaderboard.organizing.bulk_drafts.table import SetupRow, SetupTable
from leaderboard.organizing.bundles.files import is_manifest
from leaderboard.rules import locks
from scoring import formats
from scoring.errors import InputError
from scoring.formats.grouping import Direction, FileUse, read_clues
from scoring.formats.streams.files import base_name
from scoring.wording import listed

# The review is one form, and Django reads 1,000 fields at most.
MOST_TEST_SETS = 100
MOST_FILES = 2000

GONE = "These files were made into test sets, or discarded, meanwhile."


@dataclass(frozen=True)
class TableEdits:
    """What the review page has sent. Cells and phases that are as they were shown may be in it."""

    cells: Mapping[str, Cells] = field(default_factory=dict)  # by the key of their row
    phases: Mapping[str, str] = field(default_factory=dict)  # by the kind of row
    typed: Mapping[str, list[str]] = field(default_factory=dict)
    direction: Direction | None = None
    moves: Mapping[str, FileMove | None] = field(default_factory=dict)  # by the key of their file
    # These go by the key of the row that they are for. Those under "" are grouped by their names.
    added: Mapping[str, Sequence[formats.File]] = field(default_factory=dict)

    @property
    def regroups(self) -> bool:
        """Return whether files get another place, which the organizer has yet to see."""
        return bool(self.direction or self.moves or self.added)


def start(task: Task, uploaded: Sequence[formats.File]) -> BulkDraft:
    """Unpack an upload, and keep its files until the organizer confirms.

    If these very files are waiting already, and untouched, their draft is returned instead.
    """
    name = listed([file.name for file in uploaded], most=3)
    draft = BulkDraft(task=task, name=name[: max_length_of(BulkDraft, "name")])
    contents = {file.name: _content(file) for file in formats.unpack_all(uploaded, settings.LIMITS)}
    if not any(map(is_manifest, contents)):  # A bundle has limits of its own.
        require_room(task, {path: len(data) for path, data in contents.items()}, Amendments())
    with transaction.atomic():
        locks.lock(task)
        for waiting in task.bulk_drafts.filter(name=draft.name):
            if not waiting.amendments and _has_exactly(waiting, contents):
                return waiting
        draft.save()
        _store_files(draft, contents)
    return draft


@transaction.atomic
def discard(draft: BulkDraft) -> None:
    """Delete the draft with its files, and refuse if another request has taken it."""
    locks.lock(draft.task)
    deleted, _ = BulkDraft.objects.filter(pk=draft.pk).only("pk").delete()
    if not deleted:
        raise InputError(GONE)


def leave_out(draft: BulkDraft, row: SetupRow) -> None:
    """Tick the row's box "Leave out". Its files stay, so that it can be taken in again."""
    amendments = Amendments.from_json(draft.amendments)
    amendments.cells[row.key] = amendments.cells.get(row.key, {}) | {"left_out": True}
    save(draft, amendments)


def apply(draft: BulkDraft, shown: SetupTable, edits: TableEdits) -> None:
    """Store the edits. What was typed is kept even if the files are then refused."""
    amendments = Amendments.from_json(draft.amendments)
    for key, cells in edits.cells.items():
        row = shown.rows[key]
        changed = {name: value for name, value in cells.items() if value != getattr(row, name)}
        amendments.cells[key] = amendments.cells.get(key, {}) | changed
    amendments.phases |= {
        kind: phase for kind, phase in edits.phases.items() if phase != shown.phases[kind]
    }
    draft.typed = dict(edits.typed)
    save(draft, amendments)
    if edits.regroups:
        _regroup(draft, shown, edits, amendments)


def save(draft: BulkDraft, amendments: Amendments) -> None:
    draft.amendments = amendments.to_json()
    stored = BulkDraft.objects.filter(pk=draft.pk)
    if not stored.update(amendments=draft.amendments, typed=draft.typed):
        raise InputError(GONE)


def sizes_of(draft: BulkDraft) -> dict[str, int]:
    return dict(draft.files.values_list("path", Length("content")))


def _regroup(
    draft: BulkDraft, shown: SetupTable, edits: TableEdits, amendments: Amendments
) -> None:
    sizes = sizes_of(draft)
    amendments.direction = edits.direction or amendments.direction
    for path in sizes:
        if table.key_of(path) in edits.moves:
            amendments.move(path, edits.moves[table.key_of(path)])
    contents = {}
    for key, uploaded in edits.added.items():
        for file in formats.unpack_all(uploaded, settings.LIMITS):
            path = _path_in_row(file.name, shown.rows[key], amendments) if key else file.name
            contents[path] = _content(file)
            sizes[path] = len(contents[path])
        _require_size(sizes)
    require_room(draft.task, sizes, amendments)
    with transaction.atomic():
        save(draft, amendments)
        draft.files.filter(path__in=contents).delete()
        _store_files(draft, contents)


def _path_in_row(name: str, row: SetupRow, amendments: Amendments) -> str:
    """Return the path for a file that is added to one row, and note that it belongs there.

    It replaces the row's only file of that name. Otherwise it is a reference, unless its name
    says what else it is.
    """
    namesakes = [file.path for file in row.files if base_name(file.path) == base_name(name)]
    if len(namesakes) == 1:
        return namesakes[0]
    path = f"{slugify(row.slug) or row.key} (added)/{name}"
    clues = read_clues(0, name)
    is_in_source_language = clues.language == row.source_lang != row.target_lang
    use = clues.use or (FileUse.SOURCE if clues.language and is_in_source_language else None)
    amendments.move(path, FileMove(use or FileUse.REFERENCE, row.key))
    amendments.added_to_rows.append(path)
    return path


def require_room(task: Task, sizes: Mapping[str, int], amendments: Amendments) -> None:
    """Refuse files that are too many or too large, or that make too many test sets."""
    _require_size(sizes)
    count = len(table.arrange(task, list(sizes), amendments).rows)
    if count > MOST_TEST_SETS:
        raise InputError(
            f"These files make {count:,} test sets, and one upload can make {MOST_TEST_SETS}. "
            "Upload them in parts."
        )


def _require_size(sizes: Mapping[str, int]) -> None:
    if len(sizes) > MOST_FILES:
        raise InputError(
            f"These are {len(sizes):,} files, and one upload can have {MOST_FILES:,}. "
            "Pack only the test sets, or upload them in parts."
        )
    if sum(sizes.values()) > settings.LIMITS.unpacked_bytes:
        raise settings.LIMITS.refusal("unpacked_bytes", "The files together")


def _has_exactly(draft: BulkDraft, contents: Mapping[str, bytes]) -> bool:
    if sizes_of(draft) != {path: len(data) for path, data in contents.items()}:
        return False
    return all(contents[file.path] == bytes(file.content) for file in draft.files.iterator(20))


def _content(file: formats.File) -> bytes:
    with file.reading() as stream:
        return stream.read()


def _store_files(draft: BulkDraft, contents: Mapping[str, bytes]) -> None:
    rows = [BulkDraftFile(draft=draft, path=path, content=data) for path, data in contents.items()]
    BulkDraftFile.objects.bulk_create(rows, batch_size=20)
