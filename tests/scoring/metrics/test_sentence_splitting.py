"""ROUGE-Lsum with its sentences split, and the warnings that a metric does not suit a text."""

import pytest
import sentencex
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

import scoring
from scoring import MetricOptions
from scoring.decoding.similarity import matrices
from scoring.metrics import get_metric
from scoring.metrics.sentence_splitting import sentences
from tests.scoring.metrics.oracles import assert_close
from tests.scoring.metrics.test_generated_text import UNICODE

SPLIT = MetricOptions(split_sentences=True)
REFERENCE = [
    "Cells divide, e.g. in yeast (see Fig. 2).",
    "Smith et al. found why.",
    "It is a gene.",
]
OUTPUT = ["A gene is why.", "Smith et al. found it in yeast.", "There cells divide."]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", [f"{sentence} " for sentence in REFERENCE]),
        ("en", ["It rose by 3.5 mg in E. coli. ", "Dr. Li's team agrees."]),
        ("en", ["the cells grow . ", "they then divide ."]),
        ("en", ["She said: “Stop the trial. ", "It has failed.”"]),
        ("de", ["Er kam bzw. Anna kam. ", "Sie blieb."]),
        ("zh", ["他来了。", "她走了！"]),
        ("hi", ["यह घर है। ", "वह पेड़ है।"]),
        ("gn", ["Mba'éichapa reime? ", "Aime porã."]),
        ("en", ["A\u2028. b\ud800"]),
        ("en", [""]),
    ],
)
def test_sentences(language, expected):
    assert sentences("".join(expected), language) == expected


@settings(max_examples=60)
@given(pieces=st.lists(st.sampled_from([*UNICODE, *[". ", " A"] * 20]), max_size=20))
def test_splitting_any_text_keeps_its_words(pieces):
    text = ["".join(pieces)]
    whole = scoring.score(text, [text], "rougeL").score
    assert scoring.score(text, [text], "rougeLsum", options=SPLIT).score == whole


@pytest.mark.parametrize(("unit", "count"), [("The trial ended. ", 3000), ("«", 1), ("a", 1)])
def test_the_library_reads_a_long_line_in_short_pieces_and_about_once(monkeypatch, unit, count):
    read, segment = [], sentencex.segment
    monkeypatch.setattr(
        sentencex, "segment", lambda lang, text: read.append(len(text)) or segment(lang, text)
    )
    line = unit * (51_000 // len(unit))
    found = sentences(line, "en")
    assert (len(found), "".join(found)) == (count, line)
    assert max(read) <= 4000 and sum(read) < 1.1 * len(line)


@pytest.mark.parametrize("between_output", [" ", "\n"])
@pytest.mark.parametrize("between_reference", [" ", "\n"])
def test_lsum_equals_rouge_score_on_a_sentence_a_line(between_output, between_reference):
    theirs = RougeScorer(["rougeLsum"]).score("\n".join(REFERENCE), "\n".join(OUTPUT))
    texts = [between_output.join(OUTPUT)], [[between_reference.join(REFERENCE)]]
    ours = scoring.score(*texts, "rougeLsum", options=SPLIT)
    assert_close(ours.score, 100 * theirs["rougeLsum"].fmeasure)
    assert ours.score > scoring.score(*texts, "rougeL", options=SPLIT).score + 10
    assert ours.warnings == []


def test_only_lsums_signature_names_the_splitter_and_the_language():
    def signature(name, **settings):
        return get_metric(name, MetricOptions(**settings)).signature([["a"]])

    start = "rougeLsum|nrefs:1|case:lc|tok:unicode|stem:no"
    assert signature("rougeLsum", lang="de") == f"{start}|version:1"
    for lang, code in (("", "en"), ("en-deu", "de"), ("??", "en")):
        split = signature("rougeLsum", split_sentences=True, lang=lang)
        assert split == f"{start}|split:sentencex-1.0.32|lang:{code}|version:1"
    assert signature("rougeL", split_sentences=True) == signature("rougeL")


def test_mbr_follows_the_option():
    metric, pool = get_metric("rougeLsum", SPLIT), [" ".join(OUTPUT), " ".join(REFERENCE), ""]
    [matrix] = matrices(metric, [pool])
    assert_close(matrix, [[scoring.score([a], [[b]], metric).score for b in pool] for a in pool])


@pytest.mark.parametrize(
    ("output", "reference", "expected"),
    [
        (" ".join(OUTPUT), " ".join(REFERENCE), ["several sentences on one line"]),
        (" ".join(OUTPUT), "\n".join(REFERENCE), ["the reference has line breaks that this lacks"]),
        ("\n".join(OUTPUT), " ".join(REFERENCE), ["on one line", "that the reference lacks"]),
        ("\n".join(OUTPUT), "\n".join(REFERENCE), []),
        (OUTPUT[0], "\n".join(REFERENCE), []),
        (OUTPUT[0], REFERENCE[0], []),
        ("", "", []),
    ],
)
def test_lsum_warns_where_lines_are_not_sentences(output, reference, expected):
    warnings = scoring.score([output], [[reference]], "rougeLsum-recall").warnings
    for warning, words in zip(warnings, expected, strict=True):
        assert words in warning and "split_sentences=True" in warning
    assert scoring.score([output], [[reference]], "rougeL").warnings == []


def test_a_ranking_warns_of_wer_on_a_script_without_spaces():
    outputs, references = {"A": ["他来了"] * 3, "B": ["她走了"] * 3}, [["他走了"] * 3]
    assert "Use CER" in scoring.rank(outputs, references, "wer").warnings[0]
    assert "Use CER" not in " ".join(scoring.rank(outputs, references, "cer").warnings)
