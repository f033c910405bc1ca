"""A sequence-to-sequence model of the `transformers` library, as a `Model`."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

import numpy as np
import torch
import transformers

from scoring import pretrained
from scoring.decoding.languages import examples, language_tokens
from scoring.decoding.model import Ints, LogProbs, Prefixes
from scoring.errors import InputError


class Seq2Seq:
    """A loaded model and its tokenizer. `given` makes a `Model` of it for some sources.

    `first_token` is forced at the start of each output. That is how models like NLLB are told
    the target language. They are told the source's by `source_lang`, which is one of their own
    codes. Without it, the tokenizer keeps the language with which it was saved.
    """

    def __init__(
        self,
        name: str,
        device: str = "cpu",
        first_token: str | None = None,
        source_lang: str | None = None,
    ) -> None:
        self.tokenizer, self.network = pretrained.load(
            name, transformers.AutoModelForSeq2SeqLM, device
        )
        self.name = name
        self.language_tokens = language_tokens(self.tokenizer)
        if source_lang is not None:
            self._set_source_lang(source_lang)
        settings = self.network.generation_config
        forced = settings.forced_bos_token_id if first_token is None else self._id_of(first_token)
        begin, end = settings.decoder_start_token_id, settings.eos_token_id
        if begin is None or end is None:
            raise InputError(f"The model {name} does not say how an output starts and ends.")
        self.start: list[int] = [begin] if forced is None else [begin, forced]
        self.eos: int = end[0] if isinstance(end, list) else end
        # Only single tokens are banned, and not sequences of them.
        self.banned = [ids[0] for ids in settings.bad_words_ids or () if len(ids) == 1]
        # A model with learned positions has no more than these, for a source and for an output.
        self.positions = self._positions(self.network.get_encoder(), "encoder")
        self.output_positions = self._positions(self.network.get_decoder(), "decoder")
        # The argument and the result were renamed within transformers 5.
        renamed = "cache" in signature(self.network.forward).parameters
        self.cache_name = "cache" if renamed else "past_key_values"

    @property
    def source_lang(self) -> str | None:
        """The language with which each source is marked, or None if the model marks none."""
        return self.tokenizer.src_lang if self.language_tokens else None

    @property
    def lacks_target_lang(self) -> bool:
        """Whether the model has tokens for languages, but starts its outputs with none of them."""
        ids = self.tokenizer.convert_tokens_to_ids(list(self.language_tokens.values()))
        return bool(ids) and set(self.start).isdisjoint(ids)

    def language_tokens_like(self, token: str) -> str:
        """Return a few of the tokens for languages, as a hint for someone who gave `token`."""
        return examples(list(self.language_tokens.values()), token)

    def _set_source_lang(self, code: str) -> None:
        if not self.language_tokens:
            raise InputError(f"The model {self.name} takes no source language. Leave it out.")
        # Most tokenizers would accept any code, and mark the source with the unknown token.
        if code not in self.language_tokens:
            raise InputError(
                f"The model {self.name} has no source language “{code}”. "
                f"Its codes include {examples(list(self.language_tokens), code)}."
            )
        self.tokenizer.src_lang = code

    def _id_of(self, token: str) -> int:
        # `get_vocab` would not do, as it can lack M2M's languages.
        found: int | None = self.tokenizer.convert_tokens_to_ids(token)
        is_unknown = found == self.tokenizer.unk_token_id and token != self.tokenizer.unk_token
        if found is None or is_unknown:
            message = f"The model {self.name} has no token “{token}”."
            if self.language_tokens:
                message += f" Its tokens for languages include {self.language_tokens_like(token)}."
            raise InputError(message)
        return found

    def _positions(self, part: Any, side: str) -> int | None:
        """Return how many tokens the encoder or the decoder takes, or None if it does not say."""
        # Two models that were joined each have a configuration, and LED's names both sides.
        config = getattr(part, "config", self.network.config)
        of_side: int | None = getattr(config, f"max_{side}_position_embeddings", None)
        return of_side or pretrained.most_tokens(part, config)

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        ids: list[list[int]] = self.tokenizer(list(texts), verbose=False)["input_ids"]
        return ids

    def text(self, tokens: Sequence[int]) -> str:
        """Return the tokens as text on one line."""
        return " ".join(self.tokenizer.decode(list(tokens), skip_special_tokens=True).split())

    def given(self, sources: Sequence[Sequence[int]]) -> "EncodedSources":
        return EncodedSources(self, sources)


class EncodedSources:
    """The `Model` for a batch of sources.

    It encodes them once, and keeps the decoder's keys and values from step to step.
    """

    def __init__(self, model: Seq2Seq, sources: Sequence[Sequence[int]]) -> None:
        self.eos = model.eos
        self._model = model
        self._device = model.network.device
        padded = model.tokenizer.pad({"input_ids": sources}, return_tensors="pt").to(self._device)
        self._source_states = model.network.get_encoder()(**padded)[0]
        self._source_mask = padded["attention_mask"]
        self._cache: Any = None
        self._inputs: Ints = np.zeros(0, np.intp)  # This is the input of each row of the last call.

    def log_probs(self, prefixes: Prefixes) -> LogProbs:
        same_inputs = np.array_equal(prefixes.inputs, self._inputs)
        if prefixes.tokens.shape[1] == 0:
            self._cache = None
            tokens = np.tile(self._model.start, (len(prefixes.inputs), 1))
        else:
            self._reorder_cache(prefixes.parents, same_inputs)
            tokens = prefixes.tokens[:, -1:]  # The cache stands for the earlier ones.
        if not same_inputs:
            self._inputs = prefixes.inputs
            self._row_states = self._source_states[self._tensor(self._inputs)]
            self._row_mask = self._source_mask[self._tensor(self._inputs)]
        return self._run_decoder(tokens)

    def _reorder_cache(self, parents: Ints, same_inputs: bool) -> None:
        """Give each row the keys and values of its parent, copying only where they differ."""
        if not np.array_equal(parents, np.arange(len(self._inputs))):
            self._cache.self_attention_cache.reorder_cache(self._tensor(parents))
        # The keys and values of a source are the same for all its rows.
        if not same_inputs:
            self._cache.cross_attention_cache.reorder_cache(self._tensor(parents))

    def _run_decoder(self, tokens: Ints) -> LogProbs:
        with torch.inference_mode():
            result = self._model.network(
                encoder_outputs=(self._row_states,),
                attention_mask=self._row_mask,
                decoder_input_ids=self._tensor(tokens),
                use_cache=True,
                **{self._model.cache_name: self._cache},
            )
        self._cache = getattr(result, self._model.cache_name)
        log_probs: LogProbs = result.logits[:, -1].float().log_softmax(-1).cpu().numpy()
        log_probs[:, self._model.banned] = -np.inf
        return log_probs

    def _tensor(self, array: Ints) -> torch.Tensor:
        return torch.tensor(array, dtype=torch.long, device=self._device)
