"""WMT SGML as it is found: any letter case, bare or repeated attributes, raw & and <, open tags."""

import re
from collections.abc import Iterator

from scoring.errors import InputError
from scoring.formats.streams.content import Content
from scoring.formats.wmt.blocks import Block, WmtFile

_KINDS = {"srcset": "src", "refset": "ref", "tstset": "hyp"}
_TAG_CHARS = 2000
_TAG = re.compile(r"<!--|<\s?(/?)([A-Za-z?!][\w.:-]*+)([^<>]{0,2000}+)>")
_SEGMENT_END = re.compile(
    r"(?i)(</\s?seg\s*>)|<seg(?:\s+id\b|>)|</(?:doc|srcset|refset|tstset)\s*>|<doc\s[^<>]*\bdocid\b"
)
_LAYOUT = re.compile(r"(?i)</?(?:p|hl|h1)>")
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*+=\s*+(?:["“”]([^"“”]*)["“”]|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&(?:(amp|lt|gt|quot|apos)|#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6}));")
_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


def read_sgml(content: Content) -> WmtFile:
    file = WmtFile(content, "sgml")
    kind = ""
    labels: dict[str, str] = {}
    block: Block | None = None
    for tag, attributes, text, line in _elements(file):
        if tag in _KINDS:
            kind, labels, block = _KINDS[tag], attributes, None
            file.name_set(labels.get("setid", ""), line)
        elif tag == "doc":
            attributes["id"] = attributes.get("docid") or attributes.get("id", "")
            name = labels.get("refid") or attributes.get("sysid") or labels.get("sysid", "")
            lang = labels.get("srclang" if kind == "src" else "trglang", "")
            document = file.document(attributes, "", line)
            block = file.add_block(document, kind or "any", name, lang, line)
        elif tag == "p" and block:
            block.start_paragraph()
        elif tag == "seg":
            if not block:
                raise InputError(f"{content.at(line)}: a <seg> must be inside a <doc>.")
            file.add_segment(block, attributes.get("id", ""), text, line)
    return file


def _elements(file: WmtFile) -> Iterator[tuple[str, dict[str, str], str, int]]:
    """Each opening tag: its name, its attributes, its text if it is a segment, and its line."""
    text = "".join(file.content.text())
    text = text if "\n" in text else text.replace("\r", "\n")
    position, counted, line, has_stray_text = 0, 0, 1, False
    while match := _TAG.search(text, position):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        if not has_stray_text and (stray := text[position:counted].lstrip()):
            file.note_stray_text(line - stray.count("\n"))
            has_stray_text = True
        position = match.end()
        if match[0] == "<!--":
            end = text.find("-->", position)
            if end < 0:
                raise InputError(f"{file.content.at(line)}: a comment is never closed.")
            position = end + 3
        elif not match[1]:
            tag, body = match[2].lower(), ""
            if tag == "seg" and not match[3].endswith("/"):
                body, position = _segment(text, position, file.content, line)
            yield tag, _attributes(match[3].removesuffix("/")), body, line


def _segment(text: str, start: int, content: Content, line: int) -> tuple[str, int]:
    end = _SEGMENT_END.search(text, start, start + content.limits.segment_chars + _TAG_CHARS)
    content.limit_length((end.start() if end else len(text)) - start, line)
    if not end:
        raise InputError(f"{content.at(line)}: the file is cut short inside a <seg>.")
    body = text[start : end.start()]
    if not end[1]:
        body = _LAYOUT.sub("", body)
    if "\n" in body:
        body = " ".join(filter(None, map(str.strip, body.split("\n"))))
    return _unescaped(body).strip(), end.end() if end[1] else end.start()


def _attributes(text: str) -> dict[str, str]:
    """Where one is repeated the first holds, as wrappers put theirs before the source's."""
    found = reversed(_ATTRIBUTE.findall(text))
    return {name.lower(): _unescaped("".join(values)) for name, *values in found}


def _unescaped(text: str) -> str:
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(match: re.Match[str]) -> str:
    if match[1]:
        return _NAMED[match[1]]
    code = int(match[2]) if match[2] else int(match[3], 16)
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else match[0]
