import codecs
import gzip

import pytest

from scoring.formats import CorpusReader, Limits, TestSetText, preview, read_test_set
from scoring.formats.streams import content
from tests.scoring.formats.samples import as_test_sets, file, output, read, refusal, text
from tests.shared import lines

XML_NAMES = ["set.xml", "set.tmx"]


def declaring(encoding, name):
    body = as_test_sets()[name].removeprefix('<?xml version="1.0" encoding="utf-8"?>\n')
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{body}'


@pytest.mark.parametrize(
    ("path", "encoding"),
    [
        ("en-de/refA.txt", "cp1252"),
        ("cs-uk/source.txt", "cp1250"),
        ("cs-uk/refA.txt", "cp1251"),
        ("en-zh/refA.txt", "gbk"),
        ("en-ja/refA.txt", "cp932"),
        ("en-ja/refA.txt", "euc_jp"),
    ],
)
def test_another_encoding_is_refused_at_its_first_line(data, path, encoding):
    saved = text(lines(data / "wmt24" / path)).encode(encoding, "ignore")
    line = next(number for number, one in enumerate(saved.split(b"\n"), 1) if not one.isascii())
    message = refusal(output, "a.txt", saved)
    assert message == f"a.txt: line {line} is not UTF-8; save the file as UTF-8."


def test_iso_2022_jp_is_refused_though_all_its_bytes_are_ascii():
    message = refusal(read, "a.txt", "A title\nこんにちは\n".encode("iso2022_jp"))
    assert message == "a.txt: line 2 is not UTF-8; save the file as UTF-8."


@pytest.mark.parametrize("block_bytes", [4, 5, 6, 7, 64, 10_000])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding", "damage", "name"),
    [
        (b"", "utf-8", b"\xe9", "UTF-8"),
        (codecs.BOM_UTF8, "utf-8", b"\xe6\xb8", "UTF-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le", b"\x00\xd8", "UTF-16"),
        (codecs.BOM_UTF16_BE, "utf-16-be", b"\xd8\x00", "UTF-16"),
        (codecs.BOM_UTF32_BE, "utf-32-be", b"\xff\xff\xff\xff", "UTF-32"),
    ],
)
def test_the_line_is_right_wherever_the_blocks_end(
    mark, encoding, damage, name, end, block_bytes, monkeypatch
):
    monkeypatch.setattr(content, "BLOCK_BYTES", block_bytes)
    sound = (f"港ä😀{end}" * 20).encode(encoding)
    for after in (b"", end.encode(encoding) + sound):
        message = refusal(read, "a.txt", mark + sound + damage + after)
        assert message == f"a.txt: line 21 is not {name}; save the file as UTF-8."


@pytest.mark.parametrize("name", XML_NAMES)
@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("ISO-8859-1", "latin-1"),
        ("windows-1252", "cp1252"),
        ("UTF-16", "utf-16"),
        ("UTF-16", "utf-16-be"),
        ("utf8", "utf-8"),
        ("UTF-16", "utf-8"),
        ("US-ASCII", "utf-8"),
        ("Shift_JIS", "utf-8"),
        ("ISO-8859-1", "utf-8-sig"),
        ("ISO-8859-1", "utf-16"),
    ],
)
def test_xml_in_another_encoding_reads_as_the_clean_file_does(name, declared, saved):
    clean = file(name, declaring("utf-8", name))
    data = declaring(declared, name).encode(saved)
    for given in (file(name, data), file("a.gz", gzip.compress(data))):
        found, due = read_test_set(given), read_test_set(clean)
        assert (found.sources, found.references) == (due.sources, due.references)
        assert list(CorpusReader([given]).batches()) == list(CorpusReader([clean]).batches())
        assert preview(given) == preview(clean)


def test_windows_1252_is_not_read_as_latin_1():
    data = declaring("windows-1252", "set.xml").replace("noon", "“5 €”").encode("cp1252")
    assert read("a.xml", data).sources[0] == "The ferry leaves at “5 €”."


@pytest.mark.parametrize("name", XML_NAMES)
@pytest.mark.parametrize("declared", ["no-such", "Shift_JIS", "GBK", "cp037", "hex", "idna"])
def test_a_declared_encoding_that_cannot_be_read_is_named(name, declared):
    message = refusal(read, name, f"\n\n{declaring(declared, name)}".encode("latin-1"))
    assert message.startswith(f"{name}, line 3: the encoding “{declared}” cannot be read; save")


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ("utf-8", "a.xml: line 4 is not UTF-8; save the file as UTF-8."),
        ("windows-1252", "a.xml, line 4, column 33: broken XML"),
        ("US-ASCII", "If the text there is not in US-ASCII, as declared, save the file as UTF-8"),
    ],
)
def test_a_bad_byte_in_xml_is_placed(declared, expected):
    data = declaring(declared, "set.xml").encode().replace(b"noon", b"\x81")
    assert expected in refusal(read, "a.xml", data)


def test_a_bad_byte_does_not_revive_the_old_declaration_of_a_file_in_utf_8():
    data = declaring("ISO-8859-1", "set.xml").encode().replace(b"noon", "中文".encode() + b"\xe4")
    assert refusal(read, "a.xml", data) == "a.xml: line 4 is not UTF-8; save the file as UTF-8."


def test_xml_in_its_own_encoding_is_held_to_the_same_rules():
    data = declaring("ISO-8859-1", "set.xml").encode("latin-1")
    for limit in ("segment_chars", "nesting", "segments", "upload_bytes"):
        message = refusal(read_test_set, file("a.xml", data), limits=Limits(**{limit: 2}))
        assert f"DEADHEAT_MAX_{limit.upper()}" in message
    with_entity = data.replace(b"<dataset>", b'<!DOCTYPE dataset [<!ENTITY e "x">]><dataset>')
    assert "entities are never expanded" in refusal(read, "a.xml", with_entity)
    assert "line 4" in refusal(read, "a.xml", data.replace(b"noon", b"\0"))


def test_only_the_xml_parser_follows_a_declaration():
    data = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<tstset><doc docid=d><seg>é</seg>'
    assert output("a.sgm", data, TestSetText(["a"], [])).segments == ["é"]
    assert "line 2 is not UTF-8" in refusal(output, "a.sgm", data.encode("latin-1"))
