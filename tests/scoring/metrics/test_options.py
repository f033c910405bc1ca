import pytest

from scoring import InputError, MetricOptions
from scoring.metrics import BUILT_IN, default_tokenizer, get_metric


@pytest.mark.parametrize(
    ("tokenizer", "codes"),
    [
        ("zh", ["zh", "ZH", "zh-TW", "zh_CN.UTF-8", "zho_Hans", "yue", "Chinese (Simplified)"]),
        ("char", ["ja", "ja_JP", "jpn_Jpan", "th", "km", "lo", "my", "bo"]),
        ("13a", ["", "de", "ko", "hi", "zh-Latn", "ja-Latn", "zu", "jv"]),
    ],
)
def test_the_language_picks_the_tokenizer_however_it_is_spelled(tokenizer, codes):
    assert {code: default_tokenizer(code) for code in codes} == dict.fromkeys(codes, tokenizer)


def signature(name, **options):
    return get_metric(name, MetricOptions(**options)).signature([["a"]])


def test_a_named_tokenizer_overrides_the_language():
    assert "|tok:intl|" in signature("bleu", lang="zh", tokenize="INTL")


def test_settings_that_change_numbers_never_share_a_signature():
    signatures = [
        *map(signature, BUILT_IN),
        signature("bleu", lang="zh"),
        signature("bleu", lowercase=True),
        signature("bleu", smooth="floor", smooth_value=0.001),
        signature("bleu", smooth="floor", smooth_value=0.002),
        signature("rouge1", stem=True),
        signature("rouge1", rouge_tokenize="ascii"),
        get_metric("bleu").segment_signature([["a"]]),
    ]
    assert len(set(signatures)) == len(signatures)
    assert (
        signature("ROUGEl-Recall") == "rougeL-recall|nrefs:1|case:lc|tok:unicode|stem:no|version:1"
    )


def test_only_error_rates_are_better_when_lower():
    lower = [name for name in BUILT_IN if not get_metric(name).higher_is_better]
    assert lower == ["ter", "wer", "cer"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tokenize": "14a"}, "Unknown tokenizer '14a'. Choose from: 13a, "),
        ({"smooth": None}, "Unknown smoothing"),
        ({"normalize": "nfkc"}, "Choose from: nfc"),
        ({"lowercase": "False"}, "True or False"),
        ({"lang": None}, "language code"),
        ({"smooth_value": 0.5}, "exp takes none"),
        ({"smooth": "floor", "smooth_value": 2}, "from 0 to 1"),
        ({"smooth": "add-k", "smooth_value": float("nan")}, "finite"),
        ({"smooth": "add-k", "smooth_value": "1"}, "must be a number"),
    ],
)
def test_a_bad_option_is_refused_with_the_cause(options, message):
    with pytest.raises(InputError, match=message):
        MetricOptions(**options)
