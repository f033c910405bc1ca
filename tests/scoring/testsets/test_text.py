import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.testsets.text import sentence_keys, word_counts
from tests.shared import lines


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hello, world!", "hello , world !"),
        ("It’s “fine”", "It &apos;s &quot; fine &quot;"),
        ("Straße", "STRASSE"),
        ("Bären", "Ba\u0308ren"),
        ("小船，离开。", "小 船 , 离开"),
        ("ＡＢＣ１", "abc1"),
        ("unbelievable news", "unbeliev@@ able news"),
        ("unbelievable news", "▁unbeliev able ▁news"),
        ("one\ntwo", "one\u00a0two\u200b"),
        ("...", " . . . "),
    ],
)
def test_tokenizing_or_retyping_leaves_the_same_sentence(one, other):
    first, second = sentence_keys([one, other])
    assert first == second != ""


@pytest.mark.parametrize(
    ("one", "other"),
    [("compró", "compré"), ("कि", "की"), ("🙂", "🙁"), ("?", "!"), ("line 1", "line 2"), ("", ".")],
)
def test_different_sentences_stay_apart(one, other):
    first, second = sentence_keys([one, other])
    assert first != second


@given(st.lists(st.text()))
def test_a_text_is_judged_alone_whatever_lies_beside_it(texts):
    assert sentence_keys(texts) == [sentence_keys([text])[0] for text in texts]
    assert word_counts(texts).tolist() == [word_counts([text])[0] for text in texts]


@given(st.lists(st.text(st.characters(max_codepoint=0x0DFF))))
def test_scripts_with_spaces_count_as_split_does(texts):
    assert word_counts(texts).tolist() == [len(text.split()) for text in texts]


def test_texts_longer_than_a_chunk_are_whole():
    texts = ["a b " * 100_000, "", "c", "d e " * 50_000]
    assert word_counts(texts).tolist() == [200_000, 0, 1, 100_000]
    assert sentence_keys(texts) == ["ab" * 100_000, "", "c", "de" * 50_000]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("小船中午离开港口。", 5),
        ("ふねはひるに港をでます。", 4),
        ("เรือออกจากท่าตอนเที่ยง", 6),
        ("ね", 1),
    ],
)
def test_scripts_without_spaces_have_words_too(text, words):
    assert word_counts([text]).tolist() == [words]


@pytest.mark.parametrize("pair", ["en-zh", "en-ja"])
def test_real_translations_have_about_as_many_words_as_their_sources(data, pair):
    source, target = (
        word_counts(lines(data / "wmt24" / pair / name)) for name in ("source.txt", "refA.txt")
    )
    assert target.sum() / source.sum() == pytest.approx(1, abs=0.05)
    assert np.mean(np.maximum(source / target, target / source) <= 2) > 0.97
