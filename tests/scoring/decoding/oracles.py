"""What decoding is compared with: MBR pair by pair, and `generate` of transformers."""

import numpy as np

PREFIX = "translate English to German: "
T5 = "google-t5/t5-small"


def best_of(scores):
    """The first row with the highest mean off the diagonal."""
    means = (scores.sum(axis=1) - scores.diagonal()) / max(len(scores) - 1, 1)
    return int(np.flatnonzero(means >= means.max() - 1e-9)[0])


def all_pairs(pool, score):
    return np.array(
        [
            [score(output, reference) if i != j else 0 for j, reference in enumerate(pool)]
            for i, output in enumerate(pool)
        ],
        float,
    )


def brute_force(pools, score):
    return [best_of(all_pairs(pool, score)) for pool in pools]


def generate(model, sources, max_length, **settings):
    """The tokens of each sequence, without the start and the padding."""
    padded = model.tokenizer.pad({"input_ids": sources}, return_tensors="pt")
    limit = max_length + len(model.start) - 1
    rows = model.network.generate(**padded, max_new_tokens=limit, **settings)
    rows = rows[:, len(model.start) :].tolist()
    return [tuple(row[: row.index(model.eos) + 1] if model.eos in row else row) for row in rows]
