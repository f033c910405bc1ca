"""An archive with a file for each side is read as those files, in a direction that is said."""

import gzip
import lzma

import pytest

from scoring.formats import CorpusReader, Selection, preview, read_test_set
from tests.scoring.formats.samples import SOURCES, TARGETS, file, refusal, sgml, text, zipped
from tests.scoring.formats.streams.test_members import tarred

ENGLISH, GERMAN = text(SOURCES).encode(), text(TARGETS).encode()
OPUS = {
    "Books.de-en.en": ENGLISH,
    "Books.de-en.de": GERMAN,
    "Books.de-en.ids": b"1\n2\n3\n",
    "Books.de-en.xml": b"<cesAlign/>",
    "README": b"Words.",
    "LICENSE": b"Words.",
}
BOOKS = file("books.zip", zipped(OPUS))
THREE = file("all.zip", zipped({"t.en": ENGLISH, "t.de": GERMAN, "t.fr": b"a\nb\nc\n"}))


def sides(source, references=(), /, **selection):
    found = read_test_set(source, references, selection=Selection(**selection))
    return found.sources, *found.references


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: lzma.compress(tarred(files))])
def test_the_order_in_the_name_is_taken_and_said(pack):
    given = file("books", pack(OPUS))
    said = ["Read from books: source: “Books.de-en.de”; reference: “Books.de-en.en”."]
    assert sides(given) == sides(None, [given]) == (TARGETS, SOURCES)
    test_set = read_test_set(given)
    assert (test_set.readings, test_set.meta["target_lang"]) == (said, "en")
    assert "For the other direction, choose the source (--source-column en)" in test_set.warnings[0]
    corpus = CorpusReader([given])
    assert [batch.sides for batch in corpus.batches()] == [[TARGETS, SOURCES]]
    assert (corpus.names, corpus.readings) == (["Books.de-en.de", "Books.de-en.en"], said)


@pytest.mark.parametrize(
    "choice",
    [{"source": "en"}, {"source": "Books.de-en.en"}, {"references": ["DE"]}, {"lang": "de-AT"}],
)
def test_a_selection_chooses_the_other_direction(choice):
    assert sides(BOOKS, **choice) == sides(None, [BOOKS], **choice) == (SOURCES, TARGETS)
    assert sides(BOOKS, [BOOKS], **choice) == (SOURCES, TARGETS)


@pytest.mark.parametrize(
    ("archive", "source", "reference"),
    [
        ("a.zip", "training/europarl-v7.en-de.en", "training/europarl-v7.en-de.de"),
        ("a.zip", "UN.en-zh_CN.en", "UN.en-zh_CN.zh_CN"),
        ("a.zip", "c.es-quy.es", "c.es-quy.quy"),
        ("a.zip", "c.es-tar.es", "c.es-tar.tar"),
        ("a.zip", "c.en-id.en", "c.en-id.id"),
        ("de-en.zip", "c.en-de.en", "c.en-de.de"),
        ("en-de.zip", "train.en.txt", "train.de.txt"),
        ("en2de.zip", "train_en.txt", "train_de.txt"),
        ("eng_Latn-deu_Latn.zip", "eng_Latn.dev", "deu_Latn.dev"),
        ("de-en.zip", "test.src", "test.trg"),
        ("a.zip", "sources/test.txt", "references/test.txt"),
    ],
)
def test_names_that_show_the_direction(archive, source, reference):
    given = file(archive, zipped({reference: GERMAN, source: ENGLISH}))
    assert sides(given) == (SOURCES, TARGETS)


def test_sides_may_be_packed_themselves_or_be_sgml():
    packed = {"c.en-de.en.gz": gzip.compress(ENGLISH), "c.en-de.de.gz": gzip.compress(GERMAN)}
    assert sides(file("a.tgz", gzip.compress(tarred(packed)))) == (SOURCES, TARGETS)
    wmt = {"t-src.en.sgm": sgml("srcset", SOURCES), "t-ref.de.sgm": sgml("refset", TARGETS)}
    assert sides(file("a.zip", zipped(wmt)), references=["de"]) == (SOURCES, TARGETS)


def test_a_file_beside_the_archive_replaces_the_side_in_its_language():
    assert sides(file("new.en", "a\nb\nc\n"), [BOOKS]) == (["a", "b", "c"], TARGETS)
    assert sides(BOOKS, [file("new.de", "a\nb\nc\n")]) == (SOURCES, ["a", "b", "c"])


def test_more_than_two_sides_must_be_chosen_among():
    assert "3 files that could be sides: t.en, t.de and t.fr. Choose" in refusal(sides, THREE)
    assert "could be sides" in refusal(sides, THREE, lang="de")
    assert "could be sides" in refusal(sides, None, [THREE], source="en")
    assert sides(THREE, source="en", references=["de", "fr"]) == (SOURCES, TARGETS, ["a", "b", "c"])
    assert sides(None, [THREE], lang="de") == (None, TARGETS)


def test_a_second_reference_is_not_taken_for_the_source():
    given = file("a.zip", zipped({"one.de": GERMAN, "two.de": ENGLISH}))
    assert sides(None, [given], references=["one.de"]) == (None, TARGETS)
    assert sides(None, [given], references=["one.de", "two.de"]) == (None, TARGETS, SOURCES)
    assert "“de” could be one.de and two.de" in refusal(sides, None, [given], references=["de"])


def test_what_has_no_single_reading_is_refused():
    unordered = file("a.zip", zipped({"t.en": ENGLISH, "t.de": GERMAN}))
    assert "t.en and t.de, and their names do not say" in refusal(sides, unordered)
    assert "“fr” is none of its files" in refusal(sides, BOOKS, source="fr")
    assert "both the source and a ref" in refusal(sides, BOOKS, source="de", references=["de"])
    uneven = file("a.zip", zipped(OPUS | {"Books.de-en.en": b"one\n"}))
    assert "a.zip/Books.de-en.en has 1 line" in refusal(sides, uneven)


def test_a_preview_offers_the_files_as_columns():
    shown = preview(BOOKS)
    assert [key for key, _ in shown.columns] == ["Books.de-en.en", "Books.de-en.de"]
    assert shown.rows[0] == [SOURCES[0], TARGETS[0]]
    assert shown.suggested == Selection(source="Books.de-en.de", references=("Books.de-en.en",))
    assert preview(THREE).suggested == Selection()
    assert preview(file("a.zip", zipped({"a": GERMAN, "README": b"x"}))) is None
