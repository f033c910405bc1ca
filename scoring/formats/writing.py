"""Writing text so that it reads back the same: a source to download, or any list of segments."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice, zip_longest
from operator import attrgetter
from typing import IO

from scoring.errors import InputError
from scoring.formats.common.languages import is_language
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.common.model import TestSetText
from scoring.formats.common.xml_tags import TMX_ORIGIN, XML_DECLARATION, escaped, opening_tag
from scoring.formats.detection import detect
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File
from scoring.formats.tables.columns import meaning_of_name
from scoring.formats.wmt.blocks import DOCUMENT_LABELS

_SUFFIXES = {"text": ".txt", "sgml": ".sgm"}
# A source in a binary format is handed out in the nearest one that is text.
_HANDED_OUT_AS = {"excel": "csv", "parquet": "jsonl"}
_DEFAULT_COLUMN_NAMES = {"id": "id", "document": "doc_id", "domain": "domain", "source": "source"}
_LINES_A_WRITE = 500


def source_formats(test_set: TestSetText) -> list[str]:
    """Return the formats in which the source can be downloaded, the organizer's first.

    Plain text and SGML cannot hold a segment with a line break. Without source text there is
    always a table, of the segments' ids, their documents and any names of their audio.
    """
    own = _HANDED_OUT_AS.get(test_set.format, test_set.format)
    if not test_set.sources:
        table = own if own in ("csv", "jsonl", "json") else "tsv"
        if not test_set.audio or any("\n" in name for name in test_set.audio):
            return [table]
        return ["text", table] if own == "text" else [table, "text"]
    has_line_breaks = any("\n" in text for text in test_set.sources)
    if has_line_breaks:
        return ["jsonl"] if own in ("text", "sgml") else [own]
    return ["text"] if own == "text" else [own, "text"]


def write_source(test_set: TestSetText, format: str) -> tuple[bytes, str]:
    """Return the bytes and the suffix of a file with the source, in one of `source_formats`."""
    stream = io.BytesIO()
    suffix = write_source_to(stream, test_set, format)
    return stream.getvalue(), suffix


def write_source_to(stream: IO[bytes], test_set: TestSetText, format: str) -> str:
    """Write that file and return its suffix. Each column is only read in its order."""
    offered = source_formats(test_set)
    if format not in offered:
        raise InputError(f"This source is offered as {' or '.join(offered)} only.")
    writers: dict[str, Callable[[TestSetText], Iterator[str]]] = {
        "text": _plain_text,
        "tsv": _tsv,
        "csv": _csv,
        "jsonl": _jsonl,
        "json": _json,
        "tmx": _tmx,
        "xml": _xml,
        "sgml": _sgml,
    }
    _write_lines(stream, writers[format](test_set))
    return _SUFFIXES.get(format, f".{format}")


def write_segments(segments: Sequence[str], *, numbered: bool = True) -> tuple[bytes, str]:
    """Return the bytes and the suffix of a file with these segments.

    It is plain text where that reads back the same, and else JSON Lines. Each record then has its
    number as an id, unless `numbered` is false.
    """
    stream = io.BytesIO()
    suffix = write_segments_to(stream, segments, numbered=numbered)
    return stream.getvalue(), suffix


def write_segments_to(stream: IO[bytes], segments: Iterable[str], *, numbered: bool = True) -> str:
    """Write that file to an empty stream and return its suffix. It loops over `segments` again."""
    _write_lines(stream, segments)
    if _reads_back_as_plain_text(stream, segments):
        return ".txt"
    stream.seek(0)
    stream.truncate()
    records = (
        {"id": number, "text": text} if numbered else {"text": text}
        for number, text in enumerate(segments, 1)
    )
    _write_lines(stream, map(_json_line, records))
    return ".jsonl"


def _reads_back_as_plain_text(stream: IO[bytes], segments: Iterable[str]) -> bool:
    last_line = None
    try:
        content = Content(File.from_stream("segments.txt", stream), DEFAULT_LIMITS, streamed=True)
        if detect(content) != "text":
            return False
        for last_line, segment in zip_longest(chain.from_iterable(content.lines()), segments):
            if last_line != segment:
                return False
    except InputError:  # It is empty, or its first line looks like the start of another format.
        return False
    return bool(last_line)  # Blank last lines do not count in plain text.


def _write_lines(stream: IO[bytes], lines: Iterable[str]) -> None:
    rest = iter(lines)
    while batch := list(islice(rest, _LINES_A_WRITE)):
        stream.write("".join(f"{line}\n" for line in batch).encode())


def _json_line(record: Mapping[str, object]) -> str:
    text = json.dumps(record, ensure_ascii=False)
    # Many readers split lines at these characters too.
    return text.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")


def _columns(test_set: TestSetText) -> dict[str, Sequence[str]]:
    """Return the columns that are handed out, by their names.

    A column keeps the organizer's name for it, where a reader can tell from that what it holds.
    """
    own_names = test_set.meta.get("fields", {})
    ids = test_set.ids or [test_set.id_at(at) for at in range(test_set.size)]
    is_keyed_by_document = "id" not in own_names and ids == test_set.documents
    columns = {
        "id": None if is_keyed_by_document else ids,
        "document": test_set.documents,
        "domain": test_set.domains,
        "source": test_set.sources,
    }
    clear_names = {what: name for what, name in own_names.items() if _is_read_as(name, what)}
    names = _DEFAULT_COLUMN_NAMES | clear_names
    named: dict[str, Sequence[str]] = {
        names[what]: values for what, values in columns.items() if values
    }
    if test_set.audio and ids != test_set.audio:
        named["audio"] = test_set.audio
    return named


def _is_read_as(name: str, what: str) -> bool:
    """Return whether a column of this name is taken for the id, document, domain or source."""
    meaning = meaning_of_name(name)
    if what == "id":
        return meaning == "id" or name.lower().endswith("_id")  # Such a key is matched by value.
    if what != "source":
        return meaning == what
    return meaning in ("source", "text") if meaning else is_language(name)


def _header_and_rows(test_set: TestSetText) -> Iterator[Sequence[str]]:
    columns = _columns(test_set)
    yield list(columns)
    yield from zip(*columns.values(), strict=True)


def _plain_text(test_set: TestSetText) -> Iterator[str]:
    return iter(test_set.source_lines or ())


def _jsonl(test_set: TestSetText) -> Iterator[str]:
    labels = dict(sorted(test_set.meta.get("labels", {}).items()))
    rows = _header_and_rows(test_set)
    names = next(rows)
    for row in rows:
        yield _json_line(labels | dict(zip(names, row, strict=True)))


def _json(test_set: TestSetText) -> Iterator[str]:
    yield "["
    for number, record in enumerate(_jsonl(test_set), 1):
        yield f"{record}," if number < test_set.size else record
    yield "]"


def _tsv(test_set: TestSetText) -> Iterator[str]:
    if any(map(_needs_quoting_in_tsv, test_set.source_lines or ())):
        return _csv(test_set, delimiter="\t")
    return map("\t".join, _header_and_rows(test_set))


def _needs_quoting_in_tsv(text: str) -> bool:
    return text.startswith('"') or any(character in text for character in "\t\r\n")


def _csv(test_set: TestSetText, delimiter: str = ",") -> Iterator[str]:
    for row in _header_and_rows(test_set):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerow(row)
        yield text.getvalue().removesuffix("\r\n")


def _tmx(test_set: TestSetText) -> Iterator[str]:
    lang = test_set.meta.get("fields", {}).get("source", "und")
    header = {**TMX_ORIGIN, "srclang": lang, "datatype": "plaintext"}
    yield XML_DECLARATION
    yield '<tmx version="1.4">'
    yield f"{opening_tag('header', header)}</header>"
    yield "<body>"
    for text in test_set.sources or ():
        yield f"<tu>{opening_tag('tuv', {'xml:lang': lang})}<seg>{escaped(text)}</seg></tuv></tu>"
    yield "</body>"
    yield "</tmx>"


@dataclass(frozen=True)
class _SourceDocument:
    """A document of a WMT source, ready to be written."""

    labels: dict[str, str]
    collection: str
    paragraphs: list[list[str]]  # Each is a list of whole <seg> elements.


def _source_documents(test_set: TestSetText) -> Iterator[_SourceDocument]:
    def document_key(segment: tuple[str, str]) -> str:
        id, _text = segment
        return id.rpartition(":")[0]

    all_segments = zip(test_set.ids or (), test_set.sources or (), strict=True)
    for key, segments in groupby(all_segments, document_key):
        stored = test_set.meta.get("documents", {}).get(key, {"id": key})
        yield _SourceDocument(
            labels={name: str(stored.get(name, "")) for name in DOCUMENT_LABELS},
            collection=stored.get("collection", ""),
            paragraphs=_paragraphs(segments, ends=set(stored.get("paragraphs", ()))),
        )


def _paragraphs(segments: Iterable[tuple[str, str]], ends: set[str]) -> list[list[str]]:
    """Return the <seg> elements by paragraph. One ends after each segment numbered in `ends`."""
    paragraphs: list[list[str]] = [[]]
    for id, text in segments:
        number = id.rpartition(":")[2]
        opening = opening_tag("seg", {"id": number.replace("%3A", ":")})
        paragraphs[-1].append(f"{opening}{escaped(text)}</seg>")
        if number in ends:
            paragraphs.append([])
    return [paragraph for paragraph in paragraphs if paragraph]


def _xml(test_set: TestSetText) -> Iterator[str]:
    yield XML_DECLARATION
    yield opening_tag("dataset", {"id": test_set.meta.get("set")})
    for collection, documents in groupby(_source_documents(test_set), attrgetter("collection")):
        if collection:
            yield opening_tag("collection", {"id": collection})
        for document in documents:
            yield from _xml_document(document, test_set.meta.get("source_lang"))
        if collection:
            yield "</collection>"
    yield "</dataset>"


def _xml_document(document: _SourceDocument, lang: str | None) -> Iterator[str]:
    yield f"  {opening_tag('doc', document.labels)}"
    yield f"    {opening_tag('src', {'lang': lang})}"
    for paragraph in document.paragraphs:
        yield "      <p>"
        for segment in paragraph:
            yield f"        {segment}"
        yield "      </p>"
    yield "    </src>"
    yield "  </doc>"


def _sgml(test_set: TestSetText) -> Iterator[str]:
    meta = test_set.meta
    yield opening_tag(
        "srcset", {"setid": meta.get("set"), "srclang": meta.get("source_lang") or "any"}
    )
    for document in _source_documents(test_set):
        labels = dict(document.labels)
        id = labels.pop("id")
        yield opening_tag("doc", {"sysid": "ref", "docid": id, **labels})
        for paragraph in document.paragraphs:
            yield "<p>"
            yield from paragraph
            yield "</p>"
        yield "</doc>"
    yield "</srcset>"
