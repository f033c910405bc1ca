import subprocess
import sys

import numpy as np
import pytest

import scoring
from scoring import InputError, bertscore
from scoring.metrics import extras, get_metric
from tests.scoring.neural import require_neural

MODEL, LAYER = "sentence-transformers/all-MiniLM-L6-v2", 4
LONG = "The ferry leaves the port at noon. " * 80  # past the model's 512 tokens
OUTPUT = ["The boat departs at midday.", " Schnee blockierte die Straße ", "小船离开港口。", LONG]
FIRST = ["The ferry leaves at noon.", "Snow blocked the road.", "小船中午离开。", "A ferry left."]
SECOND = ["A boat.", "Der Schnee hat die Straße versperrt.", "The boat left.", LONG + "The end."]


@pytest.fixture(autouse=True)
def small_model(monkeypatch):
    monkeypatch.setenv(bertscore.MODEL_VARIABLE, MODEL)
    monkeypatch.setenv(bertscore.LAYER_VARIABLE, str(LAYER))


@pytest.fixture(scope="module")
def neural():
    require_neural()


@pytest.mark.parametrize("references", [[FIRST], [FIRST, SECOND]])
def test_scores_equal_those_of_the_bert_score_package(neural, references):
    package = pytest.importorskip("bert_score", reason="needs the bert-score package")
    rows = list(map(list, zip(*references, strict=True)))
    theirs = 100 * np.array(package.score(OUTPUT, rows, model_type=MODEL, num_layers=LAYER))
    ours = scoring.score(OUTPUT, references, "bertscore")
    assert ours.segment_scores == pytest.approx(theirs[2], abs=1e-3)
    assert list(ours.details.values()) == pytest.approx(theirs.mean(axis=1), abs=1e-3)
    assert ours.score == pytest.approx(theirs[2].mean(), abs=1e-3)


def test_an_empty_output_earns_nothing_and_a_blank_reference_is_none(neural):
    references = [["a cat", "a cat", "", ""], ["a dog", "", "a cat", ""]]
    result = scoring.score([" ", "a cat", "a cat", "a cat"], references, "bertscore")
    assert result.segment_scores == pytest.approx([0, 100, 100, 0], abs=1e-3)


def test_what_follows_the_models_last_position_is_ignored(neural):
    result = scoring.score([LONG + "Something else."], [[LONG]], "bertscore")
    assert result.score == pytest.approx(100, abs=1e-3)


@pytest.mark.parametrize("kept_bytes", [0, 1, 1 << 30])
def test_blocks_and_kept_references_change_no_score(neural, monkeypatch, kept_bytes):
    expected = get_metric("bertscore").index([FIRST[:3]])(OUTPUT[:3])
    monkeypatch.setattr(bertscore, "_BLOCK_SEGMENTS", 2)
    monkeypatch.setattr(bertscore, "_KEPT_BYTES", kept_bytes)
    scorer = get_metric("bertscore").index([FIRST[:3]])
    for _ in range(2):
        assert scorer(OUTPUT[:3]) == pytest.approx(expected, abs=1e-5)


def test_a_layer_that_the_model_lacks_is_refused(neural, monkeypatch):
    monkeypatch.setenv(bertscore.LAYER_VARIABLE, "7")
    with pytest.raises(InputError, match=r"is 7; .* has 6"):
        scoring.score(["a"], [["a"]], "bertscore")


def test_the_signature_names_the_model_and_the_layer_which_only_known_models_need_not_set(
    monkeypatch,
):
    assert "|model:all-MiniLM-L6-v2|layer:4|" in get_metric("bertscore").signature([["a"]])
    monkeypatch.delenv(bertscore.LAYER_VARIABLE)
    with pytest.raises(InputError, match="Set DEADHEAT_BERTSCORE_LAYER"):
        get_metric("bertscore")
    monkeypatch.delenv(bertscore.MODEL_VARIABLE)
    assert get_metric("bertscore").signature([["a"]]) == (
        "bertscore|nrefs:1|model:bert-base-multilingual-cased|layer:9|idf:no|version:1"
    )


def test_without_the_extra_the_refusal_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[neural\]"):
        scoring.score(["a"], [["a"]], "bertscore")


def test_signing_and_scoring_stored_statistics_imports_no_torch():
    code = (
        "import sys, numpy; from scoring.metrics import get_metric\n"
        "metric = get_metric('bertscore'); metric.signature([['a']])\n"
        "print(metric.score(numpy.array([1, 1, 1, 2])), {'torch', 'transformers'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "50.0 set()\n"


def test_a_roberta_whose_tokenizer_states_no_length_is_given_only_its_real_positions(
    neural, monkeypatch, tmp_path
):
    from tests.scoring.decoding import tiny

    tiny.transformers.RobertaModel(tiny.roberta_config(positions=514)).save_pretrained(tmp_path)
    tiny.roberta_tokenizer().save_pretrained(tmp_path)
    monkeypatch.setenv(bertscore.MODEL_VARIABLE, str(tmp_path))
    monkeypatch.setenv(bertscore.LAYER_VARIABLE, "1")
    assert scoring.score(["a" * 600], [["a" * 510]], "bertscore").score == pytest.approx(100)
    assert bertscore._encoder(str(tmp_path), 1).longest == 512
