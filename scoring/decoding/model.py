"""What a search asks of a model, and what it gives back."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError

Ints = NDArray[np.intp]
LogProbs = NDArray[np.floating[Any]]


class Prefixes(NamedTuple):
    """A batch of outputs so far, all of one length. A search starts with length 0."""

    tokens: Ints
    """`rows x length`"""
    inputs: Ints
    """The input that each row belongs to, from 0."""
    parents: Ints
    """The row of the call before that each row continues, for a cache. At length 0, `inputs`."""


class Model(Protocol):
    """A model that has been given its inputs."""

    @property
    def eos(self) -> int:
        """The token that ends an output."""

    def log_probs(self, prefixes: Prefixes) -> LogProbs:
        """The natural logarithms of the next token's probabilities: `rows x vocabulary`."""


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...]
    """They end in the model's `eos`, unless the length limit cut them off."""
    log_prob: float
    score: float
    """`log_prob / length ** exponent` in beam search, and else `log_prob`."""


def start(inputs: Ints) -> Prefixes:
    return Prefixes(np.zeros((len(inputs), 0), np.intp), inputs, inputs)


def extend(prefixes: Prefixes, rows: Ints, tokens: Ints) -> Prefixes:
    return Prefixes(np.column_stack([prefixes.tokens[rows], tokens]), prefixes.inputs[rows], rows)


def ask(model: Model, prefixes: Prefixes) -> LogProbs:
    values = np.asarray(model.log_probs(prefixes))
    rows, step = len(prefixes.inputs), prefixes.tokens.shape[1] + 1
    if values.ndim != 2 or len(values) != rows or not values.size:
        raise InputError(f"The model gave an array of shape {values.shape} for {rows} prefixes.")
    if not np.isfinite(values.max(axis=1)).all():
        raise InputError(f"For token {step}, the model gave NaN, or no token any probability.")
    return values


def require_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of {least} or more, not {value!r}.")
