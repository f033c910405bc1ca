"""Beam search.

At each step, a hypothesis that ends is finished if it is among the `width` likeliest
continuations, and the `width` likeliest that do not end go on. Finished ones are ranked by

    score = log_prob / length ** exponent

where the length counts the end token.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.decoding.model import (
    Hypothesis,
    Ints,
    LogProbs,
    Model,
    Prefixes,
    checked_log_probs,
    empty_prefixes,
    extend,
    require_count,
)
from scoring.errors import InputError

# A floor is rounded to the model's precision, and must not then exclude a token that ties.
_FLOOR_MARGIN = 1e-3


class _Continuation(NamedTuple):
    """A row of the prefixes, a token to add to it, and the log-probability of both together."""

    row: int
    token: int
    total: float


def beam_search(
    model: Model,
    inputs: int = 1,
    *,
    width: int = 4,
    exponent: float = 1.0,
    max_length: int = 256,
    early_stop: bool = True,
) -> list[list[Hypothesis]]:
    """Return up to `width` hypotheses for each input, best first.

    With `early_stop` a search ends once `width` hypotheses are finished. Without it, the search
    goes on while an unfinished one could still displace any of them.
    """
    require_count("The number of inputs", inputs, 0)
    require_count("The beam's width", width)
    require_count("The length limit", max_length)
    if not -10 <= exponent <= 10:
        raise InputError(f"The length exponent must lie between -10 and 10, not {exponent}.")
    beams = [_Beam(model.eos, width, exponent, max_length, early_stop) for _ in range(inputs)]
    prefixes = empty_prefixes(np.arange(inputs))
    totals = np.zeros(inputs)  # This is the log-probability of each row of the prefixes.
    while len(totals):
        log_probs = checked_log_probs(model, prefixes)
        going_on: list[_Continuation] = []
        for number in np.unique(prefixes.inputs):
            own_rows = np.flatnonzero(prefixes.inputs == number)
            # Each row can end in only one way, so `width` of these are sure not to end.
            candidates = _likeliest(log_probs, totals, own_rows, 2 * width)
            going_on += beams[number].advance(prefixes, candidates)
        rows = np.array([continuation.row for continuation in going_on], np.intp)
        tokens = np.array([continuation.token for continuation in going_on], np.intp)
        prefixes = extend(prefixes, rows, tokens)
        totals = np.array([continuation.total for continuation in going_on])
    return [beam.finished for beam in beams]


@dataclass
class _Beam:
    """The search for one input. It keeps the best finished hypotheses, best first."""

    eos: int
    width: int
    exponent: float
    max_length: int
    early_stop: bool
    finished: list[Hypothesis] = field(default_factory=list)

    def advance(self, prefixes: Prefixes, candidates: list[_Continuation]) -> list[_Continuation]:
        """Keep the candidates that end, and return those to go on with. All are likeliest first."""
        length = prefixes.tokens.shape[1] + 1
        unfinished = []
        for place, candidate in enumerate(candidates):
            if candidate.token != self.eos and length < self.max_length:
                unfinished.append(candidate)
            elif place < self.width:
                tokens = (*prefixes.tokens[candidate.row].tolist(), candidate.token)
                score = candidate.total / length**self.exponent
                self.finished.append(Hypothesis(tokens, candidate.total, score))
        self.finished.sort(key=lambda hypothesis: -hypothesis.score)
        del self.finished[self.width :]
        if unfinished and self._is_worth_going_on(unfinished[0], length):
            return unfinished[: self.width]
        return []

    def _is_worth_going_on(self, best: _Continuation, length: int) -> bool:
        if len(self.finished) < self.width:
            return True
        if self.early_stop:
            return False
        # Its log-probability can only fall, so this is the most that an unfinished one can score.
        reach = best.total / max(length**self.exponent, self.max_length**self.exponent)
        return bool(reach > self.finished[-1].score)


def _likeliest(
    log_probs: LogProbs, totals: NDArray[np.float64], rows: Ints, count: int
) -> list[_Continuation]:
    """Return the `count` likeliest continuations of consecutive `rows`. Ties go to the first.

    Sorting every token of every row would be slow. But the first row alone has `count`
    continuations with a total of `least_total` or more, so only those that reach it are sorted.
    """
    own = log_probs[rows[0] : rows[-1] + 1]
    vocabulary = own.shape[1]
    least_log_prob = np.partition(own[0], -count)[-count] if count <= vocabulary else -np.inf
    least_total = totals[rows[0]] + least_log_prob
    floors = (least_total - totals[rows] - _FLOOR_MARGIN).astype(own.dtype)
    own_rows, tokens = np.divmod(np.flatnonzero(own > floors[:, None]), vocabulary)
    parents = rows[own_rows]
    new_totals = totals[parents] + own[own_rows, tokens]
    best = np.argsort(-new_totals, kind="stable")[:count]
    return list(
        map(_Continuation, parents[best].tolist(), tokens[best].tolist(), new_totals[best].tolist())
    )
