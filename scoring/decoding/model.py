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
    """The tokens of each output so far, as `rows x length`."""
    inputs: Ints
    """The number of the input that each row belongs to, counted from 0."""
    parents: Ints
    """The row of the previous call that each row continues, which lets a model keep a cache.

    At length 0 there is no previous call, and this equals `inputs`.
    """


class Model(Protocol):
    """A model that has been given its inputs."""

    @property
    def eos(self) -> int:
        """The token that ends an output."""

    def log_probs(self, prefixes: Prefixes) -> LogProbs:
        """Return the natural logarithm of each next token's probability, as `rows x vocabulary`."""


@dataclass(frozen=True)
class Hypothesis:
    """An output that a search has found."""

    tokens: tuple[int, ...]
    """The tokens end in the model's `eos`, unless the length limit cut them off."""
    log_prob: float
    score: float
    """This is `log_prob / length ** exponent` in beam search, and otherwise `log_prob`."""


def empty_prefixes(inputs: Ints) -> Prefixes:
    """Return the start of a search, with a row for each of the given input numbers."""
    return Prefixes(tokens=np.zeros((len(inputs), 0), np.intp), inputs=inputs, parents=inputs)


def extend(prefixes: Prefixes, rows: Ints, tokens: Ints) -> Prefixes:
    """Return the given rows of `prefixes`, each with one more token. A row may be given twice."""
    longer = np.column_stack([prefixes.tokens[rows], tokens])
    return Prefixes(tokens=longer, inputs=prefixes.inputs[rows], parents=rows)


def checked_log_probs(model: Model, prefixes: Prefixes) -> LogProbs:
    """Return the model's log-probabilities, or refuse them if no search could use them."""
    values = np.asarray(model.log_probs(prefixes))
    rows = len(prefixes.inputs)
    if values.ndim != 2 or len(values) != rows or not values.size:
        raise InputError(f"The model gave an array of shape {values.shape} for {rows} prefixes.")
    if not np.isfinite(values.max(axis=1)).all():
        step = prefixes.tokens.shape[1] + 1
        raise InputError(f"For token {step}, the model gave NaN, or no token any probability.")
    return values


def require_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of {least} or more, not {value!r}.")
