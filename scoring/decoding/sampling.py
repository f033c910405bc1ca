"""Searches that follow one path: the likeliest token at each step, or a random one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.decoding.model import (
    Hypothesis,
    Ints,
    LogProbs,
    Model,
    ask,
    extend,
    require_count,
    start,
)
from scoring.errors import InputError

_BLOCK = 256


@dataclass(frozen=True)
class Sampler:
    """Each setting acts, in this order, on what the ones before it leave. Ties stay together."""

    temperature: float = 1.0
    top_k: int | None = None
    """Keep the k likeliest tokens."""
    top_p: float = 1.0
    """Keep the fewest likeliest tokens whose probabilities reach p (Holtzman et al. 2020)."""
    epsilon: float = 0.0
    """Drop tokens less likely than this, but never the likeliest (Hewitt et al. 2022)."""

    def __post_init__(self) -> None:
        if not 0 < self.temperature < math.inf:
            raise InputError(f"The temperature must be above 0, not {self.temperature}.")
        if self.top_k is not None:
            require_count("Top-k", self.top_k)
        if not 0 < self.top_p <= 1:
            raise InputError(f"Top-p must be above 0 and at most 1, not {self.top_p}.")
        if not 0 <= self.epsilon < 1:
            raise InputError(f"Epsilon must be at least 0 and below 1, not {self.epsilon}.")

    def weights(self, log_probs: LogProbs) -> LogProbs:
        """In proportion to the probabilities to draw with. The likeliest token has 1."""
        weights: LogProbs = log_probs - log_probs.max(axis=1, keepdims=True)
        if self.temperature != 1:
            with np.errstate(over="ignore"):
                weights /= max(self.temperature, float(np.finfo(weights.dtype).tiny))
        np.exp(weights, out=weights)
        if self.top_k and self.top_k < weights.shape[1]:
            weights *= weights >= np.partition(weights, -self.top_k, axis=1)[:, [-self.top_k]]
        if self.top_p < 1:
            falling = np.sort(weights, axis=1)[:, ::-1]
            mass = falling.cumsum(axis=1, dtype=np.float64)
            last = (mass >= (self.top_p - 1e-12) * mass[:, -1:]).argmax(axis=1, keepdims=True)
            weights *= weights >= np.take_along_axis(falling, last, axis=1)
        if self.epsilon:
            weights *= weights >= np.minimum(self.epsilon * weights.sum(axis=1, keepdims=True), 1)
        return weights


def greedy(model: Model, inputs: int = 1, *, max_length: int = 256) -> list[Hypothesis]:
    """One hypothesis for each of the model's inputs."""
    require_count("The number of inputs", inputs, 0)
    return _follow(model, np.arange(inputs), max_length, lambda values, _: values.argmax(axis=1))


def sample(
    model: Model,
    seeds: Sequence[int | Sequence[int]],
    samples: int = 1,
    *,
    sampler: Sampler = Sampler(),
    max_length: int = 256,
) -> list[list[Hypothesis]]:
    """`samples` hypotheses for each input. With a seed for each input, batching changes none."""
    require_count("The number of samples", samples)
    for seed in seeds:
        for part in seed if isinstance(seed, Sequence) else [seed]:
            require_count("A seed", part, 0)
    generators = [np.random.default_rng(seed) for seed in seeds]

    def choose(log_probs: LogProbs, paths: Ints) -> Ints:
        chances = np.concatenate([generator.random(samples) for generator in generators])
        return _draw(sampler.weights(log_probs), chances[paths])

    found = _follow(model, np.repeat(np.arange(len(seeds)), samples), max_length, choose)
    return [found[first : first + samples] for first in range(0, len(found), samples)]


def _draw(weights: LogProbs, chances: NDArray[np.float64]) -> Ints:
    """The inverse of the cumulative sum: first among blocks of tokens, then within one."""
    rows, size = weights.shape
    blocks = np.add.reduceat(weights, np.arange(0, size, _BLOCK), axis=1).astype(np.float64)
    block, rest = _invert(blocks, chances)
    tokens = block[:, None] * _BLOCK + np.arange(_BLOCK)
    inside = np.take_along_axis(weights, np.minimum(tokens, size - 1), axis=1) * (tokens < size)
    return np.asarray(tokens[np.arange(rows), _invert(inside.astype(np.float64), rest)[0]])


def _invert(
    weights: NDArray[np.float64], chances: NDArray[np.float64]
) -> tuple[Ints, NDArray[np.float64]]:
    """The column that each chance falls in, never one of weight 0, and how far into it."""
    mass, rows = weights.cumsum(axis=1), np.arange(len(weights))
    target = np.clip(chances * mass[:, -1], 0, np.nextafter(mass[:, -1], 0))
    columns = (mass > target[:, None]).argmax(axis=1)
    return columns, 1 - (mass[rows, columns] - target) / weights[rows, columns]


def _follow(
    model: Model, inputs: Ints, max_length: int, choose: Callable[[LogProbs, Ints], Ints]
) -> list[Hypothesis]:
    """A path that has ended leaves the batch."""
    require_count("The length limit", max_length)
    prefixes, paths, totals = start(inputs), np.arange(len(inputs)), np.zeros(len(inputs))
    found: dict[int, Hypothesis] = {}
    while len(paths):
        log_probs = ask(model, prefixes)
        tokens = choose(log_probs, paths)
        totals = totals + log_probs[np.arange(len(paths)), tokens]
        ended = (tokens == model.eos) | (prefixes.tokens.shape[1] + 1 == max_length)
        for row in np.flatnonzero(ended):
            path, total = (*prefixes.tokens[row].tolist(), int(tokens[row])), float(totals[row])
            found[paths[row]] = Hypothesis(path, total, total)
        rows = np.flatnonzero(~ended)
        prefixes, paths, totals = extend(prefixes, rows, tokens[rows]), paths[rows], totals[rows]
    return [found[path] for path in range(len(inputs))]
