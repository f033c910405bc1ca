"""Which of a WMT file's blocks make up each reference or system, and which are left out."""

from collections import Counter
from collections.abc import Iterable

from scoring.errors import InputError
from scoring.formats.common.languages import same_language
from scoring.formats.common.messages import listed, shown
from scoring.formats.common.model import Selection
from scoring.formats.parsed import GivenAs, ParsedFile
from scoring.formats.wmt.blocks import Block, Document
from scoring.languages import parse_language

# These are the blocks of each reference or system, by its name.
Sides = dict[str, list[Block]]


def choose_sides(
    blocks: list[Block], role: GivenAs, selection: Selection, parsed: ParsedFile
) -> Sides:
    """Return the references or systems to read, all in one language, and note what was chosen."""
    if not blocks:
        return {}
    if role is GivenAs.OUTPUT:
        return group_into_sides(_outputs_in_one_language(blocks, selection.lang, parsed), parsed)
    names = selection.references if parsed.format == "xml" else ()
    named = [block for name in dict.fromkeys(names) for block in _named(blocks, name, parsed)]
    # A block may have been named twice, by its translator and by its language.
    candidates = list(dict.fromkeys(named)) or blocks
    chosen = candidates
    if not selection.is_settled:
        chosen = _in_one_language(candidates, selection.lang, "references", parsed)
    if names and set(names) <= {block.name for block in chosen}:
        sides = {name: [block for block in chosen if block.name == name] for name in names}
    else:
        sides = group_into_sides(chosen, parsed)
    if len(sides) > 1 or len(chosen) < len(blocks):
        parsed.choices.append(_references_in_words(chosen, len(sides), blocks))
    return sides


def group_into_sides(blocks: list[Block], parsed: ParsedFile) -> Sides:
    if _has_one_for_each_document(blocks):
        names = _distinct(block.name for block in blocks)
        if len(names) > 1 and blocks[0].kind == "hyp":
            parsed.warnings.append(
                f"{parsed.label} names several systems ({listed(names)}), but has one output for "
                "each document, so it is read as one."
            )
        return {names[0]: blocks}
    sides: Sides = {}
    seen: Counter[tuple[Document, str]] = Counter()
    for block in blocks:
        seen[block.document, block.name] += 1
        count = seen[block.document, block.name]
        # A document's second reference under the same name is another reference.
        name = f"{block.name}{count}" if count > 1 and block.kind == "ref" else block.name
        sides.setdefault(name, []).append(block)
    return sides


def stated_languages(blocks: list[Block]) -> list[str]:
    """Return the first label of each language that the blocks are said to be in."""
    labels = _distinct(block.lang for block in blocks if _is_stated(block.lang))
    if len(labels) < 2:
        return labels
    first_labels: dict[str, str] = {}
    for label in labels:
        first_labels.setdefault(parse_language(label).code or label.lower(), label)
    return list(first_labels.values())


def _named(blocks: list[Block], name: str, parsed: ParsedFile) -> list[Block]:
    """Return the blocks by the translator of this name, or else those in this language."""
    found = (
        [block for block in blocks if block.name == name]
        or [block for block in blocks if block.lang.lower() == name.lower()]
        or _in_language(blocks, name)
    )
    if not found:
        known = listed(_distinct(block.name or "(unnamed)" for block in blocks))
        raise InputError(f"{parsed.label} has no reference by {shown(name)}, only by {known}.")
    return found


def _outputs_in_one_language(
    blocks: list[Block], lang: str | None, parsed: ParsedFile
) -> list[Block]:
    if _has_one_for_each_document(blocks):
        # There is nothing to choose between, so some of the labels are probably just wrong.
        if len(languages := stated_languages(blocks)) > 1:
            parsed.warnings.append(
                f"{parsed.label} names several languages ({listed(languages)}), but has one output "
                "for each document, so it is read as one."
            )
        return blocks
    chosen = _in_one_language(blocks, lang, "outputs", parsed)
    if len(chosen) < len(blocks):
        kept = {block.name for block in chosen}
        others = _distinct(f"“{block.name}”" for block in blocks if block.name not in kept)
        without = f", so not {listed(others)}" if others else ""
        parsed.choices.append(f"outputs: those in {shown(chosen[0].lang)}{without}")
    return chosen


def _in_one_language(
    blocks: list[Block], lang: str | None, what: str, parsed: ParsedFile
) -> list[Block]:
    """Return the blocks if they are in one language, or else those in `lang`, or else refuse."""
    languages = stated_languages(blocks)
    if len(languages) < 2 or blocks[0].kind == "src":
        return blocks
    if lang and (chosen := _in_language(blocks, lang)):
        return chosen
    but_not = f", but not in {shown(lang)}" if lang else ""
    can_name_references = what == "references" and parsed.format == "xml"
    options = "--lang, --reference-column" if can_name_references else "--lang"
    raise InputError(
        f"{parsed.label} has {what} in {listed(languages, 20)}{but_not}. Choose one language "
        f"({options}), or leave only one in the file."
    )


def _in_language(blocks: list[Block], lang: str) -> list[Block]:
    labels = {block.lang for block in blocks}
    alike = {one for one in labels if one.lower() == lang.lower() or same_language(one, lang)}
    return [block for block in blocks if block.lang in alike]


def _references_in_words(chosen: list[Block], count: int, offered: list[Block]) -> str:
    """Return a phrase such as "references: translators “A” and “B”, in de"."""
    names = _distinct(f"“{block.name}”" if block.name else "(unnamed)" for block in chosen)
    references = "references" if count > 1 else "reference"
    translators = "translators" if len(names) > 1 else "translator"
    language = f", in {shown(chosen[0].lang)}" if len(stated_languages(offered)) > 1 else ""
    return f"{references}: {translators} {listed(names)}{language}"


def _has_one_for_each_document(blocks: list[Block]) -> bool:
    return len({block.document.key for block in blocks}) == len(blocks)


def _is_stated(lang: str) -> bool:
    return lang.lower() not in ("", "any", "und")


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
