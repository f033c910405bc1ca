"""Putting a file's rows in a test set's order: by id where both have ids, else by position."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from scoring.errors import InputError
from scoring.formats.checks.shifts import find_shifts, find_slip
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import TestSetText
from scoring.formats.parsed import ParsedFile, TargetSide
from scoring.formats.streams.content import filled

# For each segment of the test set, its row in the file. None only where it is not scored.
Order = Sequence[int | None]


def arrange(
    part: ParsedFile, test_set: TestSetText, against: str = "the test set"
) -> tuple[Order, bool]:
    """The order, and whether ids gave it."""
    pairs = ((ours, theirs) for theirs in _ids_due(test_set) for ours in _ids_offered(part))
    best, overlap = None, -1
    for ours, theirs in pairs:
        if (count := len(set(theirs).intersection(ours))) > overlap:
            best, overlap = (ours, theirs), count
        if count == test_set.size:
            break
    # Ids that the test set only implies, as line numbers, count where most of them are there.
    is_implied = 2 * overlap > max(part.size, test_set.size) and (
        part.ids or overlap == test_set.size
    )
    has_ids = part.ids or part.format == "jsonl" or overlap > 0
    if best and (is_implied or (test_set.ids and has_ids)):
        return _by_id(part, *best, test_set), True
    own_ids(part)
    return _by_position(part, test_set, against), False


def own_ids(part: ParsedFile) -> list[str] | None:
    """The ids of a file that sets the order. They may start again in each document."""
    if not part.ids:
        is_unique = part.documents and len(set(part.documents)) == part.size
        return part.documents if is_unique and part.format == "jsonl" else None
    for ids in _ids_offered(part):
        if len(set(ids)) == part.size:
            return ids
    raise InputError(f"{_repeats(part, part.ids)}.")


def texts_in(order: Order, side: TargetSide) -> list[str | None]:
    return [None if row is None else side.texts[row] for row in order]


def refuse_gaps(
    part: ParsedFile, side: TargetSide, order: Order, gaps: list[int], test_set: TestSetText
) -> None:
    """`gaps` are the segments whose rows have no text for `side`."""
    if not gaps:
        return
    rows = [order[at] or 0 for at in gaps]
    ids = test_set.ids and [test_set.ids[at] for at in gaps]
    ids = ids or [part.ids[row] if part.ids else str(row + 1) for row in rows]
    raise InputError(
        f"{part.place(rows[0])}: {f'in {shown(side.name)}, ' if side.name else ''}the text is "
        f"missing for {counted(len(gaps), 'id')}: {listed(ids)}. Give each a text, if only an "
        "empty one."
    )


def _ids_offered(part: ParsedFile) -> Iterator[list[str]]:
    if part.ids:
        yield part.ids
        if part.documents and part.format not in ("xml", "sgml") and part.documents != part.ids:
            yield [f"{name}:{id}" for name, id in zip(part.documents, part.ids, strict=True)]
            yield from [part.documents] if len(set(part.documents)) == part.size else []
    elif part.documents:
        yield part.documents
        yield _numbered_within(part.documents)


def _ids_due(test_set: TestSetText) -> Iterator[list[str]]:
    if test_set.ids:
        yield test_set.ids
        return
    for start in (1, 0):
        yield list(map(str, range(start, start + test_set.size)))
    if test_set.documents:
        yield from [test_set.documents] if len(set(test_set.documents)) == test_set.size else []
        yield _numbered_within(test_set.documents)


def _numbered_within(documents: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    ids = []
    for name in documents:
        seen[name] += 1
        ids.append(f"{name}:{seen[name]}")
    return ids


def _by_id(part: ParsedFile, ours: list[str], theirs: list[str], test_set: TestSetText) -> Order:
    rows = {id: row for row, id in enumerate(ours)}
    known = set(theirs)
    missing = [id for id in test_set.only_scored(theirs) if id not in rows]
    # Test suites that this test set does not hand out harm no score.
    scored = ours if part.scored is None else compress(ours, part.scored)
    extra = list(dict.fromkeys(id for id in scored if id not in known))
    faults = [_repeats(part, ours)] if len(rows) < len(ours) else []
    if extra:
        place = part.place(rows[extra[0]])
        faults.append(f"{place}: {counted(len(extra), 'extra id')}: {listed(extra)}")
    if missing:
        faults.append(f"{part.label}: {counted(len(missing), 'missing id')}: {listed(missing)}")
    if faults:
        raise InputError(". ".join(faults) + ".")
    return list(map(rows.get, theirs))


def _repeats(part: ParsedFile, ids: list[str]) -> str:
    first: dict[str, int] = {}
    rows = [row for row, id in enumerate(ids) if first.setdefault(id, row) != row]
    names = list(dict.fromkeys(ids[row] for row in rows))
    return f"{part.place(rows[0])}: {counted(len(names), 'repeated id')}: {listed(names)}"


def least_size(part: ParsedFile) -> int:
    """A file's rows, less the last ones if they are blank lines that may not be meant."""
    if part.ids or part.format not in ("text", "tsv", "csv"):
        return part.size
    return max(map(filled, [part.source or [], *(side.texts for side in part.sides)]))


def _by_position(part: ParsedFile, test_set: TestSetText, against: str) -> Order:
    least, size = least_size(part), test_set.size
    if least <= size <= part.size:
        return range(size)
    if part.scored and sum(part.scored) == size:
        return list(compress(range(part.size), part.scored))
    guide = test_set.references[0] if test_set.sources is None else test_set.sources
    texts = [text or "" for text in (part.sides[0].texts if part.sides else part.source or ())]
    due = str(size)
    if test_set.scored:
        scored = test_set.only_scored(guide)
        if least <= len(scored) <= part.size and not find_shifts(scored, texts[: len(scored)]):
            rows = iter(range(part.size))
            return [next(rows) if is_scored else None for is_scored in test_set.scored]
        due = f"{size} ({len(scored)} without those that are not scored)"
    count = least if least > size else part.size
    noun = "line" if part.format == "text" else "segment"
    raise InputError(
        f"{part.label} has {counted(count, noun)}, but {against} has {due}."
        f"{_slip(guide, texts[:count], noun)}"
    )


def _slip(guide: list[str], texts: list[str], noun: str) -> str:
    if len(texts) > len(guide) and sum(map(bool, texts)) == len(guide):
        return f" It has blank lines between its segments, from {noun} {texts.index('') + 1}."
    line = find_slip(guide, texts)
    if line is None:
        return ""
    if line > min(len(guide), len(texts)):
        return f" Judging by lengths, it is in step up to {noun} {line - 1}: look at its end."
    cause = "missing or joined to another" if len(texts) < len(guide) else "extra or split in two"
    return f" Judging by lengths, it slips near {noun} {line}, where one is {cause}."
