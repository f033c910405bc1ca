"""t5-small on WMT24 en-de beside `generate` of transformers. It fails if a target is missed.

python -m tests.benchmarks.decoding [--stride N] [--max-length N]

Both get the same batches, of sources of like length.
"""

import argparse
import sys
import time
from functools import partial

from scoring.decoding import beam_search, greedy, sample
from scoring.decoding.seq2seq import Seq2Seq
from tests.scoring.decoding.oracles import PREFIX, T5, generate
from tests.shared import DATA, lines

TARGET = 1.3
BATCH = 16


def by_greedy(batch, inputs, limit):
    return greedy(batch, inputs, max_length=limit)


def by_beam(batch, inputs, limit, early_stop):
    return [
        best for best, *_ in beam_search(batch, inputs, max_length=limit, early_stop=early_stop)
    ]


def by_sampling(batch, inputs, limit):
    return [one for [one] in sample(batch, range(inputs), max_length=limit)]


SEARCHES = {
    "greedy": (by_greedy, {}),
    "beam 4": (partial(by_beam, early_stop=True), {"num_beams": 4, "early_stopping": True}),
    "beam 4, no early stop": (
        partial(by_beam, early_stop=False),
        {"num_beams": 4, "early_stopping": "never"},
    ),
    "sampling": (by_sampling, {"do_sample": True, "top_k": 0}),
}


def meets(name, model, batches, limit):
    search, settings = SEARCHES[name]
    ours = theirs = same = 0
    for sources in batches:
        start = time.perf_counter()
        found = search(model.given(sources), len(sources), limit)
        middle = time.perf_counter()
        expected = generate(model, sources, limit, **settings)
        ours, theirs = ours + middle - start, theirs + time.perf_counter() - middle
        same += sum(one.tokens == tokens for one, tokens in zip(found, expected, strict=True))
    count, is_random = sum(map(len, batches)), "do_sample" in settings
    print(
        f"{name:22} deadheat {ours:.1f} s, generate {theirs:.1f} s, {ours / theirs:.2f}x "
        f"(target {TARGET}x)" + ("" if is_random else f"; the same tokens in {same} of {count}"),
        flush=True,
    )
    return ours / theirs <= TARGET and (is_random or same == count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stride", type=int, default=32)
    parser.add_argument("--max-length", type=int, default=128)
    arguments = parser.parse_args()
    model = Seq2Seq(T5)
    texts = lines(DATA / "wmt24/en-de/source.txt")[1 :: arguments.stride]  # the first is a canary
    sources = sorted(model.encode([PREFIX + text for text in texts]), key=len)
    batches = [sources[first : first + BATCH] for first in range(0, len(sources), BATCH)]
    generate(model, batches[0], 4)  # the first call pays for paging the weights in
    results = [meets(name, model, batches, arguments.max_length) for name in SEARCHES]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
