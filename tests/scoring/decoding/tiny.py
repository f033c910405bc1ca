"""Folders with tiny random models, and with tokenizers of the real classes."""

import io
import json

from tests.scoring.neural import require_neural

torch, transformers = require_neural()

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
PIECES = ["▁", "a", "d", "e", "de"]
_LAYERS = {
    f"{side}_{key}": size
    for side in ("encoder", "decoder")
    for key, size in {"layers": 1, "attention_heads": 2, "ffn_dim": 16}.items()
}


def _numbered(tokens):
    return {token: number for number, token in enumerate(tokens)}


def _unigrams():
    return [(token, -1.0) for token in [*SPECIAL, *PIECES]]


def nllb_tokenizer(folder):
    return transformers.NllbTokenizer(vocab=_numbered([*SPECIAL, *PIECES]), merges=[("d", "e")])


def mbart50_tokenizer(folder):
    return transformers.MBart50Tokenizer(vocab=_unigrams())


def m2m_tokenizer(folder):
    import sentencepiece

    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["a de"]), model_writer=pieces, model_type="char", minloglevel=2
    )
    (folder / "pieces.model").write_bytes(pieces.getvalue())
    (folder / "pieces.json").write_text(json.dumps(_numbered([*SPECIAL, *PIECES])))
    return transformers.M2M100Tokenizer(str(folder / "pieces.json"), str(folder / "pieces.model"))


def roberta_tokenizer():
    """Return a tokenizer that makes a token of each "a", and states no length."""
    return transformers.RobertaTokenizer(vocab=_numbered([*SPECIAL, "a", "<mask>"]), merges=[])


def roberta_config(positions):
    return transformers.RobertaConfig(
        vocab_size=6,
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=positions,
    )


def seq2seq(config_class, vocab_size, **settings):
    config = config_class(vocab_size=vocab_size, d_model=16, **_LAYERS, **settings)
    return transformers.AutoModelForSeq2SeqLM.from_config(config)


def save(folder, tokenizer, network):
    """Save a sequence-to-sequence model that never ends an output by itself."""
    network.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=2, eos_token_id=2, bad_words_ids=[[1], [2]]
    )
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
