"""MBR over the 26 WMT24 en-de outputs beside other tools. It fails if a target is missed.

python -m tests.benchmarks.mbr [--stride N]

The loops in Python get every N-th segment, and so does deadheat beside them.
"""

import argparse
import math
import sys
import time

import fastchrf
import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU, CHRF

from scoring.decoding import mbr
from scoring.metrics import MetricOptions, get_metric
from tests.scoring.decoding.oracles import best_of, brute_force
from tests.shared import DATA, lines


def by_sacrebleu(metric):
    return lambda pools: brute_force(pools, lambda a, b: metric.sentence_score(a, [b]).score)


def by_rouge_score(name):
    scorer = RougeScorer([name])
    return lambda pools: brute_force(pools, lambda a, b: 100 * scorer.score(b, a)[name].fmeasure)


def by_fastchrf(pools):
    return [best_of(np.array(scores)) for scores in fastchrf.pairwise_chrf(pools, pools)]


def timed(choose, pools):
    """The best of up to three runs."""
    best, end = math.inf, time.perf_counter() + 5
    for _ in range(3):
        start = time.perf_counter()
        chosen = choose(pools)
        best = min(best, time.perf_counter() - start)
        if time.perf_counter() > end:
            break
    return best, chosen


def meets(target, name, peer, choose, pools):
    metric = get_metric(name, MetricOptions(rouge_tokenize="ascii"))
    ours, chosen = timed(lambda pools: mbr(pools, metric), pools)
    theirs, expected = timed(choose, pools)
    same = sum(a == b for a, b in zip(chosen, expected, strict=True))
    print(
        f"{name:7} {len(pools):4} segments: deadheat {ours:.3f} s, {peer} {theirs:.2f} s, "
        f"{theirs / ours:.1f}x (target {target}x); the same choice in {same}",
        flush=True,
    )
    return theirs / ours >= target and same == len(pools)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stride", type=int, default=20)
    paths = sorted((DATA / "wmt24/en-de/systems").glob("*.txt"))
    pools = list(map(list, zip(*map(lines, paths), strict=True)))
    share = pools[1 :: parser.parse_args().stride]  # the first is a canary
    results = [
        meets(30, "chrf", "sacreBLEU", by_sacrebleu(CHRF()), share),
        meets(30, "bleu", "sacreBLEU", by_sacrebleu(BLEU(effective_order=True)), share),
        meets(30, "rouge1", "rouge-score", by_rouge_score("rouge1"), share),
        meets(30, "rougeL", "rouge-score", by_rouge_score("rougeL"), share),
        meets(1, "chrf", "fastchrf", by_fastchrf, pools),
    ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
