import pytest

from scoring.formats import CorpusReader, Selection, preview, read_test_set
from scoring.formats.streams.files import BLOCK_BYTES
from scoring.metrics import default_tokenizer
from tests.scoring.formats.samples import file, read, refusal, tmx

MIXED = [{"en-GB": "one", "de-DE": "eins"}, {"en-US": "two", "de-AT": "zwei"}]


def rows_of_corpus(units, **selection):
    corpus = CorpusReader([file("c.tmx", tmx(units))], selection=Selection(**selection))
    return [row for batch in corpus.batches() for row in zip(*batch.sides, strict=True)]


@pytest.mark.parametrize("declared", ["en", "en-US", "EN-AU", "eng"])
def test_regions_of_a_language_go_together(declared):
    test_set = read("a.tmx", tmx([{"deu": "null", "EN": "zero"}, *MIXED], declared))
    assert test_set.sources == ["zero", "one", "two"]
    assert (test_set.references, test_set.warnings) == ([["null", "eins", "zwei"]], [])
    assert "en, en-gb and en-us as one language" in test_set.readings[0]


def test_regions_go_together_when_chosen_by_language_or_from_a_preview():
    given = file("a.tmx", tmx(MIXED))
    shown = preview(given)
    assert shown.rows == [["one", "eins"], ["two", "zwei"]]
    for selection in (shown.suggested, Selection(source="en", references=("de",))):
        assert read_test_set(given, selection=selection).references == [["eins", "zwei"]]


def test_regions_stay_apart_where_a_unit_has_both():
    test_set = read("a.tmx", tmx([{"en-GB": "colour", "en-US": "color"}], "en-US"))
    assert (test_set.sources, test_set.references) == (["color"], [["colour"]])
    units = [{"en": "no", "pt-BR": "não"}, {"en": "bus", "pt-BR": "ônibus", "pt-PT": "autocarro"}]
    assert "pt-br" in refusal(read, "a.tmx", tmx(units))


def test_scripts_stay_apart():
    units = [{"en": "yes", "sr-Latn": "da"}, {"en": "no", "sr-Cyrl": "не"}]
    assert "sr-cyrl" in refusal(read, "a.tmx", tmx(units))


def test_a_chosen_region_gives_only_its_own_texts_and_a_corpus_keeps_its_rows():
    chosen = {"source": "en-us", "references": ("de-at",)}
    test_set = read("a.tmx", tmx(MIXED), **chosen)
    assert (test_set.sources, test_set.references) == (["two"], [["zwei"]])
    assert "only en-us is read. To read them as one language, choose “en-*”" in test_set.warnings[0]
    assert rows_of_corpus(MIXED, **chosen) == [("", ""), ("two", "zwei")]


def test_a_region_may_first_come_late_in_a_corpus():
    early = {"en-GB": "one " * (BLOCK_BYTES // 2000), "de-DE": "eins"}
    assert rows_of_corpus([*[early] * 3000, MIXED[1]])[-1] == ("two", "zwei")


@pytest.mark.parametrize(
    ("codes", "tokenizer"),
    [(["zh-CN", "zh-SG"], "zh"), (["ja-JP"], "char"), (["zh-MY"], "zh"), (["ta-MY"], "13a")],
)
def test_the_stated_language_picks_the_tokenizer(codes, tokenizer):
    test_set = read("a.tmx", tmx([{"en": "one", code: "一"} for code in codes]))
    assert default_tokenizer(test_set.meta["target_lang"]) == tokenizer


@pytest.mark.parametrize(
    ("written", "named"),
    [
        ("\x0b", "control character U+000B"),
        ("&#x1E;", "control character U+001E, written as &#x1E;"),
        ("&#2;", "control character U+0002"),
        ("&#xD83D;", "the character U+D83D"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_a_forbidden_character_is_named_with_its_place(written, named, encoding):
    units = [{"en": "ä" * BLOCK_BYTES}, {"en": "äX"}]
    data = f'\n<?xml version="1.0" encoding="{encoding}"?>' + tmx(units).replace("X", written)
    message = refusal(read, "a.tmx", data.encode(encoding))
    assert message.startswith("a.tmx, line 5, column 30: XML forbids") and named in message
