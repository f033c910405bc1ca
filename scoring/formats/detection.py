"""Telling a file's format. Only a table goes by its suffix, as text has tabs and commas too."""

import re

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content

_PROLOG = re.compile(r"(?is)(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*+)?>)*+")
_ROOT = re.compile(r"<([\w:.-]++)[^<>]*+>(\s*+<)?")
_DECLARATION = re.compile(r"(?i)<\?xml\s|<!DOCTYPE\s+(dataset|tmx)")
_RECORD = re.compile(r"""\{\s*(["'])[^"']*\1\s*:""")
_ARRAY = re.compile(r'\[\s*\{\s*"[^"]*"\s*:|\[[ \t]*[\r\n]\s*"|\{[ \t]*[\r\n]\s*"[^"]*"\s*:')
_ROOTS = {
    **dict.fromkeys(("dataset", "collection", "doc"), "xml"),
    **dict.fromkeys(("srcset", "refset", "tstset", "mteval"), "sgml"),
    "tmx": "tmx",
}
_MARKUP_SUFFIXES = {"xml": "xml", "tmx": "tmx", "sgm": "sgml", "sgml": "sgml"}
_TABLE_SUFFIXES = {"tsv": "tsv", "tab": "tsv", "csv": "csv"}


def detect(content: Content) -> str:
    start = content.start.lstrip()
    found = _markup(start, content) if start.startswith("<") else None
    return found or _json(start, content) or _table(content) or "text"


def _table(content: Content) -> str | None:
    format = _TABLE_SUFFIXES.get(content.suffix)
    if format == "tsv" and "\t" not in content.start and re.search(r"[\r\n].", content.start):
        from scoring.formats.tables.dialects import csv_delimiter, evenness

        # A spreadsheet saves with commas or semicolons under any suffix.
        if evenness(content, csv_delimiter(content)) == (1.0, True):
            return "csv"
    return format


def _markup(start: str, content: Content) -> str | None:
    prolog = _PROLOG.match(start)
    root = _ROOT.match(start, prolog.end() if prolog else 0)
    is_declared = bool(_DECLARATION.match(start)) or content.suffix in _MARKUP_SUFFIXES
    if not root:
        # Broken from the start: the parser says where.
        return _MARKUP_SUFFIXES.get(content.suffix, "xml") if is_declared else None
    name = root[1].lower().rpartition(":")[2]
    if name in _ROOTS and (is_declared or root[2]):
        is_bare_sgml = name == "doc" and not re.search(r"(?i)<(src|ref|hyp)\b", start)
        return "sgml" if is_bare_sgml else _ROOTS[name]
    if is_declared and (root[2] or _DECLARATION.match(start)):
        raise InputError(
            f"{content.label} starts with <{shown(root[1], 40)}>, so it is not WMT XML "
            "(<dataset>), WMT SGML (<srcset>, <refset>, <tstset>) or TMX (<tmx>)."
        )
    return None


def _json(start: str, content: Content) -> str | None:
    is_declared = content.suffix in ("jsonl", "ndjson", "json")
    if _ARRAY.match(start) or (is_declared and re.match(r'\[\s*["{\[\]]', start)):
        raise InputError(
            f"{content.label}, line 1: this is a JSON array or indented JSON, not JSON Lines. "
            "Write one record on each line, as `jq -c '.[]'` does for an array."
        )
    lines = [line.strip() for line in re.split(r"[\r\n]+", start, maxsplit=20)[:20]]
    lines = [line for line in lines if line]
    records = sum(bool(_RECORD.match(line)) for line in lines)
    if is_declared and lines and (records or all(line[0] in '"{' for line in lines)):
        return "jsonl"
    # A model may answer in JSON once, and that line is then text like the others.
    return "jsonl" if 2 * records > len(lines) else None
