"""Telling a file's format. Only a table goes by its suffix, as text has tabs and commas too."""

import re
from itertools import islice

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content

# This matches all that may stand before the root tag of XML.
_PROLOG = re.compile(r"(?is)(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*+)?>)*+")
_ROOT_TAG = re.compile(r"<(?P<name>[\w:.-]++)[^<>]*+>(?P<next_tag>\s*+<)?")
_XML_DECLARATION = re.compile(r"(?i)<\?xml\s|<!DOCTYPE\s+(dataset|tmx)")
_JSON_RECORD = re.compile(r"""\{\s*(["'])[^"']*\1\s*:""")
# No text starts as an array of records does, or as indented JSON does.
_WHOLE_JSON = re.compile(r'\[\s*\{\s*"[^"]*"\s*:|\[[ \t]*[\r\n]\s*"|\{[ \t]*[\r\n]\s*"[^"]*"\s*:')
# Given its suffix, any array is whole JSON, and so is an object that goes on in the next line.
# A comment or a fence of Markdown before it is left for the decoder to refuse.
_NAMED_WHOLE_JSON = re.compile(
    r"""\[\s*(["'{\[\]]|null)|\{([^\r\n]*([\[{]|[^}\s]\s*,))?[ \t]*[\r\n]|```|/[/*]"""
)
_ARRAY_OF_TEXTS = re.compile(r'\[[\[\s]*"([^"\\]|\\.)*+"[\]\s]*,[\[\s]*"')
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
    """Return the format of a file: text, xml, sgml, tmx, json, jsonl, tsv, csv or a binary one."""
    start = content.start.lstrip()
    return (
        content.binary_format
        or _markup_format(start, content)
        or _json_format(start, content)
        or _table_format(content)
        or "text"
    )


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
    if name == "xliff" and (has_declaration or has_next_tag):
        raise InputError(
            f"{content.label} is an XLIFF file, which cannot be read. Export it from your "
            "translation tool as TMX, or as a table with a column for each language."
        )
    if has_declaration or (has_suffix and has_next_tag):
        raise InputError(
            f"{content.label} starts with <{shown(root['name'], 40)}>, so it is not WMT XML "
            "(<dataset>), WMT SGML (<srcset>, <refset>, <tstset>) or TMX (<tmx>)."
        )
    return None


def _json_format(start: str, content: Content) -> str | None:
    has_suffix = content.suffix in _JSON_SUFFIXES
    if _WHOLE_JSON.match(start) or (has_suffix and _NAMED_WHOLE_JSON.match(start)):
        return "json"
    # A file of one line is a whole value, unless its suffix makes it one record or one segment.
    is_object = _JSON_RECORD.match(start) and content.suffix not in ("jsonl", "ndjson")
    is_array = _ARRAY_OF_TEXTS.match(start) and content.suffix not in ("txt", *_TABLE_SUFFIXES)
    if (is_object or is_array) and _is_one_line(content):
        return "json"
    first_lines = [line[0] for line in islice(re.finditer(r"[^\r\n]+", start), _SAMPLE_LINES)]
    lines = [line.strip() for line in first_lines if line.strip()]
    records = sum(bool(_JSON_RECORD.match(line)) for line in lines)
    if has_suffix and lines and (records or all(line.startswith(('"', "{")) for line in lines)):
        return "jsonl"
    # A model may answer in JSON once, and that line is then text like the others.
    return "jsonl" if records > len(lines) / 2 else None


def _is_one_line(content: Content) -> bool:
    """Return whether a file has one line of text, or a first one that is too long for a record."""
    size, last = 0, ""
    for block in content.text():
        text = (last + block).lstrip()
        if re.search(r"[\r\n]", text.rstrip()):
            return False
        size += len(block)
        if size > content.longest_record:
            break
        # This stands for the text so far: its last character, and whether a line has ended.
        last = text.rstrip()[-1:] + ("\n" if re.search(r"[\r\n]", text) else "")
    return True


def _table_format(content: Content) -> str | None:
    format = _TABLE_SUFFIXES.get(content.suffix)
    if format == "tsv" and "\t" not in content.start and re.search(r"[\r\n].", content.start):
        from scoring.formats.tables.grids.dialects import csv_delimiter, splits_evenly

        # Several lines without a tab may be CSV, which a spreadsheet saves under any suffix.
        if splits_evenly(content, csv_delimiter(content)):
            return "csv"
    return format
