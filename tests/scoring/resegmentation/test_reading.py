"""Files in the system's own segments, as participants write them."""

import json
from dataclasses import replace

import pytest

from scoring import InputError
from scoring.formats import File, Selection, TestSetText, read_test_set
from scoring.resegmentation import check_by_document, read_by_document

TALKS = TestSetText(
    sources=["Morning.", "Bees.", "Small.", "Thanks.", "The sea.", "Cold.", "Bye."],
    references=[["secret"] * 7],
    documents=["ted_1"] * 3 + ["ted_2"] * 4,
)
ROWS = [("ted_1", "Guten Morgen. Bienen"), ("ted_1", 'sind "klein".'), ("ted_2", "Das ist kalt.")]
TEXTS = ['Guten Morgen. Bienen sind "klein".', "Das ist kalt."]
FIRST, SECOND, THIRD = (text for _document, text in ROWS)


def each_row(pattern, rows=ROWS):
    return "".join(pattern.format(*row, at) + "\n" for at, row in enumerate(rows))


def records(document_field, pattern="{}", rows=ROWS):
    return "\n".join(
        json.dumps({"n": at, document_field: pattern.format(document), "translation": text})
        for at, (document, text) in enumerate(rows)
    )


def read(name, text, test_set=TALKS, **selection):
    file = File.from_bytes(name, text.encode())
    [output] = read_by_document(file, test_set, selection=Selection(**selection))
    return output


SGML = f"""<mteval><tstset setid="t" trglang="de" sysid="s">
<doc docid="ted_2"><seg id="1">{THIRD}</seg></doc>
<doc docid="ted_1"><seg>{FIRST}</seg><seg>{SECOND}</seg></doc></tstset></mteval>"""
XML = f"""<dataset><doc id="ted_1"><hyp system="s"><seg id="1">{FIRST}</seg>
<seg id="2">{SECOND}</seg></hyp></doc>
<doc id="ted_2"><hyp system="s"><seg id="1">{THIRD}</seg></hyp></doc></dataset>"""
QUOTED = f'ted_1\t{FIRST}\nted_1\t"sind ""klein""."\nted_2\t{THIRD}\n'


@pytest.mark.parametrize(
    ("name", "text", "reading"),
    [
        ("a.txt", "\r\n".join(TEXTS) + "\r\n\r\n", "one line for each document"),
        ("a.txt", f"\n{FIRST}\n{SECOND}\n \n\n{THIRD}\n", "parted by blank lines"),
        ("a.txt", f"{FIRST}\n\n{SECOND}\nDas\n\nist\nkalt.\n", "each of the test set's 7 segments"),
        ("a.txt", each_row("{0}\t{1}"), "the id that starts each line"),
        ("a.txt", each_row("{0} {1}"), "the id that starts each line"),
        ("a.txt", each_row("{0}\t{2}.5\t{1}"), "output: column 3; documents: column 1"),
        ("a.txt", each_row("{1}\t{0}"), "documents: column 2"),
        ("a.txt", "doc_id\ttext\n" + each_row("{0}\t{1}"), "documents: column “doc_id”"),
        ("a.txt", QUOTED, "documents: column 1"),
        ("a.tsv", each_row("{0}\t{1}", [ROWS[0], ROWS[2], ROWS[1]]), "documents: column 1"),
        ("a.tsv", "Talk\tText\n" + each_row("{0}\t{1}"), "documents: column “Talk”"),
        ("a.csv", "talk_id,text\n" + QUOTED.replace("\t", ","), "documents: column “talk_id”"),
        ("a.csv", "id,text\n0," + "\n1,".join(TEXTS), "one row for each document"),
        ("a.jsonl", records("doc_id"), "documents: column “doc_id”"),
        ("a.jsonl", records("id"), "documents: column “id”"),
        ("a.jsonl", records("audio", "wavs/{}.wav"), "documents: column “audio”"),
        ("a.json", json.dumps({"ted_2": THIRD, "ted_1": f"{FIRST}\n{SECOND}"}), "documents"),
        ("a.json", json.dumps(TEXTS), "one row for each document"),
        ("a.xml", SGML, ""),
        ("a.xml", XML, ""),
    ],
)
def test_each_form_gives_the_same_texts_and_says_how(name, text, reading):
    output = read(name, text, replace(TALKS, sources=None))
    assert (output.segments, output.warnings) == (TEXTS, [])
    assert reading in output.reading
    assert read(name, text, replace(TALKS, references=[])) == output


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", each_row("{1}"), "3 lines, and does not say which .* id and a tab. Or give one"),
        ("a.txt", "a\n\nb\n\nc\n", "5 lines in 3 parts between blank lines"),
        ("a.txt", "a\n\nb\nc\nd\ne\nf\n", "could have documents parted by blank lines, or one"),
        ("a.txt", "a\nb\n\n\n\n\n\n", "could have one line for each document, or one line for"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\nHi\n" * 2, "SRT or WebVTT"),
        ("a.txt", "P 3 0 2 Guten\nP 4 0 3 Guten Tag\nC 5 0 4 Guten Tag.\n", "SLTev's"),
        ("a.txt", "ted_1\ta b\nted_3\tc d\n", "line 2: 1 document that .* ted_3. It has ted_1 and"),
        ("a.txt", "ted_1\ta b\nc d\nted_2\te f\n", "line 2: .* with a tab between them"),
        ("a.tsv", "x_1\ta b\nx_2\tc d\n", "2 documents that the test set does not have"),
        ("a.tsv", each_row("{0}\t{1}", ROWS[:2]), "lacks 1 document: ted_2"),
        ("a.tsv", "a/ted_1\ta b\nb/ted_1\tc d\nted_2\te f\n", "both stand for the document ted_1"),
        ("a.csv", "text\na b\nc d\ne f\n", "3 rows, .* named doc_id"),
        ("a.xml", SGML.replace("ted_2", "ted_9"), "line 2: 1 document that"),
    ],
)
def test_what_fits_no_reading_or_two_is_refused(name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "pattern"), [("a.tsv", "{0}\t{1}"), ("a.csv", "{1},{0}"), ("a.txt", "{1}\t{0}")]
)
def test_a_short_first_row_that_names_a_document_is_not_doubted(name, pattern):
    rows = [("ted_1", "Hallo"), ("ted_1", FIRST), ("ted_2", f"{THIRD} {THIRD}")]
    output = read(name, each_row(pattern, rows))
    assert (output.segments[0], output.warnings) == (f"Hallo {FIRST}", [])


