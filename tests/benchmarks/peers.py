"""One library scores some files, and prints its scores and the time it took for that alone.

python -m tests.benchmarks.peers LIBRARY METRIC,... REFERENCE SYSTEM...
"""

import json
import sys
import time

from tests.shared import lines


def deadheat(names):
    from scoring.metrics import MetricOptions, compute_statistics, get_metric

    metrics = [get_metric(name, MetricOptions(rouge_tokenize="ascii")) for name in names]

    def work(reference, outputs):
        statistics = compute_statistics(metrics, [reference], outputs)
        return [
            float(metric.score(rows.sum(axis=0)))
            for metric, systems in zip(metrics, statistics, strict=True)
            for rows in systems
        ]

    return work


def deadheat_calls(names):
    from scoring import score

    return lambda reference, outputs: [
        score(output, [reference], name).score for name in names for output in outputs
    ]


def bleuscore(names):
    from bleuscore import compute

    def work(reference, outputs):
        references = [[text] for text in reference]
        return [100 * compute(references, output)["bleu"] for output in outputs]

    return work


def rouge_score(names):
    from rouge_score.rouge_scorer import RougeScorer

    def work(reference, outputs):
        scorer = RougeScorer(names)
        systems = [list(map(scorer.score, reference, output)) for output in outputs]
        return [
            100 * sum(row[name].fmeasure for row in rows) / len(rows)
            for name in names
            for rows in systems
        ]

    return work


LIBRARIES = {
    "deadheat": deadheat,
    "deadheat-calls": deadheat_calls,
    "bleuscore": bleuscore,
    "rouge-score": rouge_score,
}

if __name__ == "__main__":
    library, names, *paths = sys.argv[1:]
    work = LIBRARIES[library](names.split(","))
    reference, *outputs = map(lines, paths)
    start = time.perf_counter()
    scores = work(reference, outputs)
    print(json.dumps({"seconds": time.perf_counter() - start, "scores": scores}))
