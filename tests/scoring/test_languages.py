import pytest

from scoring.formats.common.languages import is_language, same_language, scripts_of, target_language
from scoring.metrics import default_tokenizer


@pytest.mark.parametrize(
    ("pair", "target"),
    [
        *[(pair, "zh") for pair in ("en-zh", "en_zh", "en2zh", "ja-zh", "en-to-zh", "pt-br-zh")],
        *[(pair, "en") for pair in ("zh-en", "zh_CN-en", "zh-Hant-TW-en")],
        ("en-zh_CN", "zh_CN"),
        ("eng_Latn-zho_Hans", "zho_Hans"),
        ("en_XX-ja_XX", "ja_XX"),
        ("en-pt-br", "pt-br"),
        ("English-Thai", "Thai"),
        ("EN-DE", "DE"),
        ("es-quy", "quy"),
        # Each of these targets is also the code of a region.
        *[(f"en-{code}", code) for code in ("is", "de", "ru", "uk", "th", "ps")],
    ],
)
def test_a_pair_means_its_target(pair, target):
    assert target_language(pair) == target
    assert default_tokenizer(pair) == default_tokenizer(target)
    assert scripts_of(pair) == scripts_of(target)


def test_a_language_with_its_region_or_script_is_no_pair():
    codes = """zh-CN zh-cn zh-TW zh-tw ZH-TW zh-hant-tw nan_tw zh_CN.UTF-8 pt-BR pt-br sr-Latn
        sr-latin en-us en-in en-DE de-ch es-ar es-bo es-419 fr-ca ko-kr ms-my ar-dz tha_Thai
        zh-pinyin zh-tok en- 2"""
    assert [target_language(code) for code in codes.split()] == codes.split()


@pytest.mark.parametrize(
    ("tokenizer", "names"),
    [
        ("zh", "cmn chi cjy cn zhtw zho_simpl Mandarin Simplified_Chinese 中文 漢語 ko-Hani"),
        ("char", "jp Japanese 日本語 ja-Hani ryu bur Burmese ksw shn dzo jav_Java"),
        ("13a", "Chinatown xx src und zh-en -"),
    ],
)
def test_names_and_usual_mistakes_pick_the_tokenizer(tokenizer, names):
    assert [name for name in names.split() if default_tokenizer(name) != tokenizer] == []


@pytest.mark.parametrize(
    ("scripts", "names"),
    [
        ("LATIN", "de German liv swh srp_Latn gn"),
        ("CYRILLIC LATIN", "sr kaz"),
        ("ARABIC", "arz pes pa-PK"),
        ("CJK", "yue cmn zh-TW"),
        ("", "xx qaa tgt ku crh sat_Olck"),
    ],
)
def test_scripts_are_given_only_where_they_are_certain(scripts, names):
    assert [name for name in names.split() if scripts_of(name) != scripts.split()] == []


def test_codes_and_names_of_languages_count_as_such():
    names = "de DE deu ger German pt-BR it-it zh-Hant-TW ace_Latn yue en_text 中文"
    assert [name for name in [*names.split(), "German (Swiss)"] if not is_language(name)] == []


def test_ordinary_names_of_columns_are_no_languages():
    names = """text src tgt ref doc hyp key url the new to in nr ts run ori sys seg idx raw my_ref
        is_ok doc_id src_en Germany Male Even title summary latn 1"""
    assert [name for name in [*names.split(), "", "English text"] if is_language(name)] == []


def test_all_spellings_of_a_language_are_the_same_and_no_others():
    groups = [
        "de deu ger de-AT deu_Latn German",
        "zh zho cmn zh-Hans",
        "yue",
        "no nob",
        "nn",
        "quy",
    ]
    group_of = {name: group for group in groups for name in group.split()}
    for one in group_of:
        assert [other for other in group_of if same_language(one, other)] == group_of[one].split()
    assert not same_language("text", "text")
    assert not same_language("", "")
