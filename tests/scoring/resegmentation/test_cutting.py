"""The cut against a search of all cuts, RapidFuzz and mweralign, and the choice among ties."""

import hashlib
import random
import tracemalloc
from itertools import combinations_with_replacement, pairwise

import pytest
from rapidfuzz.distance import Levenshtein

import scoring
from scoring import InputError, MetricOptions
from scoring.resegmentation import LONGEST_DOCUMENT, Resegmenter, choose_unit, resegmenter
from scoring.resegmentation.cutting import cut_document
from scoring.resegmentation.distances import prefix_distances
from tests.shared import lines


def words(text):
    return text.lower().split()


def characters(text):
    return [one.lower() for one in text if not one.isspace()]


def errors(pieces, segments, split=words):
    """Return the sum of each piece's distance to the nearest of its references."""
    return sum(
        min(Levenshtein.distance(split(piece), split(one)) for one in [*filter(None, own)] or [""])
        for piece, own in zip(pieces, segments, strict=True)
    )


def all_cuts(units, count):
    for places in combinations_with_replacement(range(len(units) + 1), count - 1):
        yield [" ".join(units[start:end]) for start, end in pairwise([0, *places, len(units)])]


@pytest.mark.parametrize(("unit", "split"), [("word", words), ("char", characters)])
@pytest.mark.parametrize("references", [1, 3])
def test_no_cut_has_fewer_errors(unit, split, references):
    draw = random.Random(references)

    def text(most):
        return " ".join(draw.choices("aAbc.", k=draw.randint(0, most)))

    for _ in range(150):
        segments = [[text(3) for _ in range(references)] for _ in range(draw.randint(1, 4))]
        output = text(7)
        pieces = cut_document(output, segments, unit)
        fewest = min(errors(one, segments, split) for one in all_cuts(words(output), len(segments)))
        assert errors(pieces, segments, split) == fewest
        assert " ".join(filter(None, pieces)) == output


def test_rows_are_right_for_rare_and_frequent_words_of_a_long_output():
    draw = random.Random(0)
    vocabulary = [*map(str, range(900)), *["the"] * 300]
    output, reference = draw.choices(vocabulary, k=1500), draw.choices(vocabulary, k=200)
    found = prefix_distances([[reference[:80]], [reference[80:]]], output).tolist()
    assert found[::7] == [Levenshtein.distance(reference, output[:n]) for n in range(0, 1501, 7)]


@pytest.mark.parametrize(
    ("lang", "references", "pieces"),
    [
        ("en", ["We ate.", "Then we left."], ["We ate it all up.", "And then we left."]),
        ("en", ["we ate", "then we left"], ["we ate a lot.", "so then we left"]),
        ("en", ["He said no.", "We left."], ['He said "no, no."', "All of us left."]),
        ("hi", ["वह आया।", "हम गए।"], ["वह आया था अभी।", "फिर हम गए।"]),
        ("zh", ["他说好。", "我们走。"], ["他说“好吧。”", "那我们走。"]),
        ("zh", ["我用甲", "乙很好"], ["我用 iPhone", "15Pro 很好"]),
        ("ja", ["行く。", "はい"], ["行く。", "「はい」"]),
        ("th", ["กา", "ขา"], ["กานี่", "ขา"]),
    ],
)
def test_of_equally_good_cuts_the_natural_one_is_taken(lang, references, pieces):
    space = "" if lang in ("ja", "th") or pieces[0].endswith("”") else " "
    options = MetricOptions(lang=lang)
    assert scoring.resegment(space.join(pieces), [references], options=options) == pieces


def test_mixed_text_keeps_its_spacing_and_lines_are_joined_as_the_script_has_it():
    references = [["我喜欢New York Times的报道。", "GPT-4很强。"]]
    output = ["我喜欢 New  York", "Times 的", "报道。", "GPT-4 很强。"]
    assert scoring.resegment(output, references) == [
        "我喜欢 New  York Times 的报道。",
        "GPT-4 很强。",
    ]


def test_joining_lines_never_glues_a_word_to_a_han_character():
    assert scoring.resegment(["They write 汉字", "in China.", "字"], [["x"]]) == [
        "They write 汉字 in China. 字"
    ]


def test_case_is_ignored_and_kept():
    assert scoring.resegment("X X ÄB İ STRASSE", [["x", "x äb", "i̇ strasse"]]) == [
        "X",
        "X ÄB",
        "İ STRASSE",
    ]


def test_blank_references_get_no_text_unless_the_document_has_no_other():
    references, documents = [["", "a b", " ", "c", "", ""]], "xxxxyy"
    output = {"x": "q a b q q c q", "y": "r s"}
    cut = scoring.resegment(output, references, documents=list(documents))
    assert [bool(text) for text in cut] == [False, True, False, True, True, False]
    assert " ".join(cut).split() == ["q", "a", "b", "q", "q", "c", "q", "r", "s"]


def test_each_segment_follows_its_nearest_reference_in_any_order_of_those():
    references = [["a b", "x y z", ""], ["p q r s", "c", "d e"]]
    for sides in (references, references[::-1]):
        assert scoring.resegment("a b c d e", sides) == ["a b", "c", "d e"]


