"""Taking a WMT file's blocks as a source, references or systems."""

from collections import defaultdict
from typing import cast

from scoring.errors import InputError
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import DocumentMeta, Selection, SourceMeta
from scoring.formats.parsed import GivenAs, ParsedFile, TargetSide, limit_texts
from scoring.formats.wmt.blocks import Block, Document, WmtFile
from scoring.formats.wmt.renumbering import is_renumbered, note_renumbering
from scoring.formats.wmt.sides import choose_sides, group_into_sides, stated_languages

_KIND_NAMES = {"src": "a source", "ref": "a reference", "hyp": "a system's output"}

# This gives the document and the line of each segment, by its full id, in the file's order.
_Places = dict[str, tuple[Document, int]]


def parse_wmt(file: WmtFile, role: GivenAs, selection: Selection) -> ParsedFile:
    by_kind = file.finish()
    parsed = ParsedFile(file.content.label, file.format, size=0, warnings=list(file.warnings))
    sources, offered = _choose_blocks(by_kind, role, parsed)
    sides = choose_sides(offered, role, selection, parsed)
    targets = [block for blocks in sides.values() for block in blocks]
    _restore_source_ids(by_kind.get("src", []), targets, parsed, is_source_read=bool(sources))

    places: _Places = {}
    if sources:
        parsed.source = list(_texts_by_id(sources, places, file, "the source").values())
    texts_by_side = {
        name: _texts_by_id(blocks, places, file, name) for name, blocks in sides.items()
    }
    if parsed.source:
        _refuse_ids_beyond_source(places, len(parsed.source), file)
    file.content.limit_segments(len(places))
    limit_texts(file.content, len(sides), len(places))

    # A file of one system goes by the file's name, unless it is a whole campaign's.
    is_campaign = "ref" in by_kind and "hyp" in by_kind
    keeps_names = role is not GivenAs.OUTPUT or len(sides) > 1 or is_campaign
    for name, texts in texts_by_side.items():
        side_name = name if name and keeps_names else None
        parsed.sides.append(TargetSide(side_name, list(map(texts.get, places))))
    _label_rows(parsed, places)
    if sources and sides:
        _leave_untranslated_unscored(parsed, _translated(offered, targets))
    parsed.meta = _meta(file, sources, targets)
    return parsed


def _choose_blocks(
    by_kind: dict[str, list[Block]], role: GivenAs, parsed: ParsedFile
) -> tuple[list[Block], list[Block]]:
    """Return the blocks to read as the source, and those to read as references or outputs."""
    kind = _kind_to_read(by_kind, role, parsed)
    parsed.may_be_source = kind == "src"
    if role.is_source:
        takes_references = role is GivenAs.SOURCE_FIRST and kind == "src"
        references = by_kind.get("ref", []) if takes_references else []
        return by_kind[kind], references
    sources = by_kind.get("src", []) if role.takes_source and kind != "src" else []
    return sources, by_kind[kind]


def _kind_to_read(by_kind: dict[str, list[Block]], role: GivenAs, parsed: ParsedFile) -> str:
    """Return the kind of block that the file was given for, or else the nearest that it has.

    Where a file lacks the kind that is due, its label is probably just wrong.
    """
    if role is GivenAs.OUTPUT:
        preferred = ["hyp", "any", "ref", "src"]
    elif role.is_source:
        preferred = ["src", "ref", "any", "hyp"]
    else:
        preferred = ["ref", "any", "hyp", "src"]
    due = preferred[0]
    kind = next(kind for kind in preferred if kind in by_kind)
    if kind in (due, "any"):
        return kind
    if parsed.format == "xml" and role is not GivenAs.OUTPUT:
        if role.is_source:
            raise InputError(f"{parsed.label} holds no source: it has no <src>.")
        if kind == "src" or len(group_into_sides(by_kind[kind], parsed)) > 1:
            raise InputError(f"{parsed.label} holds no references: it has no <ref>.")
    parsed.warnings.append(
        f"{parsed.label} is marked as {_KIND_NAMES[kind]}, and is read as {_KIND_NAMES[due]}."
    )
    return kind


