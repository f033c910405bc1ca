"""Reading a test set from its files."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, TypeVar

from scoring.errors import InputError
from scoring.formats.common.audio import names_audio
from scoring.formats.common.languages import same_language
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, listed, shown, what_was_read
from scoring.formats.common.model import NO_SELECTION, Selection, SourceMeta, TestSetText
from scoring.formats.matching import Arrangement, arrange
from scoring.formats.matching.ids import own_ids
from scoring.formats.matching.orders import Order, refuse_gaps, texts_in
from scoring.formats.matching.sizes import fitted_first, fitted_to, least_size
from scoring.formats.parsed import ParsedFile
from scoring.formats.reading import given_files
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File
from scoring.formats.streams.sides import SideFiles, side_files

if TYPE_CHECKING:
    from scoring.formats.documents import DocumentLabels

T = TypeVar("T")


def read_test_set(
    source: File | None,
    references: Sequence[File] = (),
    documents: File | None = None,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> TestSetText:
    """Read a test set. A file with both source and references may be given alone, as either."""
    sides = sides_of_test_set(source, references, selection, limits)
    files = parse_sides(sides, limits)
    documents_content = Content(documents, limits) if documents else None
    return with_archives(assemble(files, documents_content, selection=selection), sides)


def sides_of_test_set(
    source: File | None, references: Sequence[File], selection: Selection, limits: Limits
) -> SideFiles:
    """Return a test set's files, with the sides of each archive in its place."""
    files = [file for file in (source, *references) if file]
    if not files:
        raise InputError("A test set needs a source or a reference.")
    return side_files(files, selection, limits, has_source=bool(source), streamed=False)


def parse_sides(sides: SideFiles, limits: Limits) -> list[ParsedFile]:
    contents = [Content(file, limits) for file in sides.files]
    given = given_files(contents, sides.selection, has_source=sides.has_source)
    first, *others = [file.read() for file in given]
    first.meta = sides.languages | first.meta
    return [first, *others]


def with_archives(test_set: TestSetText, sides: SideFiles) -> TestSetText:
    """Return the test set with what there is to say of any archives that its files came from."""
    return replace(
        test_set,
        readings=[*sides.readings, *test_set.readings],
        warnings=list(dict.fromkeys([*sides.warnings, *test_set.warnings])),
    )


def assemble(
    files: Sequence[ParsedFile],
    documents: Content | None,
    at_least: int = 0,
    selection: Selection = NO_SELECTION,
) -> TestSetText:
    """Join parsed files into a test set, in the order of the first.

    Blank lines at the end of the first file are segments only as far as another file has text for
    them, or as far as `at_least` asks.
    """
    first, *others = files
    first = fitted_first(first, others[0]) if others else first
    others = [fitted_to(parsed, first) for parsed in others]
    files = [first, *others]
    labels = _read_documents(documents, first, selection) if documents else None
    size = _size(
        first, [at_least, len(labels.documents) if labels else 0, *map(least_size, others)]
    )
    # The outline has the ids and labels that are known so far. Where there is no source, the first
    # reference stands in for it, so that the other files can be held against its lengths.
    guide = first.source or [text or "" for text in first.sides[0].texts]
    if is_audio(first, selection):
        outline = TestSetText(None, [], ids=own_ids(first), audio=guide[:size])
    else:
        outline = TestSetText(guide[:size], [], ids=own_ids(first))
    outline = _with_labels(outline, first, range(size))
    if labels:
        labels.require_size(size, first.label)
        domains = labels.domains or outline.domains
        outline = replace(outline, documents=labels.documents, domains=domains)

    arrangements = [Arrangement(range(size), first.choices)]
    for parsed in others:
        arranged = arrange(parsed, outline, first.label)
        if not arranged.is_by_id:
            outline = _with_ids(outline, parsed, arranged.order)
        outline = _with_labels(outline, parsed, arranged.order)
        arrangements.append(arranged)

    warnings: list[str] = []
    readings, references = [], []
    for parsed, arranged in zip(files, arrangements, strict=True):
        warnings += [*parsed.warnings, *arranged.warnings]
        readings.append(what_was_read(parsed.label, arranged.choices))
        references += _references(parsed, arranged.order, outline, warnings)
    if labels:
        warnings += labels.reader.warnings
        readings.append(labels.reader.reading)
    if references and not outline.only_scored(references[0]):
        raise InputError(f"{first.label} holds only test suites, which are not scored.")
    refuse_references_as_labels(outline, references)
    meta = _joined_meta(first, others, warnings)
    return replace(
        outline,
        sources=outline.sources if first.source else None,
        references=references,
        stated_size=size,
        format=first.format,
        meta=meta,
        warnings=list(dict.fromkeys(warnings)),
        readings=list(filter(None, readings)),
    )


