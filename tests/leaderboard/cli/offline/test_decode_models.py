"""`deadheat decode` with models that must be told their languages, or have few positions."""

from dataclasses import dataclass, replace

import pytest

from tests.leaderboard.cli.offline.running import refusal, run
from tests.scoring.decoding import tiny
from tests.scoring.decoding.tiny import transformers

# This needs torch, so it comes after `tiny`, which skips these tests where that is missing.
from scoring.decoding.seq2seq import Seq2Seq  # isort: skip


@dataclass(frozen=True)
class Family:
    make_tokenizer: object
    english: str
    french: str
    french_token: str
    german_token: str
    folder: str = ""


FAMILIES = {
    "NLLB": Family(tiny.nllb_tokenizer, "eng_Latn", "fra_Latn", "fra_Latn", "deu_Latn"),
    "M2M": Family(tiny.m2m_tokenizer, "en", "fr", "__fr__", "__de__"),
    "mBART-50": Family(tiny.mbart50_tokenizer, "en_XX", "fr_XX", "fr_XX", "de_DE"),
}


@pytest.fixture(scope="module", params=FAMILIES)
def family(request, tmp_path_factory):
    family, folder = FAMILIES[request.param], tmp_path_factory.mktemp("model")
    network = tiny.seq2seq(transformers.M2M100Config, vocab_size=220)
    return replace(family, folder=tiny.save(folder, family.make_tokenizer(folder), network))


def decode(folder, *options, source="a de\n"):
    result = run("decode", "--model", folder, "--max-length", 1, *options, "-", stdin=source)
    assert result.exit_code == 0, result.stderr
    return result


def refused(folder, *options, source="a de\n"):
    return refusal("decode", "--model", folder, *options, "-", stdin=source)


def test_the_model_is_given_the_languages_that_were_named(family, monkeypatch):
    given, first_tokens = Seq2Seq.given, []

    def note_first_tokens(model, sources):
        first_tokens.extend(model.tokenizer.convert_ids_to_tokens([sources[0][0], model.start[1]]))
        return given(model, sources)

    monkeypatch.setattr(Seq2Seq, "given", note_first_tokens)
    languages = ["--source-lang", family.french, "--first-token", family.german_token]
    warnings = decode(family.folder, *languages).stderr
    assert first_tokens == [family.french_token, family.german_token]
    assert "--source-lang" not in warnings and "--first-token" not in warnings


def test_what_is_assumed_about_the_languages_is_said(family):
    warnings = decode(family.folder).stderr
    assert f"takes the source to be in {family.english}." in warnings
    assert "not told which language to write" in warnings


def test_a_first_token_that_is_only_a_piece_of_a_word_is_warned_of(family):
    warnings = decode(family.folder, "--first-token", "de").stderr
    assert "not told which language to write" in warnings and family.german_token in warnings


@pytest.mark.parametrize("code", ["French", "<s>", "a", ""])
def test_an_unknown_source_language_is_refused(family, code):
    message = refused(family.folder, "--source-lang", code)
    assert f"has no source language “{code}”" in message
    assert code != "French" or family.french in message


def test_an_unknown_first_token_is_refused(family):
    message = refused(family.folder, "--first-token", "deutsch")
    assert "has no token “deutsch”" in message and family.german_token in message


def joined_robertas():
    parts = tiny.roberta_config(positions=22), tiny.roberta_config(positions=12)
    config = transformers.EncoderDecoderConfig.from_encoder_decoder_configs(*parts)
    return transformers.EncoderDecoderModel(config)


def longformer():
    positions = {"max_encoder_position_embeddings": 20, "max_decoder_position_embeddings": 10}
    return tiny.seq2seq(transformers.LEDConfig, vocab_size=6, attention_window=4, **positions)


@pytest.mark.parametrize("make_network", [joined_robertas, longformer])
def test_the_encoder_and_the_decoder_each_keep_to_their_own_positions(make_network, tmp_path):
    folder = tiny.save(tmp_path, tiny.roberta_tokenizer(), make_network())
    longest = decode(folder, "--max-length", 50, source="a" * 18)
    assert "cut 1 of the outputs" in longest.stderr and "language" not in longest.stderr
    assert "21 tokens, where the model takes 20" in refused(folder, source="a" * 19)


def test_a_model_that_marks_no_language_refuses_one(tmp_path):
    folder = tiny.save(tmp_path, tiny.roberta_tokenizer(), longformer())
    assert "takes no source language" in refused(folder, "--source-lang", "de")
