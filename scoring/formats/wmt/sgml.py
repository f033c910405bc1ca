"""The reader of WMT SGML.

Real files have any letter case, bare or repeated attributes, raw & and <, and tags left open.
"""

import re
import sys
from collections.abc import Iterator

from scoring.errors import InputError
from scoring.formats.streams.content import Content
from scoring.formats.wmt.blocks import Block, WmtFile

_KIND_OF_SET = {"srcset": "src", "refset": "ref", "tstset": "hyp"}
_LONGEST_TAG = 2000
_TAG_OR_COMMENT = re.compile(
    r"<!--|<\s?(?P<slash>/?)(?P<name>[A-Za-z?!][\w.:-]*+)"
    rf"(?P<attributes>[^<>]{{0,{_LONGEST_TAG}}}+)>"
)
# A segment ends at its closing tag. One that is left open ends where the next segment or document
# starts, or where its document or set ends.
_SEGMENT_END = re.compile(
    r"(?i)(?P<closing_tag></\s?seg\s*>)|<seg(?:\s+id\b|>)"
    r"|</(?:doc|srcset|refset|tstset)\s*>|<doc\s[^<>]*\bdocid\b"
)
_LAYOUT_TAG = re.compile(r"(?i)</?(?:p|hl|h1)>")
# A value stands in double quotation marks, also curly ones, in single ones, or in none.
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*+=\s*+(?:["“”]([^"“”]*)["“”]|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&(?:(amp|lt|gt|quot|apos)|#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6}));")
_NAMED_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


def read_sgml(content: Content) -> WmtFile:
    file = WmtFile(content, "sgml")
    kind = "any"
    set_labels: dict[str, str] = {}
    block: Block | None = None
    for tag, attributes, text, line in _opening_tags(file):
        if tag in _KIND_OF_SET:
            kind = _KIND_OF_SET[tag]
            set_labels = attributes
            block = None
            file.note_set_name(set_labels.get("setid", ""), line)
        elif tag == "doc":
            attributes["id"] = attributes.get("docid") or attributes.get("id", "")
            name = set_labels.get("refid") or attributes.get("sysid") or set_labels.get("sysid", "")
            lang = set_labels.get("srclang" if kind == "src" else "trglang", "")
            document = file.new_document(attributes, collection="", line=line)
            block = file.add_block(document, kind, name, lang, line)
        elif tag == "p" and block:
            block.start_paragraph()
        elif tag == "seg":
            if not block:
                raise InputError(f"{content.at(line)}: a <seg> must be inside a <doc>.")
            file.add_segment(block, attributes.get("id", ""), text, line)
    return file


def _opening_tags(file: WmtFile) -> Iterator[tuple[str, dict[str, str], str, int]]:
    """Yield each opening tag's name, its attributes, its text if it is a <seg>, and its line."""
    text = "".join(file.content.text())
    if "\n" not in text:
        text = text.replace("\r", "\n")
    position = 0
    line, lines_counted_to = 1, 0
    has_stray_text = False
    while match := _TAG_OR_COMMENT.search(text, position):
        start = match.start()
        line += text.count("\n", lines_counted_to, start)
        lines_counted_to = start
        if not has_stray_text and (stray := text[position:start].lstrip()):
            file.note_stray_text(line - stray.count("\n"))
            has_stray_text = True
        position = match.end()
        if match[0] == "<!--":
            position = _after_comment(text, position, file.content, line)
        elif not match["slash"]:
            tag, attributes, segment = match["name"].lower(), match["attributes"], ""
            if tag == "seg" and not attributes.endswith("/"):
                segment, position = _segment(text, position, file.content, line)
            yield tag, _attributes(attributes.removesuffix("/")), segment, line


def _after_comment(text: str, start: int, content: Content, line: int) -> int:
    end = text.find("-->", start)
    if end < 0:
        raise InputError(f"{content.at(line)}: a comment is never closed.")
    return end + len("-->")


def _segment(text: str, start: int, content: Content, line: int) -> tuple[str, int]:
    """Return the segment that begins at `start`, and the position from which to read on."""
    end = _SEGMENT_END.search(text, start, start + content.limits.segment_chars + _LONGEST_TAG)
    content.limit_length((end.start() if end else len(text)) - start, line)
    if not end:
        raise InputError(f"{content.at(line)}: the file is cut short inside a <seg>.")
    segment = text[start : end.start()]
    if end["closing_tag"]:
        position = end.end()
    else:
        position = end.start()
        segment = _LAYOUT_TAG.sub("", segment)
    if "\n" in segment:
        lines = map(str.strip, segment.split("\n"))
        segment = " ".join(filter(None, lines))
    return _unescaped(segment).strip(), position


def _attributes(text: str) -> dict[str, str]:
    """Return a tag's attributes by their names in lower case.

    Where one is repeated the first holds, as wrappers put theirs before the source's.
    """
    found = reversed(_ATTRIBUTE.findall(text))
    # Only one of the three ways to write a value has matched, and the others are empty.
    return {name.lower(): _unescaped("".join(values)) for name, *values in found}


def _unescaped(text: str) -> str:
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    """Return the character that an entity stands for, or the entity if no text may hold that."""
    name, decimal, hexadecimal = entity.groups()
    if name:
        return _NAMED_ENTITIES[name]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    is_half_character = 0xD800 <= code <= 0xDFFF
    if code == 0 or is_half_character or code > sys.maxunicode:
        return entity[0]
    return chr(code)
