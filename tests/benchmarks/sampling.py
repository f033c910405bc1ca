"""Time and memory of `deadheat sample`, and how far small samples stray from the whole.

python -m tests.benchmarks.sampling [--pairs N] [--runs N] [koehn] [speed] [filters]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from scoring.formats import CorpusReader, File
from scoring.metrics import compute_statistics, get_metric
from scoring.testsets import Plan, draw
from tests.shared import DATA, lines

WMT = DATA / "wmt24" / "en-de"
MOST_MEGABYTES, MOST_RATIO = 200, 5
FILTERS = "--drop-empty --drop-duplicates --drop-copies --min-words 3 --max-words 80 --max-ratio 2"
LOADS = {
    "every filter": FILTERS,
    "every filter, documents by domain": f"{FILTERS} --docs docs --unit document --by-domain",
    "every filter, report, training data": f"{FILTERS} --report report.html --training-out train",
}


def sample_scores(system="GPT-4"):
    """BLEU of the whole of WMT24 en-de, and of ten samples of 100 segments by each method."""
    bleu = get_metric("bleu")
    output = lines(WMT / "systems" / f"{system}.txt")
    [[counts]] = compute_statistics([bleu], [lines(WMT / "refA.txt")], [output], jobs=1)
    corpus = CorpusReader([File.from_path(WMT / "source.txt")])
    # The set has 998 segments, so the last run shares two with the one before.
    plans = {
        "consecutive": [Plan(100, "consecutive", offset=min(100 * n, 898)) for n in range(10)],
        "random": [Plan(100, "random", seed=n) for n in range(10)],
        "stride": [Plan(100, offset=n) for n in range(10)],
    }

    def score(plan):
        return float(bleu.score(counts[np.array(draw(corpus, plan).lines) - 1].sum(axis=0)))

    scores = {method: list(map(score, ten)) for method, ten in plans.items()}
    scores["every tenth line"] = [float(bleu.score(counts[n::10].sum(axis=0))) for n in range(10)]
    return float(bleu.score(counts.sum(axis=0))), scores


def koehn():
    whole, scores = sample_scores()
    print(f"\nGPT-4 on WMT24 en-de has {whole:.2f} BLEU. Ten samples of 100 segments:\n")
    print("| Method | Lowest | Highest | Span | Standard deviation |\n|---|--:|--:|--:|--:|")
    for method, ten in scores.items():
        figures = min(ten), max(ten), np.ptp(ten), statistics.stdev(ten)
        print(f"| {method} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")
    every = [sample_scores(path.stem)[1] for path in sorted((WMT / "systems").iterdir())]
    spans = {method: np.array([np.ptp(one[method]) for one in every]) for method in scores}
    means = ", ".join(f"{method} {span.mean():.1f}" for method, span in spans.items())
    wider = int((spans["consecutive"] > spans["stride"]).sum())
    print(f"\nMean span over {len(every)} systems: {means}.")
    print(f"Consecutive samples span more than strided ones for {wider} of them.")


def write_corpus(folder, pairs, words):
    """WMT24's segments over and over, cut to `words`, and numbered so that they differ."""
    for name, side in (("source.txt", "corpus.en"), ("refA.txt", "corpus.de")):
        texts = [" ".join(line.split()[:words]) for line in lines(WMT / name)]
        with (folder / side).open("w", encoding="utf-8") as file:
            file.writelines(f"{texts[row % len(texts)]} {row}\n" for row in range(pairs))
    with (folder / "docs").open("w") as file:
        file.writelines(f"domain{row // 1000 % 4}\tdoc{row // 10}\n" for row in range(pairs))
    return sum(path.stat().st_size for path in folder.glob("corpus.*")) / 1e6


def read_lines(folder):
    """CPU seconds of the bare loop, without the start of Python."""
    start = time.process_time()
    for path in folder.glob("corpus.*"):
        with path.open(encoding="utf-8") as file:
            for _line in file:
                pass
    return time.process_time() - start


def run_command(folder, options=""):
    """CPU seconds and peak megabytes of the whole command, with the start of Python."""
    arguments = f"-m leaderboard.cli sample --size 3000 --out test {options} corpus.en corpus.de"
    with subprocess.Popen(
        [sys.executable, *arguments.split()],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(errors.decode())
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak / 1e6


def measure(label, pairs, words, loads, runs):
    """Print a row for each load, and return whether all keep their bounds."""
    holds = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        size = write_corpus(folder, pairs, words)
        for load, options in loads.items():
            results = [(read_lines(folder), *run_command(folder, options)) for _ in range(runs)]
            reading, seconds, _ = np.median(results, axis=0)
            peak, ratio = max(result[2] for result in results), seconds / reading
            holds &= peak < MOST_MEGABYTES and bool(options or ratio <= MOST_RATIO)
            cells = f"{reading:.2f} s | {seconds:.2f} s | {ratio:.1f} | {peak:.0f} MB"
            print(f"| {label}, {size:.0f} MB | {load} | {cells} |", flush=True)
    return holds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help="koehn, speed or filters; all by default")
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5, help="for the medians without filters")
    arguments = parser.parse_args()
    known = {"koehn", "speed", "filters"}
    parts = set(arguments.parts) or known
    if parts - known:
        parser.error("the parts are koehn, speed and filters")
    rows = []
    if "speed" in parts:
        for label, words in (("Phrases", 4), ("Sentences", 25), ("Paragraphs", None)):
            rows.append((label, arguments.pairs, words, {"none": ""}, arguments.runs))
    if "filters" in parts:
        rows.append(("Sentences", arguments.pairs, 25, LOADS, 1))
    if rows:
        print(f"3,000 of {arguments.pairs:,} pairs, in CPU time:\n")
        print("| Corpus | Options | Reading lines | Command | Ratio | Peak memory |")
        print("|---|---|--:|--:|--:|--:|")
    held = [measure(*row) for row in rows]
    # Last, as a child's peak memory starts from its parent's.
    if "koehn" in parts:
        koehn()
    if not all(held):
        sys.exit(f"Missed: under {MOST_MEGABYTES} MB, and within {MOST_RATIO}x without filters.")


if __name__ == "__main__":
    main()