@pytest.mark.parametrize("text", ["a b\n\n", "ted_1\ta b\nted_2\n", "ted_2\t\nted_1\ta b\n"])
def test_an_empty_document_is_kept_with_a_warning(text):
    assert (texts := read("a.txt", text).segments) == ["a b", ""]
    assert check_by_document(texts, TALKS) == [
        "1 of 2 documents is empty, and will earn nothing: document 2 (ted_2)."
    ]


def test_a_document_that_is_not_scored_may_be_missing():
    test_set = replace(TALKS, scored=[True] * 3 + [False] * 4)
    assert read("a.jsonl", records("doc_id", rows=ROWS[:2]), test_set).segments == [TEXTS[0], ""]


@pytest.mark.parametrize("documents", [None, ["Guten"] * 7])
def test_one_document_takes_all_lines(documents):
    test_set = replace(TALKS, documents=documents)
    for text in (each_row("{1}\n"), " ".join(TEXTS)):
        assert read("a.txt", text, test_set).segments == [" ".join(TEXTS)]


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("a.jsonl", records("doc_id"), "but the test set has none, so they are cut as one"),
        ("a.txt", each_row("{0} {1}"), "start with a number or an id"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\nHi\n" * 2, "SRT or WebVTT"),
    ],
)
def test_what_joining_would_hide_is_warned_of(name, text, warning):
    [found] = read(name, text, replace(TALKS, documents=None)).warnings
    assert warning in found


def test_the_test_sets_own_ids_put_rows_in_order():
    test_set = replace(TALKS, ids=[f"s{at}" for at in range(7)])
    rows = list(zip(test_set.ids, test_set.documents, "abcdefg", strict=True))[::-1]
    for text in (
        each_row("{0}\tw {2}", rows),
        "id\tdoc\ttext\n" + each_row("{0}\t{1}\tw {2}", rows),
    ):
        assert read("a.txt", text, test_set).segments == ["w a w b w c", "w d w e w f w g"]


def test_rows_whose_times_fall_are_warned_of():
    output = read("a.tsv", "wav\tstart\ttext\nted_1\t10.5\tb b\nted_1\t9\ta a\nted_2\t0\tc c\n")
    assert output.segments == ["b b a a", "c c"]
    assert "“start” are not in order" in output.warnings[0]


def test_numbers_are_documents_only_where_nothing_else_fits():
    test_set = replace(TALKS, documents=list("1112222"))
    assert read("a.csv", "seg,talk,text\n1,2,c c\n1,1,a a\n2,1,b b\n", test_set).segments == [
        "a a b b",
        "c c",
    ]
    unclear = "key,part,text\n1,2,c c\n1,1,a a\n2,1,b b\n"
    with pytest.raises(InputError, match=r"could be in “key” or “part”\. Choose one with --id"):
        read("a.csv", unclear, test_set)
    assert read("a.csv", unclear, test_set, id="part").segments == ["a a b b", "c c"]
    numbered = "id,text\n" + "".join(f"{at},w {at}\n" for at in range(1, 8))
    assert read("a.csv", numbered, test_set).segments == ["w 1 w 2 w 3", "w 4 w 5 w 6 w 7"]


def test_lines_that_only_happen_to_be_as_many_are_warned_of(data):
    folder = data / "wmt24/en-de"
    files = [File.from_path(folder / name) for name in ("source.txt", "documents.tsv")]
    test_set = read_test_set(files[0], [], files[1])
    lines = (folder / "systems/GPT-4.txt").read_text(encoding="utf-8").split("\n")
    assert read("a.txt", "\n".join(lines), test_set).warnings == []
    moved = [*lines[:99], " ".join(lines[99:101]), *lines[101:500], "Ja.", *lines[500:]]
    assert "not in step" in read("a.txt", "\n".join(moved), test_set).warnings[0]


@pytest.mark.parametrize(
    "entry",
    [
        "- {{duration: 3.5, offset: 16.08, speaker_id: spk.1, wav: {}}}\n",
        "- {{wav: {} , offset: 1}}\r\n# - {{wav: old.wav}}\r\n",
        "- duration: 3.5\n  wav: '{}'\n",
    ],
)
def test_iwslts_yaml_names_the_documents(entry):
    names = ["a 1.wav", "a 1.wav", "b.wav"]
    documents = File.from_bytes("test.yaml", "".join(map(entry.format, names)).encode())
    reference = File.from_bytes("ref.txt", b"x\ny\nz\n")
    assert read_test_set(None, [reference], documents).documents == names
