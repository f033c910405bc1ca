"""A WMT file's blocks as a source, references or systems."""

from collections import Counter
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import Selection
from scoring.formats.parsed import GivenAs, ParsedFile, TargetSide, limit_texts
from scoring.formats.wmt.blocks import Block, Document, WmtFile

_MEANING = {"src": "a source", "ref": "a reference", "hyp": "a system's output"}

Rows = dict[str, tuple[Document, int]]


def parse_wmt(file: WmtFile, role: GivenAs, selection: Selection) -> ParsedFile:
    kinds = file.by_kind()
    part = ParsedFile(file.content.label, file.format, 0, warnings=list(file.warnings))
    sources, others = _choose(kinds, role, part)
    groups = _groups(others, part)
    if selection.references and file.format == "xml" and role is not GivenAs.OUTPUT and groups:
        groups = _selected(others, selection.references, part.label)

    rows: Rows = {}
    if sources:
        part.source = list(_texts(sources, rows, file, "the source").values())
    size = len(rows)
    texts = {name: _texts(blocks, rows, file, name) for name, blocks in groups.items()}
    if sources and len(rows) > size:
        extra = list(rows)[size:]
        raise InputError(
            f"{file.content.at(rows[extra[0]][1])}: the references have "
            f"{counted(len(extra), 'extra id')} that the source lacks: {listed(extra)}."
        )
    file.content.limit_segments(len(rows))
    limit_texts(file.content, len(texts), len(rows))
    # A file of one system goes by its own name, unless it is a whole campaign's.
    is_named = role is not GivenAs.OUTPUT or len(texts) > 1 or {"ref", "hyp"} <= kinds.keys()
    for name, by_id in texts.items():
        part.sides.append(
            TargetSide(name if name and is_named else None, list(map(by_id.get, rows)))
        )
    _describe(part, rows)
    if sources and groups:
        _leave_out_untranslated(part, {block.document.key for block in others})
    part.meta = _meta(file, sources, others)
    return part


def _choose(
    kinds: dict[str, list[Block]], role: GivenAs, part: ParsedFile
) -> tuple[list[Block], list[Block]]:
    """The source's blocks and the others. Where a file lacks what is due, its label is wrong."""
    order = ["ref", "any", "hyp", "src"]
    if role is GivenAs.OUTPUT:
        order = ["hyp", "any", "ref", "src"]
    elif role.is_source:
        order = ["src", *order[:3]]
    kind = next(kind for kind in order if kind in kinds)
    if part.format == "xml" and kind != order[0] and role is not GivenAs.OUTPUT:
        if role.is_source:
            raise InputError(f"{part.label} holds no source: it has no <src>.")
        if kind == "src" or len(_groups(kinds[kind], part)) > 1:
            raise InputError(f"{part.label} holds no references: it has no <ref>.")
    if kind not in (order[0], "any"):
        part.warnings.append(
            f"{part.label} is marked as {_MEANING[kind]}, and is read as {_MEANING[order[0]]}."
        )
    part.may_be_source = kind == "src"
    if role.is_source:
        references = kinds.get("ref", []) if kind == "src" else []
        return kinds[kind], references if role is GivenAs.SOURCE_FIRST else []
    return kinds.get("src", []) if role.takes_source and kind != "src" else [], kinds[kind]


def _groups(blocks: list[Block], part: ParsedFile) -> dict[str, list[Block]]:
    """The blocks of each reference or system."""
    if len({block.document.key for block in blocks}) == len(blocks):
        names = list(dict.fromkeys(block.name for block in blocks))
        if len(names) > 1 and blocks[0].kind == "hyp":
            part.warnings.append(
                f"{part.label} names several systems ({listed(names)}), but has one output for "
                "each document, so it is read as one."
            )
        return {names[0]: blocks} if blocks else {}
    groups: dict[str, list[Block]] = {}
    seen: Counter[tuple[Document, str]] = Counter()
    for block in blocks:
        seen[block.document, block.name] += 1
        count = seen[block.document, block.name]
        is_another = count > 1 and block.kind == "ref"
        groups.setdefault(f"{block.name}{count}" if is_another else block.name, []).append(block)
    return groups


def _selected(blocks: list[Block], names: tuple[str, ...], label: str) -> dict[str, list[Block]]:
    groups = {name: [block for block in blocks if block.name == name] for name in names}
    for name, group in groups.items():
        if not group:
            known = listed(list(dict.fromkeys(block.name or "(unnamed)" for block in blocks)))
            raise InputError(f"{label} has no reference by {shown(name)}, only by {known}.")
    return groups


def _texts(blocks: list[Block], rows: Rows, file: WmtFile, name: str) -> dict[str, str]:
    """Texts by id. Adds the ids to `rows`."""
    texts: dict[str, str] = {}
    repeated: dict[str, int] = {}
    for block in blocks:
        for number, text, line in block.segments:
            key = f"{block.document.key}:{number}"
            if key in texts:
                repeated.setdefault(key, line)
            texts[key] = text
            if key not in rows:
                rows[key] = block.document, line
    if repeated:
        raise InputError(
            f"{file.content.at(next(iter(repeated.values())))}: "
            f"{counted(len(repeated), 'repeated id')}{f' in {shown(name)}' if name else ''}: "
            f"{listed(list(repeated))}."
        )
    return texts


def _describe(part: ParsedFile, rows: Rows) -> None:
    documents = [document for document, _ in rows.values()]
    has_collections = len({document.collection for document in documents}) > 1
    domains = [
        d.labels.get("domain") or d.labels.get("genre") or (d.collection if has_collections else "")
        for d in documents
    ]
    part.size, part.ids = len(rows), list(rows)
    part.lines = [line for _, line in rows.values()]
    part.documents = [document.key for document in documents]
    part.domains = domains if any(domains) else None
    part.scored = [not document.labels.get("testsuite") for document in documents]


def _leave_out_untranslated(part: ParsedFile, translated: set[str]) -> None:
    pairs = list(zip(part.documents or (), part.scored or (), strict=True))
    left = list(dict.fromkeys(key for key, scored in pairs if scored and key not in translated))
    if left:
        part.scored = [scored and key in translated for key, scored in pairs]
        part.warnings.append(
            f"{part.label}: no reference for {counted(len(left), 'document')}, which will be "
            f"handed out but not scored: {listed(left)}."
        )


def _meta(file: WmtFile, sources: list[Block], others: list[Block]) -> dict[str, Any]:
    documents = {
        block.document.key: {
            **block.document.labels,
            "collection": block.document.collection,
            "paragraphs": [block.segments[at - 1][0] for at in block.paragraphs],
        }
        for block in sources
    }
    return {
        "set": file.name,
        "source_lang": sources[0].lang if sources else "",
        "target_lang": others[0].lang if others else "",
        "documents": documents,
    }
