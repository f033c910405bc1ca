"""Putting a file's rows in a test set's order: by id where both have ids, else by position."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

from scoring.errors import InputError
from scoring.formats.checks.order import is_in_step
from scoring.formats.checks.shifts import find_slip
from scoring.formats.checks.structure import layout_warning
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import RECORD_FORMATS, TestSetText, UnclearColumnsError
from scoring.formats.keys import order_warnings, shared_key
from scoring.formats.parsed import ParsedFile, TargetSide
from scoring.formats.streams.content import filled
from scoring.formats.wmt.renumbering import with_restored_ids

# This gives the row in a file of each segment of the test set. It is None only for a segment that
# is not scored, and that the file leaves out.
Order = Sequence[int | None]


@dataclass(frozen=True)
class _IdPairing:
    """One way to name a file's rows, one way to name a test set's segments, and their overlap."""

    file_ids: list[str]
    test_set_ids: list[str]
    shared: int


@dataclass(frozen=True)
class Arrangement:
    """The file's row for each segment, and what its user is to be told of how it was found."""

    order: Order
    choices: Sequence[str]  # The file's own, and any that arranging it took.
    is_by_id: bool = False
    warnings: Sequence[str] = ()


def arrange(
    parsed: ParsedFile, test_set: TestSetText, against: str = "the test set"
) -> Arrangement:
    """Put a file's rows in order: by their ids, or else by a shared key, or else as they are.

    `against` names the test set in a refusal.
    """
    if parsed.keeps_order:
        return Arrangement(_by_position(parsed, test_set, against), parsed.choices)
    parsed = with_restored_ids(parsed, test_set)
    pairing = _best_pairing(parsed, test_set)
    order = None
    if pairing and _goes_by_id(parsed, test_set, pairing.shared):
        order = _by_id(parsed, pairing, test_set)
    # Ids that are only line numbers may have been given after the rows were shuffled.
    key = None if order and test_set.ids else shared_key(parsed, test_set)
    if key and not key.agrees_with(order or range(parsed.size)):
        return Arrangement(
            key.order(), [*parsed.choices, f"order: by {key.described}"], is_by_id=True
        )
    if order:
        return Arrangement(order, parsed.choices, is_by_id=True)
    own_ids(parsed)  # This refuses repeated ids, which are a fault even where they are not used.
    warnings = [] if key else order_warnings(parsed, test_set)
    return Arrangement(_by_position(parsed, test_set, against), parsed.choices, warnings=warnings)


def fitted(parsed: ParsedFile, size: int, first_text: str) -> ParsedFile:
    """Return the file, or another reading of it if only that has `size` segments.

    A first row may be a header or a segment, and a quotation may join rows or not. `first_text`
    is the first segment of the file that has this size.
    """
    if not parsed.other_readings or least_size(parsed) <= size <= parsed.size:
        return parsed
    others = parsed.other_readings(first_text)
    return next((other for other in others if least_size(other) <= size <= other.size), parsed)


def fitted_to(parsed: ParsedFile, other: ParsedFile) -> ParsedFile:
    """Return what `fitted` does, for the size of another file."""
    if least_size(other) <= parsed.size <= other.size:
        return parsed
    texts = other.source or other.sides[0].texts
    return fitted(parsed, least_size(other), texts[0] or "")


def fitted_first(first: ParsedFile, other: ParsedFile) -> ParsedFile:
    """Return the file that sets the order, fitted to another unless that has rows to give up."""
    if first.size < other.size and fitted_to(other, first) is not other:
        return first
    return fitted_to(first, other)


def own_ids(parsed: ParsedFile) -> list[str] | None:
    """Return a unique id for each row of a file that sets the order, or None if it has no ids.

    The file's ids may start again in each document. If they repeat otherwise, it is refused.
    """
    if not parsed.ids:
        if parsed.format in RECORD_FORMATS and parsed.documents and _are_unique(parsed.documents):
            return parsed.documents
        return None
    for ids in ids_of_file(parsed):
        if _are_unique(ids):
            return ids
    raise _wrong_ids(parsed, f"{_repeats_message(parsed, parsed.ids)}.")


