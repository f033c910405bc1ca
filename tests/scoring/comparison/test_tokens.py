import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, TER
from sacrebleu.metrics.helpers import extract_all_word_ngrams

from scoring import InputError, Method, MetricOptions
from scoring.comparison import Comparison, Side, Texts
from scoring.comparison.tokens import Phrase, tokenization_of
from scoring.metrics import Metric, extras, get_metric
from scoring.metrics.mean import Mean
from scoring.metrics.plugins import guarded
from tests.scoring.comparison.pairs import advantages, bracketed, compare, plain
from tests.shared import lines

PARTS = [*"ab AΣİß1.,-\n港ह\u0942\u0301👍", "&quot;", "&amp;lt;", "&AMP;", "<skipped>"]
TEXT = st.lists(st.sampled_from(PARTS), max_size=14).map("".join)
BLEU_OPTIONS = st.fixed_dictionaries(
    {
        "tokenize": st.sampled_from(["13a", "intl", "zh", "char", "none"]),
        "lowercase": st.booleans(),
        "normalize": st.sampled_from([None, "nfc"]),
    }
)


def tokenization(name, **options):
    return tokenization_of(get_metric(name, MetricOptions(**options)), "")


def test_the_counts_on_wmt24_are_the_clipped_matches_of_sacrebleu(data):
    folder = data / "wmt24/en-hi"
    reference = lines(folder / "refA.txt")
    a, b = (lines(folder / f"systems/{name}.txt") for name in ("ONLINE-B", "GPT-4"))
    oracle = BLEU()

    def count(text):
        return extract_all_word_ngrams(oracle.tokenizer(text.rstrip()), 1, 4)[0]

    def matches(output):
        total = Counter()
        for own, wanted in zip(output, reference, strict=True):
            total.update(count(own) & count(wanted))
        by_order = [sum(n for g, n in total.items() if len(g) == order) for order in (1, 2, 3, 4)]
        assert by_order == oracle.corpus_score(output, [reference]).counts
        return total

    comparison = compare(a, b, [reference], lang="hi")
    counts = matches(a), matches(b)
    assert (counts[0][('"',)], counts[1][('"',)]) == (326, 382)
    for listed, own, other in zip(comparison.ngrams, counts, counts[::-1], strict=True):
        assert len(listed) == 20
        for ngram in listed:
            assert (ngram.own, ngram.other) == (
                own[ngram.phrase.tokens],
                other[ngram.phrase.tokens],
            )
        assert max(ngram.own - ngram.other for ngram in listed) == max((own - other).values())

    rows = zip(a, b, reference, strict=True)
    in_segments = [count(one) + count(two) + count(three) for one, two, three in rows]
    for phrase in comparison.phrases:
        places = [at for at, found in enumerate(in_segments) if phrase.tokens in found]
        assert comparison.find(phrase, "source") == places
        assert set(comparison.find(phrase.text)) >= set(places)
    assert comparison.find("हूँ ।")


@given(st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=3), BLEU_OPTIONS)
def test_the_counts_add_up_to_bleus_matches_with_any_options(rows, options):
    output, *references = zip(*rows, strict=True)
    nothing = [""] * len(rows)
    comparison = compare(output, nothing, references, **options)
    spaced = comparison.tokenization.spaced
    every, _ = advantages(spaced(output), nothing, list(map(spaced, references)), each=999)
    sums = [sum(n.own for n in every if len(n.phrase.tokens) == order) for order in (1, 2, 3, 4)]
    assert sums == comparison.a.statistics[:, 2:6].sum(axis=0).tolist()


@given(TEXT)
def test_the_tokens_of_ter_are_those_of_sacrebleu(text):
    assert tokenization("ter").spaced([text]) == [TER()._preprocess_segment(text)]


@pytest.mark.parametrize(
    ("name", "options", "tokens", "said"),
    [
        ("bleu", {}, "Ships' ( sailing ) !", "own, those of the tokenizer “13a”, and letter case"),
        ("bleu", {"lowercase": True}, "ships' ( sailing ) !", "“13a”, in lower case"),
        ("bleu", {"tokenize": "none", "normalize": "nfc"}, "Ships' (sailing)!", "form NFC"),
        ("chrf", {"tokenize": "intl"}, "Ships ' ( sailing ) !", "chrF counts characters"),
        ("chrf++", {}, "Ships ' (sailing) !", "chrF++'s own"),
        ("ter", {}, "ships' (sailing)!", "TER's own"),
        ("rougeL", {}, "ships sailing", "ROUGE's own"),
        ("rouge1", {"stem": True}, "ship sail", "stemmed"),
    ],
)
def test_each_metric_has_its_tokens_and_says_which(name, options, tokens, said):
    if "stem" in options:
        pytest.importorskip("nltk", reason="needs the stem extra")
    found = tokenization(name, **options)
    assert found.spaced(["Ships' (sailing)!"]) == [tokens]
    assert said in found.description


