import pytest

from scoring.formats import CorpusReader, Selection, read_test_set
from tests.scoring.formats.samples import file, jsonl, refusal, table, text

SOURCE = file("a.txt", text("abcdef"))
IDS = ["d0", "d0", "d1", "d1", "d2", "d2"]
NAMES = ["ferry", "ferry", "bridge", "bridge", "bakery", "bakery"]
DOMAINS = ["news"] * 4 + ["social"] * 2
NUMBERS = list("123456")
OWN_IDS = [f"s{number}" for number in NUMBERS]


def columns(*values, header=None, delimiter="\t"):
    return table([*filter(None, [header]), *zip(*values, strict=True)], delimiter=delimiter)


def read(data, name="docs.tsv", **selection):
    return read_test_set(SOURCE, [], file(name, data), selection=Selection(**selection))


LAYOUTS = {
    "ids": (text(IDS), IDS, None),
    "spaces and commas": (text(["Smith, J."] * 6), ["Smith, J."] * 6, None),
    "a name like a header": (text(["doc"] * 6), ["doc"] * 6, None),
    "one column with a header": (text(["doc_id", *IDS]), IDS, None),
    "as WMT": (columns(DOMAINS, IDS), IDS, DOMAINS),
    "own documents": (columns(DOMAINS, OWN_IDS), OWN_IDS, DOMAINS),
    "one document": (columns(["news"] * 6, ["a"] * 6), ["a"] * 6, ["news"] * 6),
    "swapped": (columns(IDS, DOMAINS), IDS, DOMAINS),
    "swapped names": (columns(NAMES, DOMAINS), NAMES, DOMAINS),
    "position": (columns(NAMES, "121212"), NAMES, None),
    "position first": (columns("010101", IDS), IDS, None),
    "segment number": (columns(NUMBERS, NAMES), NAMES, None),
    "segment id": (columns(OWN_IDS, IDS), IDS, None),
    "remark": (columns(DOMAINS, IDS, ["checked"] * 6), IDS, DOMAINS),
    "four columns": (columns(NUMBERS, IDS, "121212", DOMAINS), IDS, None),
    "header": (columns(NAMES, DOMAINS, header=["Document", "Genre"]), NAMES, DOMAINS),
    "unlisted name": (columns(NUMBERS, NAMES, header=["seg_id", "story"]), NAMES, None),
    "titles": (columns(NUMBERS, NAMES, header=["id", "article"]), NAMES, None),
    "id and category": (columns(IDS, DOMAINS, header=["talk_id", "category"]), IDS, None),
    "csv": (columns(DOMAINS, IDS, header=["domain", "docid"], delimiter=";"), IDS, DOMAINS),
    "records": (jsonl({"id": at, "doc_id": id} for at, id in enumerate(IDS)), IDS, None),
    "blank rows": (columns(DOMAINS, IDS).replace("social", "\nsocial"), IDS, DOMAINS),
}


@pytest.mark.parametrize("name", ["docs.tsv", "docs.csv", "docs"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_test_set_and_a_corpus_find_the_same_documents(layout, name):
    data, documents, domains = LAYOUTS[layout]
    test_set = read(data, name)
    [batch] = CorpusReader([SOURCE], file(name, data)).batches()
    assert (test_set.documents, test_set.domains, test_set.warnings) == (documents, domains, [])
    assert (batch.documents, batch.domains) == (documents, domains)


def test_what_was_read_is_said():
    data = columns(IDS, DOMAINS)
    said = ["Read from docs.tsv: documents: column 1; domains: column 2."]
    assert read(data).readings == CorpusReader([SOURCE], file("docs.tsv", data)).readings == said
    assert read(text(IDS)).readings == []


def test_two_readings_are_refused_until_one_is_chosen():
    values = (IDS, ["p1"] * 4 + ["p2"] * 2, DOMAINS)
    data = columns(*values)
    message = refusal(read, data)
    assert all(part in message for part in ("column 1", "column 2", "header", "--document-column"))
    assert read(data, document="1").documents == values[0]


def test_a_settled_corpus_keeps_its_documents():
    settled = Selection(is_settled=True)
    corpus = CorpusReader([SOURCE], file("docs", columns(IDS, "121212")), selection=settled)
    assert next(corpus.batches()).documents == list("121212")


def test_columns_chosen_in_a_table_are_not_looked_for_in_its_documents_file():
    source = file("a.tsv", columns("abcdef", NAMES, header=["source", "talk"]))
    documents = file("docs", columns(DOMAINS, IDS))
    assert read_test_set(source, [], documents, selection=Selection(document="2")).documents == IDS


@pytest.mark.parametrize(
    ("data", "documents", "warning"),
    [
        (columns(OWN_IDS, DOMAINS), DOMAINS, "a document of its own"),
        (columns(IDS, NUMBERS), NUMBERS, "only counts the rows"),
        (columns(IDS, ["News", *DOMAINS[1:]]), ["News", *DOMAINS[1:]], "in several domains"),
        (columns(DOMAINS, NUMBERS), NUMBERS, "only counts the rows"),
        (columns(["news", "social"] * 3, IDS), IDS, "in several domains"),
        (text(["news,d0"] * 6), ["news,d0"] * 6, "each whole line"),
        (text(f"d0 {at}" for at in NUMBERS), [f"d0 {at}" for at in NUMBERS], "each whole line"),
        (columns("213456", IDS, header=["id", "doc"]), IDS, "not in order"),
    ],
)
def test_a_doubtful_reading_is_warned_of(data, documents, warning):
    test_set = read(data)
    assert test_set.documents == documents and warning in test_set.warnings[0]


def test_the_number_of_segments_tells_a_header_from_an_id():
    assert read(text(["story", *IDS])).documents == IDS
    assert read(text(["doc", *IDS[1:]])).documents == ["doc", *IDS[1:]]
    assert "has 5 lines" in refusal(read, text(["doc_id", *IDS[1:]]))
    assert "has 7 lines" in refusal(read, text(["d9", *IDS]))


def test_a_missing_id_is_refused_with_its_line():
    assert "such as line 2" in refusal(read, text(["d0", "", *IDS[2:]]))
    assert "line 2: there is no document id" in refusal(
        read, columns(DOMAINS, ["d0", "", *IDS[2:]])
    )


SENTENCES = [f"Ein geheimer Satz mit der Nummer {number}." for number in NUMBERS]


@pytest.mark.parametrize(
    ("data", "documents"),
    [
        (columns(OWN_IDS, SENTENCES, header=["id", "de"]), OWN_IDS),
        (columns(OWN_IDS, list("uvwxyz"), header=["id", "headline"]), OWN_IDS),
        (columns(IDS, "121212", ["Anna Meier"] * 6), IDS),
        (columns(SENTENCES, IDS, "121212"), IDS),
    ],
)
def test_other_columns_do_not_become_labels_which_are_handed_out(data, documents):
    test_set = read(data)
    assert (test_set.documents, test_set.domains) == (documents, None)


def test_the_references_cannot_be_the_documents():
    references = file("de.txt", text(SENTENCES))
    assert "are the references" in refusal(read_test_set, SOURCE, [references], references)
