"""Telling a file's format. Only a table goes by its suffix, as text has tabs and commas too."""

import re

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content

# This matches all that may stand before the root tag of XML.
_PROLOG = re.compile(r"(?is)(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*+)?>)*+")
_ROOT_TAG = re.compile(r"<(?P<name>[\w:.-]++)[^<>]*+>(?P<next_tag>\s*+<)?")
_XML_DECLARATION = re.compile(r"(?i)<\?xml\s|<!DOCTYPE\s+(dataset|tmx)")
_JSON_RECORD = re.compile(r"""\{\s*(["'])[^"']*\1\s*:""")
_ARRAY_OR_INDENTED_JSON = re.compile(
    r'\[\s*\{\s*"[^"]*"\s*:|\[[ \t]*[\r\n]\s*"|\{[ \t]*[\r\n]\s*"[^"]*"\s*:'
)
_FORMAT_OF_ROOT = {
    **dict.fromkeys(("dataset", "collection", "doc"), "xml"),
    **dict.fromkeys(("srcset", "refset", "tstset", "mteval"), "sgml"),
    "tmx": "tmx",
}
_MARKUP_SUFFIXES = {"xml": "xml", "tmx": "tmx", "sgm": "sgml", "sgml": "sgml"}
_TABLE_SUFFIXES = {"tsv": "tsv", "tab": "tsv", "csv": "csv"}
_JSON_SUFFIXES = ("jsonl", "ndjson", "json")
_SAMPLE_LINES = 20


def detect(content: Content) -> str:
    """Return the format of a file: text, xml, sgml, tmx, jsonl, tsv or csv."""
    start = content.start.lstrip()
    if markup := _markup_format(start, content):
        return markup
    _refuse_other_json(start, content)
    if _is_json_lines(start, content):
        return "jsonl"
    return _table_format(content) or "text"


def _markup_format(start: str, content: Content) -> str | None:
    if not start.startswith("<"):
        return None
    has_declaration = bool(_XML_DECLARATION.match(start))
    has_suffix = content.suffix in _MARKUP_SUFFIXES
    prolog = _PROLOG.match(start)
    root = _ROOT_TAG.match(start, prolog.end() if prolog else 0)
    if not root:
        # If this is meant as markup, it is broken from the start, and the parser will say where.
        return (
            _MARKUP_SUFFIXES.get(content.suffix, "xml") if has_declaration or has_suffix else None
        )
    # A line of plain text may start with a tag too, but then text follows it.
    has_next_tag = bool(root["next_tag"])
    name = root["name"].lower().rpartition(":")[2]
    if name in _FORMAT_OF_ROOT and (has_declaration or has_suffix or has_next_tag):
        is_sgml_without_set = name == "doc" and not re.search(r"(?i)<(src|ref|hyp)\b", start)
        return "sgml" if is_sgml_without_set else _FORMAT_OF_ROOT[name]
    if has_declaration or (has_suffix and has_next_tag):
        raise InputError(
            f"{content.label} starts with <{shown(root['name'], 40)}>, so it is not WMT XML "
            "(<dataset>), WMT SGML (<srcset>, <refset>, <tstset>) or TMX (<tmx>)."
        )
    return None


def _refuse_other_json(start: str, content: Content) -> None:
    is_named_array = content.suffix in _JSON_SUFFIXES and re.match(r'\[\s*["{\[\]]', start)
    if is_named_array or _ARRAY_OR_INDENTED_JSON.match(start):
        raise InputError(
            f"{content.label}, line 1: this is a JSON array or indented JSON, not JSON Lines. "
            "Write one record on each line, as `jq -c '.[]'` does for an array."
        )


def _is_json_lines(start: str, content: Content) -> bool:
    first_lines = re.split(r"[\r\n]+", start, maxsplit=_SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = [line.strip() for line in first_lines if line.strip()]
    records = sum(bool(_JSON_RECORD.match(line)) for line in lines)
    if content.suffix in _JSON_SUFFIXES and lines:
        return records > 0 or all(line.startswith(('"', "{")) for line in lines)
    # A model may answer in JSON once, and that line is then text like the others.
    return records > len(lines) / 2


def _table_format(content: Content) -> str | None:
    format = _TABLE_SUFFIXES.get(content.suffix)
    if format == "tsv" and "\t" not in content.start and re.search(r"[\r\n].", content.start):
        from scoring.formats.tables.dialects import csv_delimiter, splits_evenly

        # Several lines without a tab may be CSV, which a spreadsheet saves under any suffix.
        if splits_evenly(content, csv_delimiter(content)):
            return "csv"
    return format
