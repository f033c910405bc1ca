from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.comparison import words

TEXT = st.text("ab ,\n\t<港口का\u094d\u200d\u0301של👍🏽", max_size=30)
LETTERS = st.lists(st.sampled_from("abc"), max_size=12)


def marked(pieces):
    brackets = {(False, False): "{}", (True, False): "[{}]", (True, True): "<{}>"}
    return "".join(brackets[p.differs, p.in_reference].format(p.text) for p in pieces)


def same_words(pieces):
    return [word for piece in pieces if not piece.differs for word in words.split(piece.text)]


@pytest.mark.parametrize(
    ("a", "b", "reference"),
    [
        ("The [old] <ferry leaves> now<.>", "The [boat goes] now[!]", "A ferry leaves."),
        ("小船<中>午离开。", "小船[下]午离开。", "中午"),
        ("नाव <दोपहर> में जाएगी।", "नाव [रात्रि] में जाएगी।", "दोपहर में"),
        ("वह [किताब] है", "वह <किताबें> है", "किताबें"),
        ("غادرت <السَّفينة> الميناء", "غادرت [القارب] الميناء", "السَّفينة"),
        ("او <می\u200cرود>", "او [می\u200cآید]", "می\u200cرود"),
        ("[שלום] עולם", "<להתראות> עולם", "להתראות"),
        ("[👍🏽]", "[👍]", ""),
        ("", "[all of it]", ""),
    ],
)
def test_whole_words_are_marked_and_told_apart_by_whether_a_reference_has_them(a, b, reference):
    plain = [text.translate(dict.fromkeys(b"[]<>")) for text in (a, b)]
    assert list(map(marked, words.differences(*plain, ["", reference]))) == [a, b]


@given(TEXT, TEXT, TEXT)
def test_the_pieces_join_to_the_text(a, b, reference):
    found = words.differences(a, b, [reference])
    assert ["".join(piece.text for piece in pieces) for pieces in found] == [a, b]


@given(LETTERS, LETTERS)
def test_what_stays_unmarked_is_a_longest_common_subsequence(a, b):
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i, j in product(range(len(a)), range(len(b))):
        table[i + 1][j + 1] = max(table[i][j] + (a[i] == b[j]), table[i][j + 1], table[i + 1][j])
    same_a, same_b = map(same_words, words.differences(" ".join(a), " ".join(b), []))
    assert same_a == same_b and len(same_a) == table[-1][-1]


@pytest.mark.parametrize("times", [500, 20_000])
def test_outputs_that_are_caught_in_a_loop_are_compared_too(times):
    a, _ = words.differences("a b " * times, "a " * 2 * times, [])
    assert marked(a) == "a [b] " * times


def test_words_are_joined_with_spaces_only_where_the_script_has_them():
    assert [words.join(words.split(t)) for t in ("港口？”", "the port", "नाव में")] == [
        "港口？”",
        "the port",
        "नाव में",
    ]


def test_a_tokenizers_longer_words_keep_their_spaces_so_that_no_two_ngrams_look_alike():
    assert words.join(["港口", "に"]) == "港口 に"
