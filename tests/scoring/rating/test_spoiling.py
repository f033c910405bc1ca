from random import Random

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.comparison import words
from scoring.rating.shown_text import as_shown
from scoring.rating.spoiling import spoil
from tests.shared import lines

ORIGINAL = "We left at dawn, before the others woke, and we walked until noon."
DONOR = "Prices rose again, although wages stayed flat, which worried many good economists."
SCRIPTS = {
    "Arabic": ("ذَهَبَ الوَلَدُ إلى المَدْرَسَةِ في الصَّباحِ الباكِرِ", "تُحِبُّ القِطَّةُ شُرْبَ الحَليبِ كُلَّ يَوْمٍ"),
    "Chinese": ("我们天亮就出发了，一直走到中午。", "物价再次上涨，工资却没有变化。"),
    "Hindi": ("बच्चे सुबह जल्दी स्कूल की ओर निकल पड़े।", "क़ीमतें फिर बढ़ीं लेकिन वेतन स्थिर रहा।"),
    "Khmer": ("ខ្ញុំស្រឡាញ់ប្រទេសកម្ពុជាខ្លាំងណាស់ក្នុងចិត្ត", "ថ្ងៃស្អែកគាត់ធ្វើម្ហូបឆ្ងាញ់ឲ្យម្ដាយ"),
    "Thai": ("เด็กน้อยเดินไปโรงเรียนตั้งแต่เช้า", "ราคาสินค้าเพิ่มขึ้นอีกครั้งในปีนี้"),
    "emoji": ("we 👨‍👩‍👧 all 🇩🇪🇫🇷 went 👍🏽 out for lunch", "it 🏳️‍🌈 was 🇯🇵🇰🇷 never so cold here"),
}


def graphemes(text):
    return regex.findall(r"\X", text)


def test_a_clause_gives_way_to_a_clause_of_another_segment():
    copies = {spoil(ORIGINAL, [DONOR], Random(seed)) for seed in range(20)}
    assert "We left at dawn, before the others woke, which worried many good economists." in copies
    for copy in copies:
        kept = [word for word in words.split(copy) if word.isalpha() and word in ORIGINAL]
        assert 7 <= len(kept) <= 9 and copy[0].isupper() and copy.endswith(".")


@pytest.mark.parametrize("script", SCRIPTS)
def test_no_grapheme_is_broken(script):
    original, donor = map(as_shown, SCRIPTS[script])
    for seed in range(20):
        copy = spoil(original, [donor], Random(seed))
        assert copy != original
        assert set(graphemes(copy)) <= {*graphemes(original), *graphemes(donor)}
        assert not regex.search("[เแโใไ\u17d2]$", copy)


@pytest.mark.parametrize(
    "short", ["", "Yes.", "It has only five words.", "我们天亮就出发了。", "!? " * 20]
)
def test_a_short_text_has_no_copy(short):
    assert spoil(short, [DONOR], Random(0)) is None


@pytest.mark.parametrize("donors", [[], [""], ["Too short."], ["la " * 30]])
def test_there_is_no_copy_without_enough_other_words(donors):
    assert spoil("la " * 11 + "la", donors, Random(0)) is None


def test_a_copy_is_never_a_real_output():
    taken = set()
    while copy := spoil(ORIGINAL, [DONOR], Random(0), unlike=taken):
        assert copy not in taken
        taken.add(copy)
    assert len(taken) > 1


def test_the_wrong_text_is_in_the_same_script_and_leaves_no_bracket_open():
    donors = [SCRIPTS["Hindi"][1], "Yes (they said) so (and then) we (all of us) knew (it)", DONOR]
    for seed in range(10):
        assert regex.fullmatch("[A-Za-z ,.]+", spoil(ORIGINAL, donors, Random(seed)))


@settings(max_examples=60)
@given(*[st.text("ab 字,\n\u0301\u200d\u200f🇩เ", min_size=30, max_size=60).map(as_shown)] * 2)
def test_a_copy_is_shown_as_it_is_stored(original, donor):
    copy = spoil(original, [donor], Random(0))
    assert copy is None or original != copy == as_shown(copy)


@pytest.mark.parametrize("pair", ["en-de", "en-hi", "en-zh"])
def test_most_real_outputs_can_be_spoiled_and_keep_their_length(data, pair):
    outputs = list(map(as_shown, lines(data / "wmt24" / pair / "systems" / "GPT-4.txt")))
    random, ratios = Random(0), []
    for original in outputs[1::20]:
        if copy := spoil(original, random.sample(outputs, 6), random):
            ratios.append(len(copy) / len(original))
    assert len(ratios) >= 35 and 0.6 < min(ratios) < max(ratios) < 1.6
