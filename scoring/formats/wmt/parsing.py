"""Taking a WMT file's blocks as a source, references or systems."""

from collections import Counter
from typing import cast

from scoring.errors import InputError
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import DocumentMeta, Selection, SourceMeta
from scoring.formats.parsed import GivenAs, ParsedFile, TargetSide, limit_texts
from scoring.formats.wmt.blocks import Block, Document, WmtFile

_KIND_NAMES = {"src": "a source", "ref": "a reference", "hyp": "a system's output"}

# This gives the document and the line of each segment, by its full id, in the file's order.
_Places = dict[str, tuple[Document, int]]


def parse_wmt(file: WmtFile, role: GivenAs, selection: Selection) -> ParsedFile:
    by_kind = file.finish()
    parsed = ParsedFile(file.content.label, file.format, size=0, warnings=list(file.warnings))
    sources, targets = _choose_blocks(by_kind, role, parsed)
    sides = _group_into_sides(targets, parsed)
    if sides and selection.references and file.format == "xml" and role is not GivenAs.OUTPUT:
        sides = _chosen_translators(targets, selection.references, parsed.label)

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
        _leave_untranslated_unscored(parsed, {block.document.key for block in targets})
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
        if kind == "src" or len(_group_into_sides(by_kind[kind], parsed)) > 1:
            raise InputError(f"{parsed.label} holds no references: it has no <ref>.")
    parsed.warnings.append(
        f"{parsed.label} is marked as {_KIND_NAMES[kind]}, and is read as {_KIND_NAMES[due]}."
    )
    return kind


def _group_into_sides(blocks: list[Block], parsed: ParsedFile) -> dict[str, list[Block]]:
    """Return the blocks of each reference or system, by its name."""
    if not blocks:
        return {}
    has_one_for_each_document = len({block.document.key for block in blocks}) == len(blocks)
    if has_one_for_each_document:
        names = list(dict.fromkeys(block.name for block in blocks))
        if len(names) > 1 and blocks[0].kind == "hyp":
            parsed.warnings.append(
                f"{parsed.label} names several systems ({listed(names)}), but has one output for "
                "each document, so it is read as one."
            )
        return {names[0]: blocks}
    sides: dict[str, list[Block]] = {}
    seen: Counter[tuple[Document, str]] = Counter()
    for block in blocks:
        seen[block.document, block.name] += 1
        count = seen[block.document, block.name]
        # A document's second reference under the same name is another reference.
        name = f"{block.name}{count}" if count > 1 and block.kind == "ref" else block.name
        sides.setdefault(name, []).append(block)
    return sides


def _chosen_translators(
    blocks: list[Block], names: tuple[str, ...], label: str
) -> dict[str, list[Block]]:
    sides = {}
    for name in names:
        sides[name] = [block for block in blocks if block.name == name]
        if not sides[name]:
            known = listed(list(dict.fromkeys(block.name or "(unnamed)" for block in blocks)))
            raise InputError(f"{label} has no reference by {shown(name)}, only by {known}.")
    return sides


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
        "target_lang": targets[0].lang if targets else "",
        "documents": documents,
    }
