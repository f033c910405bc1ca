import pytest

from leaderboard.config import language_codes
from leaderboard.models import TestSet
from leaderboard.web.presenters import language_names


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("gn", "Guarani"),
        ("aym", "Aymara"),
        ("bzd", "Bribri"),
        ("cni", "Asháninka"),
        ("nah", "Nahuatl"),
        ("quy", "Ayacucho Quechua"),
        ("deu", "German"),
        ("DE", "German"),
        ("eng_Latn", "English"),
        ("swh", "Swahili"),
        ("en-US", "English (United States)"),
        ("zh_CN", "Chinese (China)"),
        ("zho_Hans", "Chinese (Simplified)"),
        ("sr_Cyrl_RS", "Serbian (Cyrillic, Serbia)"),
        ("mul", "Multiple languages"),
    ],
)
def test_the_codes_of_real_campaigns_have_names(code, name):
    assert language_codes.name_of(code) == name


@pytest.mark.parametrize(
    "code", ["xx", "qaa", "x-mine", "und", "en-XY", "en-Qaaa", "German", "src", "tgt", "de--", "a_"]
)
def test_a_code_without_a_name_shows_as_it_is(code):
    assert language_codes.name_of(code) == code


@pytest.mark.parametrize(
    ("title", "source", "target", "phrase"),
    [
        ("en-de", "en", "de", "English to German"),
        ("News", "", "de", "German"),
        ("Summaries", "en", "eng", "English"),
        ("News", "pt-PT", "pt-BR", "Portuguese (Portugal) to Portuguese (Brazil)"),
        ("News", "es", "qaa", "Spanish to qaa"),
        ("German to English", "en", "de", "English to German"),
        ("Germanic", "", "de", "German"),
        ("English to German", "en", "de", ""),
        ("WMT24 english → german", "en", "de", ""),
        ("English–German", "en", "de", ""),
        ("German summaries", "de", "de", ""),
        ("xx-yy", "xx", "yy", ""),
    ],
)
def test_a_test_set_names_its_languages_unless_its_title_does(title, source, target, phrase):
    test_set = TestSet(title=title, source_lang=source, target_lang=target)
    assert language_names.languages(test_set) == phrase