def _wrong_ids(parsed: ParsedFile, message: str) -> InputError:
    """Return the refusal of ids that may not be the segments' at all. A table has a choice."""
    if parsed.format in ("xml", "sgml"):
        return InputError(message)
    return UnclearColumnsError(
        message,
        "If these are not the segments' ids, name their column with --id-column, or go by the "
        "order of the rows with --id-column none.",
    )


def least_size(parsed: ParsedFile) -> int:
    """Return the number of a file's rows, not counting last blank lines that may not be meant."""
    if parsed.ids or parsed.format not in ("text", "tsv", "csv", "excel"):
        return parsed.size
    columns = [parsed.source or [], *(side.texts for side in parsed.sides)]
    return max(map(filled, columns))


def texts_in(order: Order, side: TargetSide) -> list[str | None]:
    """Return the text that a side has for each segment of the test set, or None for a gap."""
    return [None if row is None else side.texts[row] for row in order]


def refuse_gaps(
    parsed: ParsedFile, side: TargetSide, order: Order, gaps: list[int], test_set: TestSetText
) -> None:
    """Refuse the file if there are any `gaps`: segments whose rows have no text for `side`."""
    if not gaps:
        return
    rows = [order[at] or 0 for at in gaps]
    if test_set.ids:
        ids = [test_set.ids[at] for at in gaps]
    else:
        ids = [parsed.ids[row] if parsed.ids else str(row + 1) for row in rows]
    in_side = f"in {shown(side.name)}, " if side.name else ""
    raise InputError(
        f"{parsed.place(rows[0])}: {in_side}the text is missing for {counted(len(gaps), 'id')}: "
        f"{listed(ids)}. Give each a text, if only an empty one."
    )


def _best_pairing(parsed: ParsedFile, test_set: TestSetText) -> _IdPairing | None:
    """Return the first pairing that shares the most ids, or None if the file implies no ids."""
    best = None
    for test_set_ids in _ids_of_test_set(test_set):
        for file_ids in ids_of_file(parsed):
            shared = len(set(test_set_ids).intersection(file_ids))
            if best is None or shared > best.shared:
                best = _IdPairing(file_ids, test_set_ids, shared)
            if shared == test_set.size:
                return best
    return best


def _goes_by_id(parsed: ParsedFile, test_set: TestSetText, shared: int) -> bool:
    file_has_ids = bool(parsed.ids) or parsed.format in RECORD_FORMATS or shared > 0
    if test_set.ids and file_has_ids:
        return True
    # Ids that the test set only implies, such as line numbers, count where most of them are
    # there. Ids that the file only implies, by its documents, count where all of them are.
    are_most_shared = shared > max(parsed.size, test_set.size) / 2
    return are_most_shared and (bool(parsed.ids) or shared == test_set.size)


def ids_of_file(parsed: ParsedFile) -> Iterator[list[str]]:
    """Yield each way in which the file may name its rows, the likeliest first."""
    ids, documents = parsed.ids, parsed.documents
    if ids:
        yield ids
        # WMT's ids hold their document already.
        if documents and documents != ids and parsed.format not in ("xml", "sgml"):
            yield [f"{document}:{id}" for document, id in zip(documents, ids, strict=True)]
            if _are_unique(documents):
                yield documents
    elif documents:
        yield documents
        yield _numbered_within(documents)


def _ids_of_test_set(test_set: TestSetText) -> Iterator[list[str]]:
    """Yield the test set's own ids, or else each kind of id that it implies."""
    if not test_set.ids:
        for start in (1, 0):
            yield list(map(str, range(start, start + test_set.size)))
    yield from telling_ids(test_set)


def telling_ids(test_set: TestSetText) -> Iterator[list[str]]:
    """Yield each kind of id that can tell this test set from another, which line numbers can't."""
    if test_set.ids:
        yield test_set.ids
    elif test_set.documents:
        if _are_unique(test_set.documents):
            yield test_set.documents
        yield _numbered_within(test_set.documents)


def _are_unique(ids: list[str]) -> bool:
    return len(set(ids)) == len(ids)


def _numbered_within(documents: list[str]) -> list[str]:
    """Return ids such as a:1, a:2 and b:1, given the document of each segment."""
    seen: Counter[str] = Counter()
    ids = []
    for document in documents:
        seen[document] += 1
        ids.append(f"{document}:{seen[document]}")
    return ids


