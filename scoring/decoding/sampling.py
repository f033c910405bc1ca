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
    checked_log_probs,
    empty_prefixes,
    extend,
    require_count,
)
from scoring.errors import InputError

_BLOCK = 256  # A draw first chooses among blocks of this many tokens.
_ROUNDING = 1e-12  # A mass that falls this little short of top-p counts as reaching it.


@dataclass(frozen=True)
class Sampler:
    """The settings that change a model's probabilities before a token is drawn.

    Each acts, in this order, on what the ones before it leave. Tokens that are equally likely
    are kept or dropped together.
    """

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
        """Return weights in proportion to the probabilities to draw with, as `rows x vocabulary`.

        The likeliest token of a row has the weight 1, and a dropped token has 0.
        """
        weights: LogProbs = log_probs - log_probs.max(axis=1, keepdims=True)
        if self.temperature != 1:
            # A tiny temperature must not round to 0, but it may send a value to minus infinity.
            with np.errstate(over="ignore"):
                weights /= max(self.temperature, float(np.finfo(weights.dtype).tiny))
        np.exp(weights, out=weights)
        if self.top_k and self.top_k < weights.shape[1]:
            _drop_below(weights, _top_k_floors(weights, self.top_k))
        if self.top_p < 1:
            _drop_below(weights, _top_p_floors(weights, self.top_p))
        if self.epsilon:
            # A floor of at most 1 keeps the likeliest token.
            _drop_below(weights, np.minimum(self.epsilon * weights.sum(axis=1, keepdims=True), 1))
        return weights


def _drop_below(weights: LogProbs, floors: LogProbs) -> None:
    """Set each weight that is below its row's floor to 0. `floors` is `rows x 1`."""
    weights *= weights >= floors


def _top_k_floors(weights: LogProbs, top_k: int) -> LogProbs:
    """Return the k-th largest weight of each row."""
    return np.partition(weights, -top_k, axis=1)[:, [-top_k]]


def _top_p_floors(weights: LogProbs, top_p: float) -> LogProbs:
    """Return the weight with which each row, added up from its largest, reaches the share p."""
    falling = np.sort(weights, axis=1)[:, ::-1]
    mass = falling.cumsum(axis=1, dtype=np.float64)
    has_reached = mass >= (top_p - _ROUNDING) * mass[:, -1:]
    return np.take_along_axis(falling, has_reached.argmax(axis=1, keepdims=True), axis=1)


def greedy(model: Model, inputs: int = 1, *, max_length: int = 256) -> list[Hypothesis]:
    """Return one hypothesis for each input, made of the likeliest token at each step."""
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
    """Return `samples` random hypotheses for each input.

    Each input has a seed of its own, so its samples do not depend on the others in the batch.
    """
    require_count("The number of samples", samples)
    for seed in seeds:
        parts = seed if isinstance(seed, Sequence) else [seed]
        for part in parts:
            require_count("A seed", part, 0)
    generators = [np.random.default_rng(seed) for seed in seeds]

    def choose(log_probs: LogProbs, paths: Ints) -> Ints:
        # Paths that have ended use up their numbers too, so no path depends on another's length.
        chances = np.concatenate([generator.random(samples) for generator in generators])
        return _draw(sampler.weights(log_probs), chances[paths])

    input_of_path = np.repeat(np.arange(len(seeds)), samples)
    found = _follow(model, input_of_path, max_length, choose)
    return [found[first : first + samples] for first in range(0, len(found), samples)]


def _draw(weights: LogProbs, chances: NDArray[np.float64]) -> Ints:
    """Return a token for each row, by the inverse of its cumulative sum at a chance from 0 to 1.

    A cumulative sum over the whole vocabulary is slow. So the chance first picks a block of
    tokens, and how far it falls into that block is the chance that picks a token there.
    """
    rows, vocabulary = weights.shape
    block_starts = np.arange(0, vocabulary, _BLOCK)
    block_weights = np.add.reduceat(weights, block_starts, axis=1).astype(np.float64)
    blocks, chances_within = _invert(block_weights, chances)

    tokens = blocks[:, None] * _BLOCK + np.arange(_BLOCK)
    token_weights = np.take_along_axis(weights, np.minimum(tokens, vocabulary - 1), axis=1)
    token_weights[tokens >= vocabulary] = 0  # The last block may reach past the vocabulary.
    columns, _ = _invert(token_weights.astype(np.float64), chances_within)
    return np.asarray(tokens[np.arange(rows), columns])


def _invert(
    weights: NDArray[np.float64], chances: NDArray[np.float64]
) -> tuple[Ints, NDArray[np.float64]]:
    """Return the column that each row's chance falls in, and how far into it, from 0 to 1."""
    rows = np.arange(len(weights))
    mass = weights.cumsum(axis=1)
    totals = mass[:, -1]
    # With a target below the total, some column exceeds it, and the first is never of weight 0.
    targets = np.clip(chances * totals, 0, np.nextafter(totals, 0))
    columns = (mass > targets[:, None]).argmax(axis=1)
    return columns, 1 - (mass[rows, columns] - targets) / weights[rows, columns]


def _follow(
    model: Model, inputs: Ints, max_length: int, choose: Callable[[LogProbs, Ints], Ints]
) -> list[Hypothesis]:
    """Follow one path for each item of `inputs` to its end, and return them in that order.

    `choose` takes the log-probabilities and the number of the path in each row, and returns the
    next tokens. A path that has ended leaves the batch.
    """
    require_count("The length limit", max_length)
    prefixes = empty_prefixes(inputs)
    paths = np.arange(len(inputs))
    totals = np.zeros(len(inputs))
    found: dict[int, Hypothesis] = {}
    while len(paths):
        log_probs = checked_log_probs(model, prefixes)
        tokens = choose(log_probs, paths)
        totals = totals + log_probs[np.arange(len(paths)), tokens]
        length = prefixes.tokens.shape[1] + 1
        has_ended = (tokens == model.eos) | (length == max_length)
        for row in np.flatnonzero(has_ended):
            output = (*prefixes.tokens[row].tolist(), int(tokens[row]))
            total = float(totals[row])
            found[paths[row]] = Hypothesis(output, log_prob=total, score=total)
        going_on = np.flatnonzero(~has_ended)
        prefixes = extend(prefixes, going_on, tokens[going_on])
        paths, totals = paths[going_on], totals[going_on]
    return [found[path] for path in range(len(inputs))]
