"""However a file was saved or packed, it gives what the clean one gives."""

import codecs
import gzip

import pytest

from scoring.formats import TestSetText, read_evaluation
from scoring.formats.streams import content
from tests.scoring.formats.samples import (
    SOURCES,
    TARGETS,
    as_outputs,
    as_test_sets,
    output,
    read,
    text,
    zipped,
)

SAVED = {
    "clean": lambda name, one: (name, one),
    "byte-order mark": lambda name, one: (name, one.encode("utf-8-sig")),
    "UTF-16 LE": lambda name, one: (name, codecs.BOM_UTF16_LE + one.encode("utf-16-le")),
    "UTF-16 BE": lambda name, one: (name, codecs.BOM_UTF16_BE + one.encode("utf-16-be")),
    "UTF-32": lambda name, one: (name, one.encode("utf-32")),
    "UTF-16 without a mark": lambda name, one: (name, one.encode("utf-16-le")),
    "two marks": lambda name, one: (name, f"\ufeff{one}".encode("utf-8-sig")),
    "CRLF": lambda name, one: (name, one.replace("\n", "\r\n")),
    "CR": lambda name, one: (name, one.replace("\n", "\r")),
    "no last newline": lambda name, one: (name, one.rstrip("\n")),
    "blank last lines": lambda name, one: (name, one + "\n \n\n"),
    "upper-case suffix": lambda name, one: (name.upper(), one),
    "gzip": lambda name, one: (f"{name}.GZ", gzip.compress(one.encode())),
    "gzip, not so named": lambda name, one: (name, gzip.compress(one.encode())),
    "gzip, appended to": lambda name, one: (
        f"{name}.gz",
        b"".join(map(gzip.compress, one.encode().splitlines(keepends=True))),
    ),
    "gzip twice": lambda name, one: (f"{name}.gz.gz", gzip.compress(gzip.compress(one.encode()))),
    "gzip in zip": lambda name, one: ("a.zip", zipped({f"{name}.gz": gzip.compress(one.encode())})),
    "zip in gzip": lambda name, one: ("a.zip.gz", gzip.compress(zipped({name: one}))),
    "zip from macOS": lambda name, one: (
        "Archive.zip",
        zipped({"a/": "", f"a/{name}": one, "a/.DS_Store": "\0", f"__MACOSX/a/._{name}": "\0"}),
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_way_of_saving_changes_nothing(way):
    for name, clean in as_outputs().items():
        assert output(*SAVED[way](name, clean)).segments == TARGETS, name
    for name, clean in as_test_sets().items():
        assert read(*SAVED[way](name, clean)) == read(name, clean), name
        assert (read(name, clean).sources, read(name, clean).references) == (SOURCES, [TARGETS])


@pytest.mark.parametrize("way", ["clean", "CRLF", "CR", "UTF-16 LE", "gzip"])
@pytest.mark.parametrize("size", [61, 64, 127])
def test_the_size_of_the_blocks_changes_nothing(way, size, monkeypatch):
    monkeypatch.setattr(content, "BLOCK_BYTES", 4 * size)
    targets = [f"{one} {number} 港" for number in range(40) for one in TARGETS]
    for name, clean in as_outputs(targets).items():
        assert output(*SAVED[way](name, clean), TestSetText(targets, [])).segments == targets, name


@pytest.mark.parametrize("inside", ["\u2028", "\u2029", "\x85"])
def test_a_unicode_line_separator_stays_inside_its_segment(inside):
    targets = [one.replace(" ", inside, 1) for one in TARGETS]
    for name, data in as_outputs(targets).items():
        assert output(name, data).segments == targets, name


@pytest.mark.parametrize("name", ["out.xml", "out.sgm", "out.jsonl"])
@pytest.mark.parametrize("called", ["out", "out.txt", "out.csv"])
def test_markup_and_json_are_told_by_their_content(name, called):
    assert output(called, as_outputs()[name]).segments == TARGETS


@pytest.mark.parametrize(
    "lines",
    [
        ["a\tb", "c\td", "e\tf"],
        ["id,text", "1,a", "2,b"],
        ["a\rb", "c\fd", "e\vf"],
        ["<b>Bold</b> start", "b", "c"],
        ["<doc> is a tag", "b", "c"],
        ['{"answer": "a model said this"}', "b", "c"],
        ["[Music]", "b", "c"],
        ["", "b", ""],
    ],
)
def test_plain_text_is_never_taken_for_more(lines):
    assert output("out.txt", text(lines)).segments == lines


def test_plain_text_under_a_markup_suffix_is_plain_text():
    assert output("out.xml", text(TARGETS)).segments == TARGETS


def test_a_blank_last_reference_counts_if_the_output_has_text_for_it(tmp_path):
    (tmp_path / "ref").write_text("a\nb\n\n\n")
    (tmp_path / "out").write_text("a\nb\nc\n")
    test_set, _ = read_evaluation(None, [str(tmp_path / "ref")], None, [str(tmp_path / "out")])
    assert test_set.references == [["a", "b", ""]]
