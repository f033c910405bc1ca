"""Values worked out on paper, and the places where we differ from other tools on purpose."""

import json
import unicodedata

import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

import scoring
from scoring import MetricOptions
from scoring.metrics import BUILT_IN

MARY = "John thinks he loves Mary"


def one(output, reference, metric="bleu", **options):
    return scoring.score([output], [[reference]], metric, options=MetricOptions(**options))


@pytest.mark.parametrize(
    ("output", "options", "expected"),
    [
        (MARY, {}, 100),
        ("John knows he loves Mary", {"smooth": "none"}, 0),
        ("John knows he loves Mary", {}, 42.7287),
        ("John thinks he loves RG", {}, 66.874),
        ("John thinks he loves", {}, 77.8801),
        ("john thinks he loves mary", {"lowercase": True}, 100),
        ("nothing here is the same", {"smooth": "add-k"}, 0),
    ],
)
def test_bleu_gives_the_worked_examples(output, options, expected):
    assert one(output, MARY, **options).score == pytest.approx(expected, abs=1e-4)


def test_repeated_words_are_clipped():
    pair = "I I am I", "Younes said I am hungry"
    assert one(*pair).details["precision_1"] == 50
    assert one(*pair, "rouge1-precision").score == 50
    assert one(*pair, "rouge1-recall").score == 40
    assert one(*pair, "rouge1").score == pytest.approx(400 / 9)
    assert one(*pair, "rouge1").details == pytest.approx(
        {"precision": 50, "recall": 40, "f1": 400 / 9}
    )


def test_bleu_clips_at_the_most_in_one_reference_and_takes_the_shorter_of_two_as_close():
    details = scoring.score(["a a a a"], [["a a b c d"], ["a b c"]]).details
    assert (details["precision_1"], details["reference_length"]) == (50, 3)


def test_ter_counts_a_shift_as_one_edit():
    result = one("d a b c", "a b c d", "ter")
    assert (result.score, result.details) == (25, {"edits": 1, "reference_length": 4})


def test_lsum_splits_at_line_breaks_and_l_does_not():
    pair = "a b c\nd e f", "d e f\na b c"
    assert (one(*pair, "rougeL").score, one(*pair, "rougeLsum").score) == (50, 100)


@pytest.mark.parametrize("metric", BUILT_IN)
def test_an_empty_output_earns_nothing(metric):
    assert one("", MARY, metric).score == (100 if metric in ("ter", "wer", "cer") else 0)


@pytest.mark.parametrize("metric", BUILT_IN)
def test_a_blank_among_several_references_is_no_reference(metric):
    alone = one("John thinks he loves", "John thinks he loves Mary and Mary loves him too", metric)
    beside = scoring.score(
        ["John thinks he loves"],
        [[" "], ["John thinks he loves Mary and Mary loves him too"]],
        metric,
    )
    assert beside.score == alone.score


def test_sacrebleu_lets_a_blank_reference_lift_the_brevity_penalty_and_we_do_not():
    output, references = ["a b c d"], [[""], ["a b c d e f g h i j k l"]]
    assert sacrebleu.corpus_bleu(output, references).score == pytest.approx(100)
    assert scoring.score(output, references).score == pytest.approx(13.5335, abs=1e-4)


def test_rouge_keeps_the_letters_that_rouge_score_drops():
    text = "Паром уходит в полдень"
    assert RougeScorer(["rouge1"]).score(text, text)["rouge1"].fmeasure == 0
    assert one(text, text.upper(), "rouge1").score == 100
    assert one(text, text, "rouge1", rouge_tokenize="ascii").score == 0


@pytest.mark.parametrize(
    ("output", "reference", "recall"),
    [
        ("小船", "小船离港", 50),
        ("ふね", "ふねがでる", 40),
        ("เรอ", "เรอมา", 60),
        ("배가", "배가 떠난다", 50),
        ("नाव", "नाव निकली", 50),
        ("2024", "2024年", 50),
        ("yes ❤️", "yes no ❤️", 50),
    ],
)
def test_rouge_splits_only_scripts_without_spaces_into_characters(output, reference, recall):
    assert one(output, reference, "rouge1-recall").score == pytest.approx(recall)


@pytest.mark.parametrize("metric", BUILT_IN)
def test_unicode_is_normalized_only_on_request_and_the_signature_says_so(metric):
    text = "Die Bären mögen süße Äpfel sehr."
    decomposed = unicodedata.normalize("NFD", text)
    perfect = one(text, text, metric)
    assert one(decomposed, text, metric).score != perfect.score
    for pair in (decomposed, text), (text, decomposed):
        normalized = one(*pair, metric, normalize="nfc")
        assert normalized.score == perfect.score
        assert normalized.signature == f"{perfect.signature}|unicode:nfc"


def test_the_reported_cases_have_their_scores(data):
    def segments(text):
        return text.removeprefix("\ufeff").removesuffix("\n").split("\n")

    cases = json.loads((data.parent / "cases.json").read_text(encoding="utf-8"))
    for case in (case for case in cases if "scores" in case):
        options = MetricOptions(lang=case["lang"], normalize="nfc" if "flags" in case else None)
        output, references = segments(case["output"]), list(map(segments, case["references"]))
        scores = {
            name: scoring.score(output, references, name, options=options).score
            for name in case["scores"]
        }
        assert scores == pytest.approx(case["scores"], abs=1e-4), case["name"]
