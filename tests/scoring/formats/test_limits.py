import gzip
import os
import subprocess
import sys
import zipfile

import pytest

from scoring.formats import CorpusReader, Limits, TestSetText, read_outputs, read_test_set
from tests.scoring.formats.samples import (
    PLAIN,
    as_outputs,
    as_test_sets,
    doc,
    file,
    output,
    refusal,
    text,
    xml,
    zipped,
)
from tests.shared import ROOT

MILLION = 10**6
SEG = b'<dataset><doc id="d"><hyp><seg id="1">'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


def packed(start, piece, megabytes):
    """A small gzip file that unpacks to `start` and megabytes of `piece`."""
    return gzip.compress(start) + gzip.compress(piece * (MILLION // len(piece))) * megabytes


def with_doctype(doctype, entity):
    return (
        xml(doc("d", hyp=["X", "b"]))
        .replace("<dataset>", f"{doctype}<dataset>")
        .replace("X", entity)
    )


HOSTILE = {
    "bomb.gz": (lambda: packed(b"", b"a line\n", 5000), "DEADHEAT_MAX_UNPACKED_BYTES"),
    "bomb.zip": (lambda: zipped({"a.gz": packed(b"", b"a\n", 5000)}), "MAX_UNPACKED_BYTES"),
    "hollow.gz": (lambda: packed(b"", gzip.compress(b""), 5000), "damaged"),
    "lines.gz": (lambda: packed(b"", b"\n", 200), "DEADHEAT_MAX_SEGMENTS"),
    "line.gz": (lambda: packed(b"", b"a", 200), "line 1: a segment is longer"),
    "rows.csv.gz": (lambda: packed(b"id,text\n", b"1,a\n", 200), "DEADHEAT_MAX_SEGMENTS"),
    "cell.csv.gz": (lambda: packed(b'id,text\n1,"', b"a" * 99 + b"\n", 200), "MAX_SEGMENT_CHARS"),
    "wide.csv": (lambda: b"a," * MILLION, "more than 1,000 columns"),
    "record.jsonl.gz": (lambda: packed(b'{"text": "', b"a", 200), "MAX_SEGMENT_CHARS"),
    "deep.jsonl": (lambda: b'{"a":' + b"[" * MILLION, "DEADHEAT_MAX_NESTING"),
    "deep.xml.gz": (lambda: packed(b"<dataset>", b"<a>", 200), "DEADHEAT_MAX_NESTING"),
    "seg.xml.gz": (lambda: packed(SEG, b"a", 200), "DEADHEAT_MAX_SEGMENT_CHARS"),
    "tag.xml.gz": (lambda: packed(b'<dataset><doc id="', b"a", 200), "MAX_SEGMENT_CHARS"),
    "seg.sgm.gz": (lambda: packed(b"<tstset><doc docid=d><seg>", b"a", 200), "MAX_SEGMENT_CHARS"),
    "laughs.xml": (
        lambda: with_doctype(f'<!DOCTYPE dataset [<!ENTITY e0 "ha">{LAUGHS}]>', "&e10;").encode(),
        "entities are never expanded",
    ),
    "many.zip": (
        lambda: zipped({f"{n:0200}": "" for n in range(5000)}, zipfile.ZIP_STORED),
        "thousands of files",
    ),
    "spaces.txt": (lambda: f"a{' ' * (MILLION - 2)}1\nслово abcdefg\n".encode(), "Read."),
    "marks.txt": (lambda: ("a" + "\u0301\u0323" * 499_999 + "\nb\n").encode(), "Read."),
}


def read_capped(path):
    command = [sys.executable, "-m", "tests.scoring.formats.capped", path]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_answered_under_a_cap_on_memory_and_time(name, tmp_path):
    make, expected = HOSTILE[name]
    (tmp_path / name).write_bytes(make())
    assert expected in read_capped(tmp_path / name)


def test_a_file_that_is_too_large_is_refused_unread(tmp_path):
    with (tmp_path / "large.txt").open("wb") as stream:
        stream.truncate(10**9)
    assert "larger than 200 MB" in read_capped(tmp_path / "large.txt")


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE dataset [<!ENTITY e "expanded">]>',
        '<!DOCTYPE dataset [<!ENTITY e SYSTEM "{}">]>',
        '<!DOCTYPE dataset [<!ENTITY % p SYSTEM "{}">%p;]>',
        '<!DOCTYPE dataset SYSTEM "{}">',
        "",
    ],
)
def test_an_entity_is_never_expanded_or_fetched(doctype, tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY e "fetched from disk">')
    data = with_doctype(doctype.format((tmp_path / "own.dtd").as_uri()), "&e;")
    message = refusal(output, "a.xml", data, TestSetText(["a", "b"], []))
    assert "entit" in message and "a.xml, line" in message and "from disk" not in message


def test_a_doctype_that_only_names_its_definition_is_passed_over(tmp_path):
    (tmp_path / "own.dtd").write_text("not a definition <")
    data = with_doctype(f'<!DOCTYPE dataset SYSTEM "{(tmp_path / "own.dtd").as_uri()}">', "a")
    assert output("a.xml", data, TestSetText(["a", "b"], [])).segments == ["a", "b"]


@pytest.mark.parametrize("name", as_outputs())
def test_a_file_at_each_limit_is_read_and_one_past_it_is_not(name):
    targets = ["a", "b" * 100_000, "c"]
    data = as_outputs(targets)[name].encode()
    given = file(f"{name}.gz", gzip.compress(data))
    most = {
        "upload_bytes": len(gzip.compress(data)),
        "unpacked_bytes": len(data),
        "segment_chars": 100_000,
        "segments": 4 if name.endswith("sv") else 3,  # a header counts
    }
    assert read_outputs(given, PLAIN, limits=Limits(**most))[0].segments == targets
    for limit, value in most.items():
        message = refusal(read_outputs, given, PLAIN, limits=Limits(**{limit: value - 1}))
        assert f"DEADHEAT_MAX_{limit.upper()}" in message


@pytest.mark.parametrize("name", ["set.xml", "set.tmx"])
def test_nesting_is_limited(name):
    given = file(name, as_test_sets()[name])
    assert read_test_set(given, limits=Limits(nesting=5)).size == 3
    assert "more than 4 levels" in refusal(read_test_set, given, limits=Limits(nesting=4))


def test_a_corpus_is_held_only_to_its_own_size():
    given = [file("a.gz", gzip.compress(text(["line"] * 1000).encode()))]
    small = {"upload_bytes": 1, "unpacked_bytes": 1, "segments": 1}
    [batch] = CorpusReader(given, limits=Limits(**small)).batches()
    assert len(batch.sides[0]) == 1000
    assert "larger than 4 KB" in refusal(CorpusReader, given, limits=Limits(corpus_bytes=4000))


def test_limits_are_set_by_the_environment(monkeypatch):
    monkeypatch.setenv("DEADHEAT_MAX_UPLOAD_BYTES", "2 gb")
    monkeypatch.setenv("DEADHEAT_MAX_SEGMENTS", "7")
    assert Limits.from_environment() == Limits(upload_bytes=2 * 10**9, segments=7)


@pytest.mark.parametrize("value", ["0", "-1", "many", "5MB"])
def test_a_bad_limit_is_refused_by_name(value, monkeypatch):
    monkeypatch.setenv("DEADHEAT_MAX_NESTING", value)
    assert "DEADHEAT_MAX_NESTING must be" in refusal(Limits.from_environment)
