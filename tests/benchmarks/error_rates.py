"""WER and CER beside jiwer, on WMT24 en-de. It fails if either is slower.

One system as a whole command has no target. Importing NumPy, click and RapidFuzz alone takes about
as long as jiwer's whole command for WER, so that time is printed beside it.

python -m tests.benchmarks.error_rates [--runs N]
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import jiwer

import scoring
from tests.benchmarks.processes import run, script
from tests.benchmarks.speed import REFERENCE, SYSTEMS, assert_same, report
from tests.shared import DATA, lines

ONE_SYSTEM = [path for path in SYSTEMS if path.stem == "GPT-4"]


def from_python(metric, systems, runs):
    """Both are imported already, and get a call for each system."""
    reference, outputs = lines(REFERENCE), list(map(lines, systems))
    peer = getattr(jiwer, metric)

    def timed(score):
        start = time.perf_counter()
        scores = list(map(score, outputs))
        return time.perf_counter() - start, scores

    return faster(
        lambda: timed(lambda output: scoring.score(output, [reference], metric).score),
        lambda: timed(lambda output: 100 * peer(reference, output)),
        runs,
    )


def as_commands(metric, systems, runs):
    """jiwer's command takes one system, so it runs once for each."""
    with tempfile.TemporaryDirectory() as folder:
        reference, *outputs = without_short_lines([REFERENCE, *systems], Path(folder))

        def ours():
            options = ["-m", metric, "--format", "json", "-r", reference]
            result = run([script("deadheat"), "score", *options, *outputs])
            rows = json.loads(result.output)["systems"]
            return result.seconds, [row["scores"][metric] for row in rows]

        def theirs():
            command = [script("jiwer"), *(["--cer"] if metric == "cer" else []), "-r", reference]
            results = [run([*command, "-h", output]) for output in outputs]
            return sum(one.seconds for one in results), [100 * float(one.output) for one in results]

        if len(systems) > 1:
            return faster(ours, theirs, runs)
        imports = [sys.executable, "-c", "import numpy, click, rapidfuzz"]
        print(f"  the imports alone {min(run(imports).seconds for _ in range(runs)):7.3f} s")
        return faster(ours, theirs, runs, least=0)


def without_short_lines(paths, folder):
    """jiwer's command skips lines of under two characters, so all files lose those segments."""
    rows = zip(*map(lines, paths), strict=True)
    kept = [row for row in rows if all(len(text.strip()) > 1 for text in row)]
    for path, column in zip(paths, zip(*kept, strict=True), strict=True):
        (folder / path.name).write_text("\n".join(column) + "\n", encoding="utf-8")
    return [folder / path.name for path in paths]


def faster(ours, theirs, runs, least=1):
    """Each returns its seconds and its scores. They take turns, and the fastest runs count."""
    turns = [(ours(), theirs()) for _ in range(runs)]
    (seconds, scores), (peer_seconds, peer_scores) = map(min, zip(*turns, strict=True))
    assert_same(scores, peer_scores)
    print(f"  deadheat {seconds:7.3f} s    jiwer {peer_seconds:7.3f} s")
    return report("times as fast", peer_seconds / seconds, least=least)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2, help="take the best of so many runs")
    runs = parser.parse_args().runs
    if not SYSTEMS:
        sys.exit(f"The WMT24 data is not in {DATA}.")
    met = []
    for way in (from_python, as_commands):
        for metric in ("wer", "cer"):
            for systems, repeats in ((ONE_SYSTEM, 5 * runs), (SYSTEMS, runs)):
                print(f"{metric}, {len(systems)} of the systems, {way.__name__}", flush=True)
                met.append(way(metric, systems, repeats))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