@pytest.mark.parametrize("metric", [Mean("m", "Human", True), guarded(Metric())])
def test_outside_scores_and_plug_ins_borrow_bleus_tokens_for_the_language(metric):
    found = tokenization_of(metric, "zh")
    assert found.spaced(["港口 ok"]) == ["港 口 ok"]
    assert f"{metric.label} does not tell its tokens" in found.description


def test_a_built_in_tokenizer_stands_in_for_one_whose_package_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "MeCab", None)
    found = tokenization("chrf", tokenize="ja-mecab", lang="ja")
    assert found.spaced(["港口"]) == ["港 口"]
    assert "ja-mecab cannot be loaded here" in found.description and "“char”" in found.description


def test_a_built_in_tokenizer_stands_in_for_one_whose_model_is_missing(monkeypatch):
    def refuse(name):
        raise InputError(f"The tokenizer {name} could not be loaded.")

    monkeypatch.setattr(extras, "require_tokenizer", lambda name: None)
    monkeypatch.setattr(extras, "_load", refuse)
    found = tokenization("bleu", tokenize="flores200", lowercase=True)
    assert found.spaced(["A port."]) == ["a port ."]
    assert "flores200 cannot be loaded here, so the counts may differ" in found.description


@pytest.mark.parametrize(
    ("name", "options", "phrase", "text"),
    [
        ("bleu", {}, "port .", "A [port.] Airport. A [port  .] Port."),
        ("bleu", {}, '" Hi', '[&quot;Hi]&quot; and ["Hi]"'),
        ("bleu", {}, "< harbour", "<skipped>[&amp;lt; har-\nbour]"),
        ("bleu", {}, "a a", "[a a a] b [a a]"),
        ("bleu", {"lowercase": True}, 'οδος "', "İİİ [ΟΔΟΣ&QUOT;] x"),
        ("bleu", {"normalize": "nfc"}, "f\u00e4hre", "a\u0308 [fa\u0308hre] [f\u00e4hre]"),
        ("bleu", {}, "f\u00e4hre", "fa\u0308hre [f\u00e4hre]"),
        ("bleu", {"tokenize": "char"}, "ह", "मैं [हूँ]।"),
        ("bleu", {"tokenize": "zh"}, "港 口", "𠀀到[港口]了"),
        ("ter", {}, "the port.", "[The Port.] the port"),
        ("rouge2", {}, "port the", "A [port. (The] end)"),
        ("rouge1", {"rouge_tokenize": "ascii"}, "s", "ß" * 50 + " [S] as"),
        ("rouge1", {"stem": True}, "die happi", "He is [dying, happy], and [dies happy]."),
        ("bleu", {"tokenize": "ja-mecab"}, "港 を", "船は[港を]出て空港を"),
    ],
)
def test_tokens_are_found_in_the_text_as_it_is_written(name, options, phrase, text):
    if "stem" in options:
        pytest.importorskip("nltk", reason="needs the stem extra")
    if options.get("tokenize") == "ja-mecab":
        pytest.importorskip("MeCab", reason="needs the ja extra")
    [spans] = tokenization(name, **options).locate([Phrase.of(phrase)], plain(text)).values()
    assert bracketed(plain(text), spans) == text


def test_pieces_of_words_are_found_without_their_sign_for_a_space(monkeypatch):
    def pieces(text):
        words = text.replace("ﬁ", "fi").split()
        return " ".join(f"▁{word[:3]} {word[3:]}" for word in words)

    monkeypatch.setattr(extras, "require_tokenizer", lambda name: None)
    monkeypatch.setattr(extras, "_load", lambda name: pieces)
    text, phrase = "ﬁne ferry port", Phrase.of("ry ▁por")
    spans = tokenization("bleu", tokenize="spm").locate([phrase], text)[phrase]
    assert bracketed(text, spans) == "ﬁne fer[ry por]t"


@given(TEXT, BLEU_OPTIONS)
def test_every_token_has_a_place(text, options):
    found = tokenization("bleu", **options)
    phrases = {Phrase((token,)) for token in found.spaced([text])[0].split()}
    spans = found.locate(phrases, text)
    assert {phrase for phrase in spans if spans[phrase]} == phrases


def test_outside_scores_count_only_the_segments_that_are_listed():
    rated = np.array([[1.0, 1], [0, 0]])
    a, b = Side("A", ["port", "port"], rated), Side("B", ["", ""], rated)
    comparison = Comparison(Mean("m", "M", True), a, b, Texts([1, 2], [a.output]), Method())
    [ngram], _ = comparison.ngrams
    assert ngram.own == 1 and comparison.find(ngram.phrase) == [0]
