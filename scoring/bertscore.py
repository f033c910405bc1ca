"""BERTScore F1 (Zhang et al. 2020), as a plug-in: the mean over segments, times 100.

Each token is matched with the most similar one of the other text, by the cosine of their
embeddings at one layer. Precision is the mean over the output's tokens and recall over the
reference's. There is no idf weighting and no rescaling. A segment's statistics are its
precision, recall and F1, and a 1.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring import pretrained
from scoring.errors import InputError
from scoring.metrics import Metric, MetricOptions
from scoring.metrics.base import References, Scorer, Scores, Statistics, divide

MODEL_VARIABLE = "DEADHEAT_BERTSCORE_MODEL"
LAYER_VARIABLE = "DEADHEAT_BERTSCORE_LAYER"
DEFAULT_MODEL = "google-bert/bert-base-multilingual-cased"
# BERTScore's authors chose these layers on WMT16.
LAYERS = {
    "bert-base-multilingual-cased": 9,
    "bert-base-uncased": 9,
    "distilbert-base-uncased": 5,
    "roberta-base": 10,
    "roberta-large": 17,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
}
_BATCH_TOKENS = 2048
_BLOCK_SEGMENTS = 256
# This much of the references' embeddings is kept. The rest are made again for each output.
_KEPT_BYTES = 1 << 30


class Embedding(NamedTuple):
    """A unit vector for each token of a text."""

    vectors: NDArray[np.float32]
    is_word: NDArray[np.bool_]  # The tokens that mark the start and the end are no words.


class BertScore(Metric):
    label = "BERTScore"

    def __init__(self, options: MetricOptions) -> None:
        """Read the settings, but load nothing, so that a process that only ranks needs no torch."""
        super().__init__(options)
        self.model = os.environ.get(MODEL_VARIABLE, "").strip() or DEFAULT_MODEL
        self.short_name = self.model.rstrip("/").rpartition("/")[2]
        usual_layer = str(LAYERS.get(self.short_name, ""))
        layer = os.environ.get(LAYER_VARIABLE, "").strip() or usual_layer
        if not layer.isdecimal():
            raise InputError(
                f"Set {LAYER_VARIABLE} to the number of the layer of {self.short_name} to use."
            )
        self.layer = int(layer)

    def settings(self) -> Mapping[str, object]:
        return {"model": self.short_name, "layer": self.layer, "idf": "no", "version": 1}

    def index(self, references: References) -> Scorer:
        pretrained.require("BERTScore")
        encoder = _encoder(self.model, self.layer)
        kept: dict[int, list[list[Embedding]]] = {}
        kept_bytes = 0

        def embed_references(block: slice) -> list[list[Embedding]]:
            nonlocal kept_bytes
            if block.start in kept:
                return kept[block.start]
            sides = [encoder.embed(side[block]) for side in references]
            if kept_bytes < _KEPT_BYTES:
                kept[block.start] = sides
                kept_bytes += sum(text.vectors.nbytes for side in sides for text in side)
            return sides

        def statistics(output: Sequence[str]) -> Statistics:
            rows = []
            for first in range(0, len(output), _BLOCK_SEGMENTS):
                block = slice(first, first + _BLOCK_SEGMENTS)
                sides = embed_references(block)
                for own, *of_references in zip(encoder.embed(output[block]), *sides, strict=True):
                    # Precision, recall and F1 each take their own best reference.
                    matches = [_match(own, reference) for reference in of_references]
                    rows.append([*np.max(matches, axis=0), 1])
            return np.array(rows)

        return statistics

    def score(self, totals: Statistics) -> Scores:
        return 100 * divide(totals[..., 2], totals[..., 3])

    def details(self, totals: Statistics) -> dict[str, float]:
        means = (100 * divide(totals[:3], totals[3])).tolist()
        return dict(zip(("precision", "recall", "f1"), means, strict=True))


def _match(output: Embedding, reference: Embedding) -> tuple[float, float, float]:
    """Return the precision, the recall and the F1 of one segment against one reference."""
    if not output.is_word.any() or not reference.is_word.any():
        return 0, 0, 0
    cosines = output.vectors @ reference.vectors.T
    precision = float(cosines.max(axis=1)[output.is_word].mean())
    recall = float(cosines.max(axis=0)[reference.is_word].mean())
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


class _Encoder:
    """A pretrained model, cut off after the layer whose embeddings are used."""

    def __init__(self, name: str, layer: int) -> None:
        import torch
        import transformers

        self.tokenizer, self.network = pretrained.load(name, transformers.AutoModel)
        self.layer = layer
        config = self.network.config
        if config.is_encoder_decoder:
            raise InputError(f"BERTScore needs an encoder such as BERT, and {name} is not one.")
        if layer > config.num_hidden_layers:
            raise InputError(f"{LAYER_VARIABLE} is {layer}; {name} has {config.num_hidden_layers}.")
        for module in self.network.children():
            stack = getattr(module, "layer", None)
            if isinstance(stack, torch.nn.ModuleList):
                del stack[max(layer, 1) :]  # The later layers would only cost time.
        positions = pretrained.most_tokens(self.network, config) or 512
        self.longest = min(self.tokenizer.model_max_length, positions)

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        import torch

        stripped = [text.strip() for text in texts]
        ids = self.tokenizer(stripped, truncation=True, max_length=self.longest)["input_ids"]
        edges = [self.tokenizer.cls_token_id, self.tokenizer.sep_token_id]
        found: dict[int, Embedding] = {}
        for batch in _batches(ids):
            padded = self.tokenizer.pad(
                {"input_ids": [ids[at] for at in batch]}, return_tensors="pt"
            )
            with torch.inference_mode():
                states = self.network(**padded, output_hidden_states=True).hidden_states[self.layer]
                vectors = torch.nn.functional.normalize(states.float(), dim=-1).numpy()
            for at, with_padding in zip(batch, vectors, strict=True):
                own_vectors = with_padding[: len(ids[at])].copy()
                found[at] = Embedding(own_vectors, is_word=~np.isin(ids[at], edges))
        return [found[at] for at in range(len(texts))]


def _batches(ids: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Yield the indexes of texts that are of like length, which spares padding."""
    order = sorted(range(len(ids)), key=lambda at: -len(ids[at]))
    while order:
        size = max(1, _BATCH_TOKENS // max(1, len(ids[order[0]])))
        yield order[:size]
        order = order[size:]


# A process loads each model once.
_encoder = cache(_Encoder)
