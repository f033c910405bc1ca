"""Lines in the wrong order as a whole, and lengths that say nothing of the order."""

import random
import re

import pytest

from scoring.formats import TestSetText, check_output
from scoring.formats.checks.gravity import grave
from scoring.formats.checks.lengths import BesideGuide
from scoring.formats.checks.order import is_in_step, is_out_of_order
from scoring.formats.checks.shifts import find_shifts, find_slip
from tests.shared import lines

PAIRS = ["en-de", "en-zh", "en-ja", "en-hi", "cs-uk"]


def shuffled(texts):
    return random.Random(0).sample(texts, len(texts))


def of_random_lengths(word, size, seed):
    draw = random.Random(seed)
    return [" ".join([word] * round(draw.lognormvariate(3, 0.45))) for _ in range(size)]


def load(data, pair):
    names = ("source.txt", "refA.txt", "systems/GPT-4.txt")
    return [lines(data / "wmt24" / pair / name) for name in names]


@pytest.mark.parametrize("size", [150, 600, 3000])
@pytest.mark.parametrize("seed", range(3))
def test_summaries_whose_lengths_follow_nothing_get_no_warning_or_hint(size, seed):
    summaries = of_random_lengths("word", size, seed)
    reference = of_random_lengths("term", size, seed + 10)
    articles = [" ".join([text] * 8) for text in of_random_lengths("news", size, seed + 20)]
    assert check_output(summaries, TestSetText(None, [reference])) == []
    assert check_output(summaries, TestSetText(articles, [])) == []
    assert find_slip(reference, summaries[1:]) is None


def test_lengths_alone_show_a_shuffled_translation():
    sources = of_random_lengths("word", 150, 0)
    sound = [text.replace("word", "Wörter") for text in sources]
    assert is_in_step(sources, sound, is_source=True)
    assert not is_in_step(sources, shuffled(sound), is_source=True)
    [warning] = grave(check_output(shuffled(sound), TestSetText(sources, [])))
    assert "as a whole" in warning


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("size", [100, 900])
def test_a_real_output_out_of_order_is_not_called_shifted(data, pair, size):
    sources, reference, sound = (texts[:size] for texts in load(data, pair))
    by_length = [sound[at] for at in sorted(range(size), key=lambda at: len(sources[at]))]
    for segments in (shuffled(sound), by_length, sound[40:] + sound[:40]):
        [by_source] = check_output(segments, TestSetText(sources, []))
        [by_reference] = check_output(segments, TestSetText(None, [reference]))
        assert "as a whole" in by_source and "as a whole" in by_reference
        assert grave([by_source, by_reference]) == [by_source]


def test_rare_words_tell_shuffled_extracts_from_sound_ones(data):
    _, paragraphs, others = load(data, "en-de")
    sentences = [re.split(r"(?<=[.!?]) ", text) for text in others]
    long = [at for at, found in enumerate(sentences) if len(found) > 2]
    sources, extracts = [paragraphs[at] for at in long], [sentences[at][1] for at in long]
    assert find_shifts(BesideGuide(sources, extracts)) == []
    assert not is_out_of_order(BesideGuide(sources, extracts), is_source=True)
    assert is_out_of_order(BesideGuide(sources, shuffled(extracts)), is_source=True)
    assert is_out_of_order(BesideGuide(sources, extracts[1:] + extracts[:1]), is_source=True)


def test_a_shift_is_found_in_a_short_text(data):
    sources, _, sound = (texts[200:225] for texts in load(data, "en-de"))
    [shift] = find_shifts(BesideGuide(sources, [*sound[:8], *sound[9:], "Ende"]))
    assert shift.offset == 1