def label_warnings(parsed: ParsedFile, test_set_meta: SourceMeta) -> list[str]:
    """Return a warning for a set's name or a language that differs from the test set's."""
    warnings = []
    for what, found, due in (
        ("set", parsed.meta.get("set"), test_set_meta.get("set")),
        ("language", parsed.meta.get("target_lang"), test_set_meta.get("target_lang")),
    ):
        if not found or not due or found.lower() == due.lower():
            continue
        if what == "set" or not same_language(found, due):
            warnings.append(
                f"{parsed.label} names the {what} “{shown(found)}”, where the test set has "
                f"“{shown(due)}”."
            )
    return warnings


def is_audio(first: ParsedFile, selection: Selection) -> bool:
    """Return whether the file has a source, and that only names audio."""
    if not first.source:
        return False
    if selection.source_is:
        return selection.source_is == "audio"
    return first.has_audio_column or names_audio(first.source)


def _size(first: ParsedFile, other_sizes: list[int]) -> int:
    """Return the number of segments: the largest size that the first file's blank lines allow."""
    size = least_size(first)
    if not size:
        raise InputError(f"{first.label} holds no text.")
    possible = [count for count in other_sizes if count <= first.size]
    return max([size, *possible])


def _in_order(items: Sequence[T], order: Order, gap: T) -> list[T]:
    return [gap if row is None else items[row] for row in order]


def _with_ids(outline: TestSetText, parsed: ParsedFile, order: Order) -> TestSetText:
    """Add the ids of a file that has one for every segment, if no earlier file had any."""
    if outline.ids or None in order:
        return outline
    ids = own_ids(parsed)
    return replace(outline, ids=_in_order(ids, order, "")) if ids else outline


def _with_labels(outline: TestSetText, parsed: ParsedFile, order: Order) -> TestSetText:
    """Add what this file knows of the segments, and no earlier one did."""
    if parsed.keys and not outline.keys and None not in order:
        keys = {name: _in_order(key, order, "") for name, key in parsed.keys.items()}
        outline = replace(outline, keys=keys)
    if parsed.documents and not outline.documents and None not in order:
        outline = replace(outline, documents=_in_order(parsed.documents, order, ""))
    if parsed.domains and not outline.domains:
        outline = replace(outline, domains=_in_order(parsed.domains, order, ""))
    scored = _in_order(parsed.scored, order, True) if parsed.scored else []
    if all(scored):
        return outline
    # A segment is scored only if no file says otherwise.
    if outline.scored:
        scored = [here and earlier for here, earlier in zip(scored, outline.scored, strict=True)]
    return replace(outline, scored=scored)


def _read_documents(content: Content, first: ParsedFile, selection: Selection) -> "DocumentLabels":
    # The readers of tables would slow the start of a command that has only plain text.
    from scoring.formats.documents import read_documents, selection_for_documents

    sizes = range(least_size(first), first.size + 1)
    return read_documents(content, sizes, selection_for_documents(selection, first.format))


def _references(
    parsed: ParsedFile, order: Order, outline: TestSetText, warnings: list[str]
) -> list[list[str]]:
    """Return the references of one file, in order.

    One of them may lack a scored segment if another has it. That adds to `warnings`.
    """
    if not parsed.sides:
        return []
    references = [texts_in(order, side) for side in parsed.sides]
    scored = outline.only_scored(range(outline.size))
    gaps_in_all = [at for at in scored if all(texts[at] is None for texts in references)]
    refuse_gaps(parsed, parsed.sides[0], order, gaps_in_all, outline)
    for side, texts in zip(parsed.sides, references, strict=True):
        lacking = [outline.id_at(at) for at in scored if texts[at] is None]
        if lacking:
            warnings.append(
                f"{parsed.label}: the reference {shown(side.name or 'without a name')} lacks "
                f"{counted(len(lacking), 'segment')}, where only the others count: "
                f"{listed(lacking)}."
            )
    return [[text or "" for text in texts] for texts in references]


def refuse_references_as_labels(outline: TestSetText, references: list[list[str]]) -> None:
    """Refuse ids, documents or domains that are the references, as they are handed out."""
    kinds = {"ids": outline.ids, "document ids": outline.documents, "domains": outline.domains}
    kinds["names of the audio"] = outline.audio
    for (kind, labels), texts in product(kinds.items(), references):
        pairs = zip(labels or (), texts, strict=False)
        if sum(label == text and not text.isdigit() for label, text in pairs) > len(texts) / 2:
            raise InputError(f"The {kind} are the references, which participants must not get.")


def _joined_meta(first: ParsedFile, others: list[ParsedFile], warnings: list[str]) -> SourceMeta:
    """Return the first file's labels, with the first target language that any file names.

    Labels that disagree add to `warnings`.
    """
    meta = first.meta.copy()
    for parsed in others:
        warnings.extend(label_warnings(parsed, meta))
        if not meta.get("target_lang") and parsed.meta.get("target_lang"):
            meta["target_lang"] = parsed.meta["target_lang"]
    return meta