def _restore_source_ids(
    sources: list[Block], targets: list[Block], parsed: ParsedFile, *, is_source_read: bool
) -> None:
    """Give renumbered blocks the ids of the file's own source, if anything that is read has those.

    Where all that is read is renumbered, only the test set can tell which ids are due.
    """
    due: defaultdict[str, list[str]] = defaultdict(list)
    for block in sources:  # A document may come in several parts.
        due[block.document.key] += block.numbers()
    renumbered = [one for one in targets if is_renumbered(one.numbers(), due[one.document.key])]
    documents = {block.document.key for block in renumbered}
    blocks_there = sum(block.document.key in documents for block in targets)
    if renumbered and (is_source_read or len(renumbered) < blocks_there):
        for block in renumbered:
            block.renumber(due[block.document.key])
        note_renumbering(parsed, len(documents))


def _texts_by_id(blocks: list[Block], places: _Places, file: WmtFile, name: str) -> dict[str, str]:
    """Return the texts of one side by their full ids, and add the new ids to `places`."""
    texts: dict[str, str] = {}
    lines_of_repeats: dict[str, int] = {}
    for block in blocks:
        for number, text, line in block.segments:
            id = f"{block.document.key}:{number}"
            if id in texts:
                lines_of_repeats.setdefault(id, line)
            texts[id] = text
            if id not in places:
                places[id] = block.document, line
    if repeats := list(lines_of_repeats):
        in_side = f" in {shown(name)}" if name else ""
        raise InputError(
            f"{file.content.at(lines_of_repeats[repeats[0]])}: "
            f"{counted(len(repeats), 'repeated id')}{in_side}: {listed(repeats)}."
        )
    return texts


def _refuse_ids_beyond_source(places: _Places, source_size: int, file: WmtFile) -> None:
    if len(places) > source_size:
        extra_ids = list(places)[source_size:]
        _document, line = places[extra_ids[0]]
        raise InputError(
            f"{file.content.at(line)}: the references have "
            f"{counted(len(extra_ids), 'extra id')} that the source lacks: {listed(extra_ids)}."
        )


def _label_rows(parsed: ParsedFile, places: _Places) -> None:
    """Fill in the id, line, document and domain of each row, and whether it is scored."""
    documents = [document for document, _line in places.values()]
    has_collections = len({document.collection for document in documents}) > 1
    domains = [_domain(document, has_collections) for document in documents]
    parsed.size = len(places)
    parsed.ids = list(places)
    parsed.lines = [line for _document, line in places.values()]
    parsed.documents = [document.key for document in documents]
    parsed.domains = domains if any(domains) else None
    parsed.scored = [not document.labels.get("testsuite") for document in documents]


def _domain(document: Document, has_collections: bool) -> str:
    if stated := document.labels.get("domain") or document.labels.get("genre"):
        return stated
    return document.collection if has_collections else ""


def _translated(offered: list[Block], chosen: list[Block]) -> set[str]:
    """Return the keys of the documents that have any reference in the language that is read."""
    labels = {block.lang for block in chosen}
    return {block.document.key for block in offered if block.lang in labels}


def _leave_untranslated_unscored(parsed: ParsedFile, translated: set[str]) -> None:
    """Score only the documents whose keys are in `translated`, and warn of the others."""
    rows = list(zip(parsed.documents or (), parsed.scored or (), strict=True))
    scored_documents = dict.fromkeys(document for document, is_scored in rows if is_scored)
    untranslated = [document for document in scored_documents if document not in translated]
    if untranslated:
        parsed.scored = [is_scored and document in translated for document, is_scored in rows]
        parsed.warnings.append(
            f"{parsed.label}: no reference for {counted(len(untranslated), 'document')}, which "
            f"will be handed out but not scored: {listed(untranslated)}."
        )


def _meta(file: WmtFile, sources: list[Block], targets: list[Block]) -> SourceMeta:
    """Return the labels with which the source is written again, as they are stored in JSON."""
    documents = {}
    for block in sources:
        described = cast(DocumentMeta, block.document.labels.copy())
        described["collection"] = block.document.collection
        described["paragraphs"] = block.paragraph_ends()
        documents[block.document.key] = described
    return {
        "set": file.set_name,
        "source_lang": sources[0].lang if sources else "",
        "target_lang": next(iter(stated_languages(targets)), ""),
        "documents": documents,
    }
