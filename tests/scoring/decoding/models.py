"""Models small enough to search exhaustively."""

import numpy as np


class Table:
    """`next_token(input, prefix)` gives probabilities. Token 0 ends an output."""

    eos = 0

    def __init__(self, next_token):
        self.next_token = next_token
        self.before = None

    def log_probs(self, prefixes):
        tokens, inputs, parents = prefixes
        if tokens.shape[1]:  # what a cache relies on
            assert np.array_equal(self.before.tokens[parents], tokens[:, :-1])
            assert np.array_equal(self.before.inputs[parents], inputs)
        self.before = prefixes
        with np.errstate(divide="ignore"):
            return np.log(list(map(self.next_token, inputs.tolist(), map(tuple, tokens.tolist()))))


def random_model(seed, size=4):
    def next_token(number, prefix):
        return np.random.default_rng([seed, number, len(prefix), *prefix]).dirichlet([0.7] * size)

    return Table(next_token)


def every_output(model, number, max_length, prefix=(), probability=1.0):
    """Tokens -> probability, of all outputs that end or reach the limit."""
    if prefix[-1:] == (model.eos,) or len(prefix) == max_length:
        return {prefix: probability}
    found = {}
    for token, share in enumerate(model.next_token(number, prefix)):
        found |= every_output(model, number, max_length, (*prefix, token), probability * share)
    return found
