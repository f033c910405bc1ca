"""Small files in every format, and short ways to read them."""

import csv
import html
import io
import json
import zipfile

import pytest

from scoring.errors import InputError
from scoring.formats import File, Selection, TestSetText, read_outputs, read_test_set

SOURCES = ["The ferry leaves at noon.", 'She said "yes", & left.', "Snow <b> fell on the café."]
TARGETS = ["Die Fähre fährt mittags.", 'Sie sagte "ja", & ging.', "Schnee <b> fiel aufs Café."]
PLAIN = TestSetText(SOURCES, [])


def file(name, data):
    return File.from_bytes(name, data if isinstance(data, bytes) else data.encode())


def read(name, data, **selection):
    """A file that holds a source, and perhaps references."""
    return read_test_set(file(name, data), selection=Selection(**selection))


def output(name, data, test_set=PLAIN):
    [only] = read_outputs(file(name, data), test_set)
    return only


def refusal(function, *arguments, **options):
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    return str(caught.value)


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def jsonl(records):
    return text(json.dumps(record, ensure_ascii=False) for record in records)


def table(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n", **dialect).writerows(rows)
    return stream.getvalue()


def segs(texts):
    """From a list, or from a mapping of ids to texts."""
    pairs = texts.items() if isinstance(texts, dict) else enumerate(texts, 1)
    return text(f'<seg id="{id}">{html.escape(one, quote=False)}</seg>' for id, one in pairs)


def doc(id, attributes="", **blocks):
    inner = "".join(f"<{tag}><p>\n{segs(texts)}</p></{tag}>" for tag, texts in blocks.items())
    return f'<doc id="{id}" {attributes}>{inner}</doc>\n'


def xml(*documents):
    return f'<?xml version="1.0" encoding="utf-8"?>\n<dataset>\n{"".join(documents)}</dataset>\n'


def sgml(tag, texts):
    return f'<{tag} setid="t">\n<doc docid="d">\n<p>\n{segs(texts)}</p>\n</doc>\n</{tag}>\n'


def tmx(units, source="en"):
    def variant(lang, one):
        return f'<tuv xml:lang="{lang}"><seg>{html.escape(one, quote=False)}</seg></tuv>'

    body = text(f"<tu>{''.join(map(variant, unit, unit.values()))}</tu>" for unit in units)
    return f'<tmx version="1.4">\n<header srclang="{source}"/><body>\n{body}</body></tmx>\n'


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return stream.getvalue()


def as_test_sets(sources=SOURCES, targets=TARGETS):
    """The same pairs in each format that can hold both sides."""
    pairs = list(zip(sources, targets, strict=True))
    rows = [("id", "source", "reference"), *((str(n), *pair) for n, pair in enumerate(pairs, 1))]
    return {
        "set.xml": xml(doc("d", src=sources, ref=targets)),
        "set.jsonl": jsonl(dict(zip(rows[0], row, strict=True)) for row in rows[1:]),
        "set.csv": table(rows),
        "set.tsv": text(map("\t".join, rows)),
        "set.tmx": tmx({"en": source, "de": target} for source, target in pairs),
    }


def as_outputs(targets=TARGETS):
    rows = [(str(number), one) for number, one in enumerate(targets, 1)]
    return {
        "out.txt": text(targets),
        "out.xml": xml(doc("d", hyp=targets)),
        "out.sgm": sgml("tstset", targets),
        "out.jsonl": jsonl({"id": id, "text": one} for id, one in rows),
        "out.csv": table([("id", "hypothesis"), *rows]),
        "out.tsv": text(map("\t".join, [("id", "hypothesis"), *rows])),
    }