def test_a_document_may_be_empty_or_scattered():
    output = {"y": "", "x": ["a", "c"]}
    assert scoring.resegment(output, [["a", "b", "c"]], documents=list("xyx")) == ["a", "", "c"]


def test_the_cut_sees_the_unicode_form_that_the_metrics_will():
    options, references = MetricOptions(normalize="nfc"), [["é é é", "x"]]
    assert scoring.resegment("e\u0301 " * 3, references, options=options) == ["é é é", ""]


@pytest.mark.parametrize(
    ("lang", "reference", "unit"),
    [
        *[(lang, "latin text", "char") for lang in ("zh", "en-ja", "th", "zho_Hant", "km")],
        *[(lang, "汉字", "word") for lang in ("de", "ko", "zh-Latn")],
        *[(lang, "我用 iPhone 打电话。", "char") for lang in ("", "qqqq")],
        ("", "The word 汉字 means Chinese characters.", "word"),
    ],
)
def test_the_unit_goes_by_the_language_and_else_by_the_script(lang, reference, unit):
    assert choose_unit(lang, [[reference]]) == unit


def test_a_long_document_is_refused_before_any_is_cut(monkeypatch):
    monkeypatch.setattr(resegmenter, "cut_document", None)
    longest = "a " * LONGEST_DOCUMENT
    cutter = Resegmenter([["a", longest]], ["x", "y"])
    cutter.check(["a", longest])
    with pytest.raises(InputError, match="output has more than 100,000 words in the document “y”"):
        cutter.cut(["a", longest + "a"])
    with pytest.raises(InputError, match=r"reference has more than 100,000 characters, .* Give"):
        Resegmenter([["字" * LONGEST_DOCUMENT, "字"]])


def test_memory_does_not_grow_with_the_square():
    def peak(size):
        output = [str(number // 2) for number in range(size)]
        tracemalloc.start()
        prefix_distances([[output[::2]]], output)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(8000) < 5 * peak(2000)


def test_workers_give_the_same_cut(monkeypatch):
    monkeypatch.setattr(resegmenter, "_SECONDS_PER_WORKER", 1e-9)
    monkeypatch.setattr(resegmenter, "_SECONDS_PER_STEP", 1e-6)
    cutter, shares = Resegmenter([["a b", "c", "d", "e f"]], list("xxyy")), []
    cut = cutter.cut_all([["a b c", "d e"], ["c", "q d f"]], jobs=2, progress=shares.append)
    assert cut == [["a b", "c", "d", "e"], ["", "c", "q d", "f"]]
    assert shares == [0.25, 0.5, 0.75, 1]


# The digest pins the choice among ties. Stored statistics rest on it, so if it has to change, the
# field in the signature must change too.
@pytest.mark.parametrize(
    ("pair", "split", "least_intact", "digest"),
    [
        ("en-de", words, 0.8, "af39f3a2bde8"),
        ("en-zh", characters, 0.8, "554045b5fdec"),
        ("en-ja", characters, 0.7, "5db6e0f2e4a5"),
    ],
)
def test_real_outputs_are_cut_exactly_and_mostly_as_they_were(
    data, pair, split, least_intact, digest
):
    reference, output, documents, by_document = real(data, pair)
    cut = scoring.resegment(by_document, [reference], documents=documents)
    for document, given in by_document.items():
        own = [at for at, one in enumerate(documents) if one == document]
        pieces, due = [cut[at] for at in own], [reference[at] for at in own]
        whole = Levenshtein.distance(split(" ".join(given)), split(" ".join(due)))
        assert errors(pieces, zip(due), split) == whole
        assert "".join("".join(pieces).split()) == "".join("".join(given).split())
    assert sum(map(str.__eq__, cut, output)) > least_intact * len(output)
    options = MetricOptions(lang=pair)
    after, before = (scoring.score(one, [reference], options=options) for one in (cut, output))
    assert after.score == pytest.approx(before.score, abs=0.15)
    assert hashlib.sha256("\n".join(cut).encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("pair", "split", "size"),
    [("en-de", words, 998), ("en-zh", characters, 100), ("en-ja", characters, 100)],
)
def test_mweralign_finds_as_few_errors(data, pair, split, size):
    mweralign = pytest.importorskip("mweralign")
    reference, _output, documents, by_document = real(data, pair, size)
    cut = scoring.resegment(by_document, [reference], documents=documents)
    theirs = []
    for document, given in by_document.items():
        due = [text for text, one in zip(reference, documents, strict=True) if one == document]
        spaced = "\n".join(" ".join(split(text)) for text in due)
        theirs += mweralign.align_texts(spaced, " ".join(split(" ".join(given)))).split("\n")
    ours = errors(cut, zip(reference), split)
    assert ours == errors(theirs, zip(reference), split)
    assert pair != "en-de" or ours == 18_611


def real(data, pair, size=None):
    """Return the reference, GPT-4's output, the documents, and that output by document."""
    names = ("refA.txt", "systems/GPT-4.txt", "documents.tsv")
    reference, output, labels = (lines(data / "wmt24" / pair / name)[:size] for name in names)
    documents = [label.split("\t")[1] for label in labels]
    by_document = {}
    for document, text in zip(documents, output, strict=True):
        by_document.setdefault(document, []).append(text)
    return reference, output, documents, by_document
