"""The table of a bulk draft: which test sets it has, and which file is what. No file is read."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from leaderboard.config.language_codes import pair_in_words
from leaderboard.models import BulkDraft, Task
from leaderboard.organizing.bulk_drafts.amendments import Amendments, FileMove
from leaderboard.organizing.bulk_drafts.phase_offer import PhaseOffer
from scoring.formats import Selection
from scoring.formats.grouping import DEV, Direction, FileUse, Grouping, ProposedTestSet, group_files

USE_LABELS = {
    FileUse.SOURCE: "Source",
    FileUse.REFERENCE: "Reference",
    FileUse.DOCUMENTS: "Document ids",
    FileUse.BASELINE: "System output",
    FileUse.UNUSED: "Not used",
}
_ONE_TO_A_TEST_SET = (FileUse.SOURCE, FileUse.DOCUMENTS)


@dataclass(frozen=True)
class SetupFile:
    path: str
    use: FileUse
    system: str  # What to call it if it is a baseline.
    note: str = ""  # Why it is not used, or what was assumed about it.

    @property
    def key(self) -> str:
        return key_of(self.path)


@dataclass
class SetupRow:
    """A test set to be. Its key stays the same when it is corrected, or when files are added."""

    # These are the cells that the organizer can change.
    CELLS = ("title", "slug", "source_lang", "target_lang", "phase", "left_out")

    key: str
    kind: str  # This is what its paths say of its phase: DEV, TEST or nothing.
    title: str
    slug: str
    source_lang: str
    target_lang: str
    phase: str  # This is a key of the `PhaseOffer`, or nothing until one is chosen.
    left_out: bool = False
    selection: Selection = field(default_factory=Selection)
    files: list[SetupFile] = field(default_factory=list)

    def files_for(self, use: FileUse) -> list[SetupFile]:
        return [file for file in self.files if file.use is use]


@dataclass(frozen=True)
class SetupTable:
    rows: dict[str, SetupRow]
    unused: list[SetupFile]
    # These are the directions to choose from, and the chosen one.
    directions: list[Direction]
    direction: Direction | None
    offer: PhaseOffer
    phases: dict[str, str]  # This is the phase for each kind of row, unless a row has its own.

    @property
    def kept(self) -> list[SetupRow]:
        return [row for row in self.rows.values() if not row.left_out]


def key_of(path: str) -> str:
    """Return a short name for a file, which suits a form's field and an address."""
    return hashlib.sha256(path.encode()).hexdigest()[:12]


def paths_of(draft: BulkDraft) -> list[str]:
    return list(draft.files.values_list("path", flat=True))


def of(draft: BulkDraft) -> SetupTable:
    return arrange(draft.task, paths_of(draft), Amendments.from_json(draft.amendments))


def arrange(task: Task, paths: Sequence[str], amendments: Amendments) -> SetupTable:
    """Group the files by their names, and then apply what the organizer has changed."""
    paths = sorted(paths)
    numbers = {path: number for number, path in enumerate(paths)}
    moves = {path: move for path, move in amendments.moves.items() if path in numbers}
    uses = {numbers[path]: FileUse.UNUSED for path in amendments.added_to_rows if path in numbers}
    uses |= {numbers[path]: move.use for path, move in moves.items() if _goes_by_name(path, move)}
    grouping = group_files(paths, amendments.direction, uses)

    offer = PhaseOffer(task, {proposed.phase for proposed in grouping.test_sets})
    phases = {kind: amendments.phases.get(kind, key) for kind, key in offer.proposed.items()}
    rows = [
        _row(key, proposed, phases[proposed.phase], amendments)
        for key, proposed in zip(_row_keys(grouping, paths), grouping.test_sets, strict=True)
    ]
    for row in rows:
        if row.phase not in offer:
            row.phase = "" if offer.has_choice else offer.proposed[row.kind]
    unused = _fill(rows, grouping, paths, moves)
    direction = amendments.direction if amendments.direction in grouping.directions else None
    with_files = {row.key: row for row in rows if row.files}
    return SetupTable(with_files, unused, grouping.directions, direction, offer, phases)


def _goes_by_name(path: str, move: FileMove) -> bool:
    """Return whether the move leaves it to the grouping to find the file's test set."""
    is_source_of_its_own_row = move.use is FileUse.SOURCE and move.row == key_of(path)
    return is_source_of_its_own_row or (not move.row and move.use is not FileUse.UNUSED)


def _row_keys(grouping: Grouping, paths: Sequence[str]) -> list[str]:
    """Name each test set by its source, and by its language too where that source is shared.

    One without a source goes by its first reference.
    """
    sources = {
        file.test_set: file.number
        for use in (FileUse.REFERENCE, FileUse.SOURCE)
        for file in reversed(grouping.files)
        if file.use is use
    }
    uses = Counter(sources.values())
    keys = []
    for index, proposed in enumerate(grouping.test_sets):
        language = proposed.target_lang if uses[sources[index]] > 1 else ""
        keys.append(key_of(paths[sources[index]] + language))
    return keys


def _row(key: str, proposed: ProposedTestSet, phase: str, amendments: Amendments) -> SetupRow:
    row = SetupRow(
        key, proposed.phase, "", proposed.slug, proposed.source_lang, proposed.target_lang, phase
    )
    row = replace(row, **amendments.cells.get(key, {}))
    row.title = row.title or _title(row, proposed.label)
    row.selection = amendments.selections.get(key, row.selection)
    return row


def _title(row: SetupRow, label: str) -> str:
    if not row.target_lang:
        return row.slug
    remarks = ", ".join(filter(None, [DEV if row.kind == DEV else "", label]))
    languages = pair_in_words(row.source_lang, row.target_lang)
    return f"{languages} ({remarks})" if remarks else languages


def _fill(
    rows: list[SetupRow], grouping: Grouping, paths: Sequence[str], moves: dict[str, FileMove]
) -> list[SetupFile]:
    """Put the files into their rows, and return those that are not used."""
    unused: list[SetupFile] = []
    by_hand: dict[str, SetupFile] = {}
    for placed in grouping.files:
        path = paths[placed.number]
        move = moves.get(path)
        file = SetupFile(path, placed.use, (move and move.system) or placed.system, placed.note)
        if move and not _goes_by_name(path, move):
            by_hand[path] = replace(file, use=move.use, note="")
        elif placed.test_set is None or placed.use is FileUse.UNUSED:
            unused.append(file)
        else:
            unused += _put(file, rows[placed.test_set])
    by_key = {row.key: row for row in rows}
    for path, move in moves.items():
        if path not in by_hand:
            continue
        if move.use is FileUse.UNUSED:
            unused.append(_unused(by_hand[path], "You have left it out."))
        elif move.row in by_key:
            unused += _put(by_hand[path], by_key[move.row])
        else:
            unused.append(_unused(by_hand[path], "The test set that you moved it to is gone."))
    return unused


def _put(file: SetupFile, row: SetupRow) -> list[SetupFile]:
    """Add the file to the row, and return the file whose place it takes, if there is one."""
    displaced = row.files_for(file.use) if file.use in _ONE_TO_A_TEST_SET else []
    for other in displaced:
        row.files.remove(other)
    row.files.append(file)
    return [_unused(other, f"{file.path} is used in its place.") for other in displaced]


def _unused(file: SetupFile, why: str) -> SetupFile:
    return replace(file, use=FileUse.UNUSED, note=why)
