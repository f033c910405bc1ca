"""Searching a zip of several training files."""

import gzip
import io
import json
import zipfile

import pytest

from scoring.errors import InputError
from scoring.formats import File, Limits
from scoring.testsets import Match, Overlap, SentenceSet, search_file

SIDES = [["Rain fell.", "News", "Snow"], ["Es regnete.", "Neues", "Schnee"]]
FILES = {
    "c.en": "Other\nrain fell\n",
    "more/c.de.gz": gzip.compress(b"Schnee\nRain fell.\n"),
    "c.cs": "",
    "documents.tsv": "news\tdoc1\n",
    "__MACOSX/._c.en": b"\x00\x05\x16\x07",
}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_each_file_of_a_zip_is_searched_and_named():
    found = search_file(SIDES, File.from_bytes("t.zip", zipped(FILES)))
    assert found.files == [("t.zip/c.en", 2), ("t.zip/more/c.de.gz", 2)]
    assert [remark.split()[0] for remark in found.passed_over] == [
        "t.zip/c.cs",
        "t.zip/documents.tsv",
    ]
    assert found.matches == [
        Match(1, 0, 2, times=2, exact=True, file="t.zip/more/c.de.gz"),
        Match(3, 1, 1, times=1, exact=True, file="t.zip/more/c.de.gz"),
    ]
    assert Overlap.from_dict(json.loads(json.dumps(found.as_dict()))) == found


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped(FILES | {"paper.pdf": "%PDF-1.4"}), "t.zip/paper.pdf is a PDF"),
        (zipped(FILES | {"word/document.xml": "<a/>"}), "a Word file"),
        (zipped(FILES | {"large": gzip.compress(b"a\n" * 5000)}), "t.zip/large"),
        (zipped(FILES).replace(b"Other", b"Otter"), "t.zip/c.en: the archive is damaged"),
        (zipped(FILES)[:-30], "damaged"),
    ],
    ids=["binary", "office", "too large", "changed", "cut short"],
)
def test_a_file_that_cannot_be_read_is_not_taken_for_a_clean_one(data, message):
    with pytest.raises(InputError, match=message):
        search_file(SIDES, File.from_bytes("t.zip", data), limits=Limits(corpus_bytes=5000))


def test_a_result_of_an_earlier_release_opens():
    match = {"segment": 1, "side": 0, "position": 2, "times": 1, "exact": True}
    stored = {"segments": 3, "training_texts": 2, "seen": [1], "matches": [match]}
    assert Overlap.from_dict(stored) == Overlap(3, 2, [1], [Match(1, 0, 2, 1, True)])


def test_a_set_of_sentences_knows_them_in_any_spelling_but_no_blank():
    sentences = SentenceSet([["Rain fell.", ""], ["RAIN FELL", "Snow"]])
    assert len(sentences) == 2
    assert sentences.has(["rain fell !", " ", "Sun"]).tolist() == [True, False, False]
