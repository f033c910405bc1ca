"""Beam search.

At each step, a hypothesis that ends is finished if it is among the `width` likeliest
continuations, and the `width` likeliest that do not end go on. Finished ones are ranked by

    score = log_prob / length ** exponent

where the length counts the end token.
"""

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


def beam_search(
    model: Model,
    inputs: int = 1,
    *,
    width: int = 4,
    exponent: float = 1.0,
    max_length: int = 256,
    early_stop: bool = True,
) -> list[list[Hypothesis]]:
    """For each input, up to `width` hypotheses, best first.

    With `early_stop` a search ends once `width` hypotheses are finished. Without, it goes on
    while an unfinished one could still displace any of them.
    """
    require_count("The number of inputs", inputs, 0)
    require_count("The beam's width", width)
    require_count("The length limit", max_length)
    if not -10 <= exponent <= 10:
        raise InputError(f"The length exponent must lie between -10 and 10, not {exponent}.")
    finished: list[list[Hypothesis]] = [[] for _ in range(inputs)]
    prefixes, totals = start(np.arange(inputs)), np.zeros(inputs)
    while len(totals):
        length = prefixes.tokens.shape[1] + 1
        log_probs = ask(model, prefixes)
        going_on: list[tuple[int, int, float]] = []
        for number in np.unique(prefixes.inputs):
            done, live = finished[number], []
            rows = np.flatnonzero(prefixes.inputs == number)
            for place, step in enumerate(_likeliest(log_probs, totals, rows, 2 * width)):
                row, token, total = step
                if token != model.eos and length < max_length:
                    live.append(step)
                elif place < width:
                    tokens = (*prefixes.tokens[row].tolist(), token)
                    done.append(Hypothesis(tokens, total, total / length**exponent))
            done.sort(key=lambda hypothesis: -hypothesis.score)
            del done[width:]
            # Its log-probability can only fall, so this is the most that a live one can score.
            reach = live[0][2] / max(length**exponent, max_length**exponent) if live else -np.inf
            if len(done) < width or (not early_stop and reach > done[-1].score):
                going_on += live[:width]
        steps = np.array([step[:2] for step in going_on], np.intp).reshape(-1, 2)
        prefixes = extend(prefixes, steps[:, 0], steps[:, 1])
        totals = np.array([step[2] for step in going_on])
    return finished


def _likeliest(
    log_probs: LogProbs, totals: NDArray[np.float64], rows: Ints, count: int
) -> list[tuple[int, int, float]]:
    """The best continuations of consecutive `rows` as (row, token, total). Ties go to the first."""
    own = log_probs[rows[0] : rows[-1] + 1]
    # The first row alone has `count` continuations this good, so nothing below can matter.
    least = np.partition(own[0], -count)[-count] if count <= own.shape[1] else -np.inf
    floors = (totals[rows[0]] + least - totals[rows] - 1e-3).astype(own.dtype)
    at, tokens = np.divmod(np.flatnonzero(own > floors[:, None]), own.shape[1])
    values = totals[rows[at]] + own[at, tokens]
    best = np.argsort(-values, kind="stable")[:count]
    columns = rows[at[best]].tolist(), tokens[best].tolist(), values[best].tolist()
    return list(zip(*columns, strict=True))
