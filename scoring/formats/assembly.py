"""Reading a test set from its files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import NO_SELECTION, Selection, TestSetText
from scoring.formats.matching import Order, arrange, least_size, own_ids, refuse_gaps, texts_in
from scoring.formats.parsed import ParsedFile
from scoring.formats.reading import given_files
from scoring.formats.streams.content import Content, filled
from scoring.formats.streams.files import File
from scoring.formats.tables.documents import split_documents

T = TypeVar("T")


def read_test_set(
    source: File | None,
    references: Sequence[File] = (),
    documents: File | None = None,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> TestSetText:
    """A file that holds both the source and references may be given alone, as either."""
    parts = parse_test_set_files(source, references, selection, limits)
    return assemble(parts, Content(documents, limits) if documents else None)


def parse_test_set_files(
    source: File | None, references: Sequence[File], selection: Selection, limits: Limits
) -> list[ParsedFile]:
    contents = [Content(file, limits) for file in (source, *references) if file]
    if not contents:
        raise InputError("A test set needs a source or a reference.")
    return [file.read() for file in given_files(contents, selection, has_source=bool(source))]


def assemble(
    parts: Sequence[ParsedFile], documents: Content | None, at_least: int = 0
) -> TestSetText:
    """The first part sets the order. Of its last blank lines, those count that another fills."""
    first = parts[0]
    lines = [line for batch in documents.lines() for line in batch] if documents else []
    size = least_size(first)
    if not size:
        raise InputError(f"{first.label} holds no text.")
    others = [at_least, filled(lines), *map(least_size, parts[1:])]
    size = max(size, *(count for count in others if count <= first.size), 0)
    guide = first.source or [text or "" for text in first.sides[0].texts]
    frame = TestSetText(guide[:size], [], ids=own_ids(first))
    frame = _with_labels(frame, first, range(size))
    if documents:
        frame = _with_documents(frame, lines, documents, first.label)

    orders: list[Order] = [range(size)]
    warnings = [warning for part in parts for warning in part.warnings]
    for part in parts[1:]:
        order, is_by_id = arrange(part, frame, first.label)
        if not is_by_id and not frame.ids and None not in order and (ids := own_ids(part)):
            frame = replace(frame, ids=_picked(ids, order, ""))
        frame = _with_labels(frame, part, order)
        orders.append(order)
    references = [
        reference
        for part, order in zip(parts, orders, strict=True)
        for reference in _references(part, order, frame, warnings)
    ]
    if references and not frame.only_scored(references[0]):
        raise InputError(f"{first.label} holds only test suites, which are not scored.")
    meta = dict(first.meta)
    for part in parts[1:]:
        warnings += label_warnings(part, meta)
        if lang := meta.get("target_lang") or part.meta.get("target_lang"):
            meta["target_lang"] = lang
    return replace(
        frame,
        sources=frame.sources if first.source else None,
        references=references,
        format=first.format,
        meta=meta,
        warnings=list(dict.fromkeys(warnings)),
    )


def label_warnings(part: ParsedFile, meta: dict[str, object]) -> list[str]:
    return [
        f"{part.label} names the {what} “{shown(ours)}”, where the test set has "
        f"“{shown(str(theirs))}”."
        for key, what in (("set", "set"), ("target_lang", "language"))
        if (ours := part.meta.get(key)) and (theirs := meta.get(key))
        if ours.lower() != str(theirs).lower()
    ]


def _picked(items: Sequence[T], order: Order, gap: T) -> list[T]:
    return [gap if row is None else items[row] for row in order]


def _with_labels(frame: TestSetText, part: ParsedFile, order: Order) -> TestSetText:
    """Add what this part knows of the segments, and no earlier one did."""
    if part.documents and not frame.documents and None not in order:
        frame = replace(frame, documents=_picked(part.documents, order, ""))
    if part.domains and not frame.domains:
        frame = replace(frame, domains=_picked(part.domains, order, ""))
    if part.scored and not all(scored := _picked(part.scored, order, True)):
        before = frame.scored or scored
        frame = replace(frame, scored=[a and b for a, b in zip(before, scored, strict=True)])
    return frame


def _with_documents(
    frame: TestSetText, lines: list[str], content: Content, against: str
) -> TestSetText:
    if (count := filled(lines)) != frame.size:
        raise InputError(
            f"{content.label} has {counted(count, 'line')}, but {against} has {frame.size}. "
            "It must name the document of each segment."
        )
    documents, domains = split_documents(lines[:count], content)
    return replace(frame, documents=documents, domains=domains or frame.domains)


def _references(
    part: ParsedFile, order: Order, frame: TestSetText, warnings: list[str]
) -> list[list[str]]:
    """One of a file's references may lack a segment, if another has it."""
    sides = [texts_in(order, side) for side in part.sides]
    scored = frame.only_scored(range(frame.size))
    if sides:
        gaps = [at for at in scored if all(texts[at] is None for texts in sides)]
        refuse_gaps(part, part.sides[0], order, gaps, frame)
    for side, texts in zip(part.sides, sides, strict=True):
        if ids := [frame.ids[at] if frame.ids else at + 1 for at in scored if texts[at] is None]:
            warnings.append(
                f"{part.label}: the reference {shown(side.name or 'without a name')} lacks "
                f"{counted(len(ids), 'segment')}, where only the others count: {listed(ids)}."
            )
    return [[text or "" for text in texts] for texts in sides]
