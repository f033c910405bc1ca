"""Writing text so that it reads back the same: a source to download, or any list of segments."""

import csv
import html
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.languages import is_language
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.common.model import TestSetText
from scoring.formats.detection import detect
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File
from scoring.formats.tables.columns import meaning_of_name
from scoring.formats.wmt.blocks import DOCUMENT_LABELS

_SUFFIXES = {"text": ".txt", "sgml": ".sgm"}


def source_formats(test_set: TestSetText) -> list[str]:
    """The organizer's format, then plain text where no segment has a line break."""
    if not test_set.sources:
        return []
    if not any("\n" in text for text in test_set.sources):
        return list(dict.fromkeys([test_set.format, "text"]))
    return ["jsonl" if test_set.format in ("text", "sgml") else test_set.format]


def write_source(test_set: TestSetText, format: str) -> tuple[bytes, str]:
    """The file's bytes and its suffix."""
    offered = source_formats(test_set)
    if format not in offered:
        raise InputError(f"This source is offered as {' or '.join(offered) or 'nothing'} only.")
    writers = {"xml": _xml, "sgml": _sgml, "jsonl": _jsonl, "tmx": _tmx, "tsv": _tsv, "csv": _csv}
    lines = writers[format](test_set) if format in writers else test_set.sources or ()
    return _encoded(lines), _SUFFIXES.get(format, f".{format}")


def write_segments(segments: Sequence[str]) -> tuple[bytes, str]:
    """Plain text where that reads back the same, else JSON Lines: the bytes and the suffix."""
    data = _encoded(segments)
    # Blank last lines do not count in plain text.
    if segments and segments[-1] and not any("\n" in text for text in segments):
        try:
            content = Content(File.from_bytes("segments.txt", data), DEFAULT_LIMITS, streamed=True)
            lines = [line for batch in content.lines() for line in batch]
            is_same = detect(content) == "text" and lines == list(segments)
        except InputError:  # its first line looks like the start of another kind of file
            is_same = False
        if is_same:
            return data, ".txt"
    records = ({"id": number, "text": text} for number, text in enumerate(segments, 1))
    return _encoded(map(_json, records)), ".jsonl"


def _encoded(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _json(record: dict[str, Any]) -> str:
    # Many readers split lines at these too.
    text = json.dumps(record, ensure_ascii=False)
    return text.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")


def _columns(test_set: TestSetText) -> dict[str, Sequence[str]]:
    """Under the organizer's names, where a reader can tell from those what they hold."""
    names = test_set.meta.get("fields", {})
    ids = test_set.ids or [str(number) for number in range(1, test_set.size + 1)]
    is_keyed_by_document = "id" not in names and ids == test_set.documents
    columns = {
        "id": None if is_keyed_by_document else ids,
        "document": test_set.documents,
        "domain": test_set.domains,
        "source": test_set.sources,
    }
    defaults = {"id": "id", "document": "doc_id", "domain": "domain", "source": "source"}
    titles = defaults | {what: name for what, name in names.items() if _tells(name, what)}
    return {titles[what]: values for what, values in columns.items() if values}


def _tells(name: str, what: str) -> bool:
    meaning = meaning_of_name(name) or ("source" if is_language(name) else None)
    return meaning == what or (what, meaning) == ("source", "text")


def _jsonl(test_set: TestSetText) -> Iterator[str]:
    columns, labels = _columns(test_set), dict(sorted(test_set.meta.get("labels", {}).items()))
    for row in zip(*columns.values(), strict=True):
        yield _json(labels | dict(zip(columns, row, strict=True)))


def _tsv(test_set: TestSetText) -> Iterator[str]:
    if any(text[:1] == '"' or {*"\t\r\n"}.intersection(text) for text in test_set.sources or ()):
        return _csv(test_set, "\t")
    columns = _columns(test_set)
    return map("\t".join, [columns, *zip(*columns.values(), strict=True)])


def _csv(test_set: TestSetText, delimiter: str = ",") -> Iterator[str]:
    columns = _columns(test_set)
    for row in (list(columns), *zip(*columns.values(), strict=True)):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerow(row)
        yield text.getvalue().removesuffix("\r\n")


def _escaped(text: str) -> str:
    return html.escape(text, quote=False).replace("\r", "&#13;")


def _tag(name: str, attributes: dict[str, Any]) -> str:
    pairs = (f' {key}="{html.escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{''.join(pairs)}>"


def _tmx(test_set: TestSetText) -> Iterator[str]:
    lang = test_set.meta.get("fields", {}).get("source", "und")
    header = {"creationtool": "deadheat", "creationtoolversion": "1", "segtype": "sentence"}
    header |= {"o-tmf": "none", "adminlang": "en", "srclang": lang, "datatype": "plaintext"}
    yield '<?xml version="1.0" encoding="utf-8"?>\n<tmx version="1.4">'
    yield f"{_tag('header', header)}</header>\n<body>"
    for text in test_set.sources or ():
        yield f"<tu>{_tag('tuv', {'xml:lang': lang})}<seg>{_escaped(text)}</seg></tuv></tu>"
    yield "</body>\n</tmx>"


def _documents(test_set: TestSetText) -> Iterator[tuple[dict[str, str], str, list[str]]]:
    """Each document's attributes, its collection, and the lines of its paragraphs."""
    rows = zip(test_set.ids or (), test_set.sources or (), strict=True)
    for key, segments in groupby(rows, lambda row: row[0].rpartition(":")[0]):
        known = test_set.meta.get("documents", {}).get(key, {"id": key})
        ends, lines = set(known.get("paragraphs", ())), ["<p>"]
        for id, text in segments:
            number = id.rpartition(":")[2]
            lines.append(f"{_tag('seg', {'id': number.replace('%3A', ':')})}{_escaped(text)}</seg>")
            lines += ["</p>", "<p>"] * (number in ends)
        lines = lines[:-1] if lines[-1] == "<p>" else [*lines, "</p>"]
        labels = {name: known.get(name, "") for name in DOCUMENT_LABELS}
        yield labels, known.get("collection", ""), lines


def _xml(test_set: TestSetText) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield _tag("dataset", {"id": test_set.meta.get("set")})
    for collection, documents in groupby(_documents(test_set), lambda document: document[1]):
        yield from [_tag("collection", {"id": collection})] * bool(collection)
        for labels, _, lines in documents:
            yield f"  {_tag('doc', labels)}"
            yield f"    {_tag('src', {'lang': test_set.meta.get('source_lang')})}"
            yield from (f"{' ' * (8 if line[1] == 's' else 6)}{line}" for line in lines)
            yield "    </src>\n  </doc>"
        yield from ["</collection>"] * bool(collection)
    yield "</dataset>"


def _sgml(test_set: TestSetText) -> Iterator[str]:
    meta = test_set.meta
    yield _tag("srcset", {"setid": meta.get("set"), "srclang": meta.get("source_lang") or "any"})
    for labels, _, lines in _documents(test_set):
        yield _tag("doc", {"sysid": "ref", "docid": labels.pop("id"), **labels})
        yield from lines
        yield "</doc>"
    yield "</srcset>"
