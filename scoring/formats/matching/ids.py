"""Matching a file's rows by their ids, or by those that line numbers and documents imply."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

from scoring.errors import InputError
from scoring.formats.common.audio import only_count
from scoring.formats.common.messages import counted, listed
from scoring.formats.common.model import RECORD_FORMATS, TestSetText, UnclearColumnsError
from scoring.formats.matching.orders import Order
from scoring.formats.parsed import ParsedFile


@dataclass(frozen=True)
class _IdPairing:
    """One way to name a file's rows, one way to name a test set's segments, and their overlap."""

    file_ids: list[str]
    test_set_ids: list[str]
    shared: int


def order_by_id(parsed: ParsedFile, test_set: TestSetText) -> Order | None:
    """Return the order that ids give, or None if they give none. Wrong ids are refused."""
    pairing = _best_pairing(parsed, test_set)
    if pairing and _goes_by_id(parsed, test_set, pairing.shared):
        return _by_id(parsed, pairing, test_set)
    return None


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


def _best_pairing(parsed: ParsedFile, test_set: TestSetText) -> _IdPairing | None:
    """Return the first pairing that shares the most ids, or None if the file implies no ids."""
    best = None
    if not (kinds_of_file_ids := list(ids_of_file(parsed))):
        return None
    for test_set_ids in _ids_of_test_set(test_set):
        for file_ids in kinds_of_file_ids:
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
    if test_set.audio and only_count(test_set.audio):
        yield test_set.audio


def telling_ids(test_set: TestSetText) -> Iterator[list[str]]:
    """Yield each kind of id that can tell this test set from another, which line numbers can't."""
    if test_set.ids:
        yield test_set.ids
    elif test_set.documents:
        if _are_unique(test_set.documents):
            yield test_set.documents
        yield _numbered_within(test_set.documents)
    if test_set.audio and _are_unique(test_set.audio) and not only_count(test_set.audio):
        yield test_set.audio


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
