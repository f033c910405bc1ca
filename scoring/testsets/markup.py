"""Some rows of a TMX or WMT file, as the lines of such a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from scoring.formats.common.xml_tags import TMX_ORIGIN, XML_DECLARATION, escaped, opening_tag
from scoring.formats.parsed import ParsedFile


@dataclass(frozen=True)
class _DocumentRows:
    """Neighbouring rows of one document, with its id and the other attributes of its tag."""

    id: str
    attributes: dict[str, str | None]
    rows: list[int]


def tmx(units: Sequence[Mapping[str, str | None]], source_lang: str) -> Iterator[str]:
    """Yield the lines of a TMX file. Each unit maps languages to texts."""
    header = opening_tag(
        "header", {**TMX_ORIGIN, "datatype": "plaintext", "srclang": source_lang or "*all*"}
    )
    yield from (XML_DECLARATION, '<tmx version="1.4">', f"{header}</header>", "<body>")
    for unit in units:
        yield "<tu>"
        for name, text in unit.items():
            if text is not None:
                lang = name.partition(" (")[0]  # The reader numbers a language that comes twice.
                yield f"  {opening_tag('tuv', {'xml:lang': lang})}<seg>{_text(text)}</seg></tuv>"
        yield "</tu>"
    yield from ("</body>", "</tmx>")


def wmt_xml(parsed: ParsedFile, rows: Sequence[int]) -> Iterator[str]:
    """Yield the lines of a WMT XML file, in which each document holds all its sides."""
    yield XML_DECLARATION
    yield opening_tag("dataset", {"id": parsed.meta.get("set")})
    for document in _documents(parsed, rows):
        yield opening_tag("doc", {"id": document.id, **document.attributes})
        if parsed.source:
            yield opening_tag("src", {"lang": parsed.meta.get("source_lang")})
            yield from _paragraph(parsed, parsed.source, document.rows)
            yield "</src>"
        for side in parsed.sides:
            yield opening_tag(
                "ref", {"lang": parsed.meta.get("target_lang"), "translator": side.name}
            )
            yield from _paragraph(parsed, side.texts, document.rows)
            yield "</ref>"
        yield "</doc>"
    yield "</dataset>"


def wmt_sgml(parsed: ParsedFile, rows: Sequence[int]) -> Iterator[str]:
    """Yield the lines of a WMT SGML file, in which each side is a set of all the documents."""
    if parsed.source:
        yield from _sgml_set(parsed, rows, "srcset", None, parsed.source)
    for side in parsed.sides:
        yield from _sgml_set(parsed, rows, "refset", side.name, side.texts)


def _sgml_set(
    parsed: ParsedFile,
    rows: Sequence[int],
    tag: str,
    translator: str | None,
    texts: Sequence[str | None],
) -> Iterator[str]:
    attributes = {
        "setid": parsed.meta.get("set"),
        "srclang": parsed.meta.get("source_lang") or "any",
        "trglang": parsed.meta.get("target_lang"),
    }
    yield opening_tag(tag, attributes)
    for document in _documents(parsed, rows):
        yield opening_tag(
            "doc", {"sysid": translator or "ref", "docid": document.id, **document.attributes}
        )
        yield from _paragraph(parsed, texts, document.rows)
        yield "</doc>"
    yield f"</{tag}>"


def _documents(parsed: ParsedFile, rows: Sequence[int]) -> Iterator[_DocumentRows]:
    document_ids = parsed.documents or []
    domain_attribute = "domain" if parsed.format == "xml" else "genre"
    for document_id, group in groupby(rows, key=lambda row: document_ids[row]):
        own_rows = list(group)
        stated = parsed.meta.get("documents", {}).get(document_id, {})
        attributes = {"origlang": stated.get("origlang")}
        if parsed.domains:
            attributes[domain_attribute] = parsed.domains[own_rows[0]]
        yield _DocumentRows(document_id, attributes, own_rows)


def _paragraph(
    parsed: ParsedFile, texts: Sequence[str | None], rows: Sequence[int]
) -> Iterator[str]:
    yield "<p>"
    for row in rows:
        text = texts[row]
        if parsed.ids and text is not None:
            # The reader's id ends in a colon and the segment's own id, with its colons escaped.
            own_id = parsed.ids[row].rpartition(":")[2].replace("%3A", ":")
            yield f"{opening_tag('seg', {'id': own_id})}{_text(text)}</seg>"
    yield "</p>"


def _text(text: str) -> str:
    """Return the text escaped, line breaks too, so that a parser gives it back unchanged."""
    return escaped(text).replace("\n", "&#10;")