def _by_id(parsed: ParsedFile, pairing: _IdPairing, test_set: TestSetText) -> Order:
    file_ids, test_set_ids = pairing.file_ids, pairing.test_set_ids
    rows = {id: row for row, id in enumerate(file_ids)}
    known = set(test_set_ids)
    # Test suites that this test set does not hand out harm no score.
    scored_ids = file_ids if parsed.scored is None else compress(file_ids, parsed.scored)
    extra = list(dict.fromkeys(id for id in scored_ids if id not in known))
    missing = [id for id in test_set.only_scored(test_set_ids) if id not in rows]
    faults = []
    if len(rows) < len(file_ids):
        faults.append(_repeats_message(parsed, file_ids))
    if extra:
        place = parsed.place(rows[extra[0]])
        faults.append(f"{place}: {counted(len(extra), 'extra id')}: {listed(extra)}")
    if missing:
        faults.append(f"{parsed.label}: {counted(len(missing), 'missing id')}: {listed(missing)}")
    if faults:
        message = ". ".join(faults) + "."
        are_mostly_known = len(rows.keys() & known) > len(file_ids) / 2
        raise InputError(message) if are_mostly_known else _wrong_ids(parsed, message)
    return list(map(rows.get, test_set_ids))


def _repeats_message(parsed: ParsedFile, ids: list[str]) -> str:
    seen: set[str] = set()
    rows = []
    for row, id in enumerate(ids):
        if id in seen:
            rows.append(row)
        seen.add(id)
    repeats = list(dict.fromkeys(ids[row] for row in rows))
    return f"{parsed.place(rows[0])}: {counted(len(repeats), 'repeated id')}: {listed(repeats)}"


def _by_position(parsed: ParsedFile, test_set: TestSetText, against: str) -> Order:
    fewest_rows = least_size(parsed)

    def can_have(count: int) -> bool:
        """Return whether the file has that many rows, if enough of its last blank lines count."""
        return fewest_rows <= count <= parsed.size

    if can_have(test_set.size):
        return range(test_set.size)
    # The file may have test suites that the test set lacks.
    if parsed.scored and sum(parsed.scored) == test_set.size:
        return list(compress(range(parsed.size), parsed.scored))
    guide = test_set.references[0] if test_set.sources is None else test_set.sources
    column = parsed.sides[0].texts if parsed.sides else (parsed.source or [])
    texts = [text or "" for text in column]
    due = str(test_set.size)
    if test_set.scored:
        # The file may leave out what is not scored, if it is then in step.
        scored_guide = test_set.only_scored(guide)
        count = len(scored_guide)
        has_source = test_set.sources is not None
        if can_have(count) and is_in_step(scored_guide, texts[:count], is_source=has_source):
            rows = iter(range(parsed.size))
            return [next(rows) if is_scored else None for is_scored in test_set.scored]
        due += f" ({count} without those that are not scored)"
    found = fewest_rows if fewest_rows > test_set.size else parsed.size
    noun = "line" if parsed.format == "text" else "segment"
    message = f"{parsed.label} has {counted(found, noun)}, but {against} has {due}."
    hint = _what_is_not_text(texts, guide, against) or _where_it_slips(guide, texts[:found], noun)
    raise InputError(f"{message} {hint}" if hint else message)


def _what_is_not_text(texts: list[str], guide: list[str], against: str) -> str | None:
    """Return sentences on what a file or its test set is, if it is not plain text."""
    if layout := layout_warning(texts, is_output=True):
        return layout
    layout = layout_warning(guide)
    return f"In {against}: {layout}" if layout else None


def _where_it_slips(guide: list[str], texts: list[str], noun: str) -> str | None:
    """Return a sentence on where a file of the wrong length goes wrong, if that can be told."""
    if len(texts) > len(guide) and sum(map(bool, texts)) == len(guide):
        return f"It has blank lines between its segments, from {noun} {texts.index('') + 1}."
    line = find_slip(guide, texts)
    if line is None:
        return None
    if line > min(len(guide), len(texts)):
        return f"Judging by lengths, it is in step up to {noun} {line - 1}: look at its end."
    cause = "missing or joined to another" if len(texts) < len(guide) else "extra or split in two"
    return f"Judging by lengths, it slips near {noun} {line}, where one is {cause}."
