"""Some rows of a TMX or WMT file, as the lines of such a file."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from scoring.formats.parsed import ParsedFile

_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>'
_TMX_HEADER = {
    "creationtool": "deadheat",
    "creationtoolversion": "1",
    "segtype": "sentence",
    "o-tmf": "none",
    "adminlang": "en",
    "datatype": "plaintext",
}


def tmx(units: Sequence[Mapping[str, str | None]], source_lang: str) -> Iterator[str]:
    header = _tag("header", {**_TMX_HEADER, "srclang": source_lang or "*all*"})
    yield from (_DECLARATION, '<tmx version="1.4">', f"{header}</header>", "<body>")
    for unit in units:
        yield "<tu>"
        for name, text in unit.items():
            if text is not None:
                lang = name.partition(" (")[0]  # the reader numbers a language that comes twice
                yield f"  {_tag('tuv', {'xml:lang': lang})}<seg>{_text(text)}</seg></tuv>"
        yield "</tu>"
    yield from ("</body>", "</tmx>")


def wmt_xml(part: ParsedFile, rows: Sequence[int]) -> Iterator[str]:
    source = _tag("src", {"lang": part.meta.get("source_lang")})
    yield from (_DECLARATION, _tag("dataset", {"id": part.meta.get("set")}))
    for key, labels, run in _documents(part, rows):
        yield _tag("doc", {"id": key, **labels})
        if part.source:
            yield from (source, *_paragraph(part, part.source, run), "</src>")
        for side in part.sides:
            reference = _tag("ref", {"lang": part.meta.get("target_lang"), "translator": side.name})
            yield from (reference, *_paragraph(part, side.texts, run), "</ref>")
        yield "</doc>"
    yield "</dataset>"


def wmt_sgml(part: ParsedFile, rows: Sequence[int]) -> Iterator[str]:
    names = {
        "setid": part.meta.get("set"),
        "srclang": part.meta.get("source_lang") or "any",
        "trglang": part.meta.get("target_lang"),
    }
    sets: list[tuple[str, str | None, Sequence[str | None]]] = [
        ("refset", side.name, side.texts) for side in part.sides
    ]
    if part.source:
        sets.insert(0, ("srcset", None, part.source))
    for kind, name, texts in sets:
        yield _tag(kind, names)
        for key, labels, run in _documents(part, rows):
            yield _tag("doc", {"sysid": name or "ref", "docid": key, **labels})
            yield from (*_paragraph(part, texts, run), "</doc>")
        yield f"</{kind}>"


def _documents(
    part: ParsedFile, rows: Sequence[int]
) -> Iterator[tuple[str, dict[str, str], list[int]]]:
    for key, group in groupby(rows, (part.documents or []).__getitem__):
        run = list(group)
        labels = {
            "origlang": part.meta.get("documents", {}).get(key, {}).get("origlang", ""),
            "domain" if part.format == "xml" else "genre": part.domains and part.domains[run[0]],
        }
        yield key, {name: value for name, value in labels.items() if value}, run


def _paragraph(part: ParsedFile, texts: Sequence[str | None], rows: Sequence[int]) -> Iterator[str]:
    yield "<p>"
    for row in rows:
        if part.ids and (text := texts[row]) is not None:
            number = part.ids[row].rpartition(":")[2].replace("%3A", ":")
            yield f"{_tag('seg', {'id': number})}{_text(text)}</seg>"
    yield "</p>"


def _tag(name: str, attributes: Mapping[str, str | None]) -> str:
    pairs = (f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{''.join(pairs)}>"


def _text(text: str) -> str:
    return escape(text, quote=False).replace("\r", "&#13;").replace("\n", "&#10;")
