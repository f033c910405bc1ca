"""Time and memory of ranking a large board: python -m tests.benchmarks.ranking

The board is 300 systems on 10,000 segments, mixed from the WMT24 en-de systems. The peer is the
one matrix product that any paired bootstrap of that board needs. Each case has its own process.
"""

import resource
import subprocess
import sys
import time

import numpy as np

from scoring.inference import Entry, Method, rank_statistics
from scoring.metrics import get_metric
from tests.benchmarks.wmt24_boards import load

SYSTEMS, SEGMENTS = 300, 10_000
CASES = [
    ("bleu", "bootstrap", "none"),
    ("chrf", "bootstrap", "none"),
    ("rouge1", "bootstrap", "none"),
    ("bleu", "bootstrap", "max-t"),
    ("bleu", "randomization", "none"),
]


def measure(name, test, correction):
    real = load(name).statistics
    generator = np.random.default_rng(0)
    segments = generator.integers(real.shape[1], size=SEGMENTS)
    entries = []
    for number in range(SYSTEMS):
        parents = generator.choice(len(real), 2, replace=False)
        rows = real[generator.choice(parents, SEGMENTS), segments]
        entries.append(Entry(str(number), str(number), rows))

    start = time.perf_counter()
    method = Method(test=test, correction=correction)
    rank_statistics(get_metric(name), entries, signature="", method=method).as_dict()
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    table = np.hstack([entry.statistics for entry in entries], dtype=np.float64)
    counts = np.ones((method.resamples, SEGMENTS))
    start = time.perf_counter()
    counts @ table
    ratio = seconds / (time.perf_counter() - start)
    print(f"| {name} | {test} | {correction} | {seconds:.1f} | {ratio:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(*sys.argv[1:])
    else:
        print("| Metric | Test | Correction | Seconds | Times the bare product | Peak MB |")
        print("|---|---|---|--:|--:|--:|", flush=True)
        for case in CASES:
            subprocess.run([sys.executable, "-m", __spec__.name, *case], check=True)
