import unicodedata
from itertools import accumulate

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from scoring.comparison.highlights import highlighted
from scoring.comparison.markup import Markup
from scoring.comparison.spans import Span
from scoring.comparison.tokens import Phrase
from scoring.comparison.words import Piece
from tests.scoring.comparison.pairs import bracketed, compare, plain

# Each case is a query, and a text with its hits in brackets. The browser's tests use them too.
CASES = [
    ("F\u00c4HRE", "Die [fa\u0308hre], die [F\u00e4hre], nicht Fahre"),
    ("fa\u0308hre", "e\u0301e\u0301 [F\u00e4hre]"),
    ("fa", "fa\u0308hre [fa]hre"),
    ("STRASSE", "ßß [Straße]!"),
    ("s", "Ma[ß]e"),
    ("οδοσ", "[ΟΔΟΣ] [οδος]"),
    ("istanbul", "İİ [İstanbul]"),
    ("हूँ ।", "मैं [हूँ।] मैं [हूँ ।]"),
    ("हूँ।", "मैं [हूँ ।]"),
    ("ह", "मैं [हूँ]।"),
    ("\u095b", "[\u091c\u093c]रा"),
    ("\ud55c", "[\u1112\u1161\u11ab]국"),
    ("港 口", "𠀀到[港口]了"),
    ("👍", "👎 [👍🏽] ok"),
    ("🇩🇪", "🇫🇷[🇩🇪]🇮🇳"),
    (" in  a ", "final [in\u00a0 a] box"),
    ("<b>", "a [<b>] &lt;b&gt;"),
    (".*", "any [.*]"),
]
TEXT = st.text("aAß ,港ह\u0942\u0301\u0323é👍🏽", max_size=12)


def only(text):
    return compare([text], [""], [[""]])


@pytest.mark.parametrize(("query", "text"), CASES)
def test_a_search_ignores_case_form_and_idle_spaces_and_marks_whole_graphemes(query, text):
    comparison = only(plain(text))
    assert comparison.find(query) == [0]
    hits = comparison.search(query).hits_in_translation(plain(text))
    assert bracketed(plain(text), hits) == text


@given(TEXT, TEXT.filter(str.strip), TEXT, st.sampled_from(["NFC", "NFD"]))
def test_a_text_that_is_found_has_hits_and_they_break_no_grapheme(before, query, after, form):
    text = f"{before} ,{query}, {after}"
    query = unicodedata.normalize(form, query.upper())
    comparison = only(text)
    hits = comparison.search(query).hits_in_translation(text)
    assert comparison.find(query) == [0] and hits
    bounds = set(accumulate(map(len, regex.findall(r"\X", text)), initial=0))
    assert {edge for hit in hits for edge in hit} <= bounds


def test_a_link_finds_only_the_tokens_and_a_pasted_ngram_finds_the_text_too():
    reference = ['"Hi', "&quot;Hi", '"High', '"hi', "none"]
    sources = ["", "", "", "", '"Hi']
    comparison = compare(reference, [""] * 5, [reference], sources=sources)
    assert comparison.find(Phrase.of('" Hi'), "source") == [0, 1]
    assert comparison.find('" Hi', "source") == [0, 1, 2, 3, 4]


def test_hits_are_marked_in_every_text_of_a_segment():
    comparison = compare(["a Port"], ["ports"], [["port"]], sources=["<port>"])
    segment = Markup(comparison, decimals=2).segment(
        comparison.segment(0), comparison.search("port")
    )
    assert segment.count('<mark class="found">') == 4
    assert '&lt;<mark class="found">port</mark>&gt;' in segment


def test_a_hit_holds_the_parts_of_the_differing_words_that_it_covers():
    pieces = [Piece("old", True, False), Piece(" & "), Piece("new", True, True)]
    assert highlighted(pieces, [Span(1, 7), Span(8, 9)]) == (
        '<mark>o</mark><mark class="found"><mark>ld</mark> &amp; <mark class="hit">n</mark></mark>'
        '<mark class="hit">e</mark><mark class="found"><mark class="hit">w</mark></mark>'
    )
