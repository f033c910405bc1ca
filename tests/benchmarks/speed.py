"""Scoring speed beside other tools, on WMT24 en-de. It fails if a target is missed.

python -m tests.benchmarks.speed [--runs N] [rank] [bleu] [rouge] [scale] [start]
"""

import argparse
import json
import math
import sys
import tempfile
from pathlib import Path

from scoring.kernels import HOW_TO_COMPILE, is_compiled
from scoring.kernels.ngrams import count_matches
from tests.benchmarks.processes import run, script
from tests.shared import DATA, lines

REFERENCE = DATA / "wmt24/en-de/refA.txt"
SYSTEMS = sorted((DATA / "wmt24/en-de/systems").glob("*.txt"))
# A command that takes longer than this runs once.
PATIENCE_SECONDS = 15


def rank(runs):
    peer = [script("sacrebleu"), REFERENCE, "-i", *SYSTEMS, "-m", "bleu", "chrf"]
    peer += ["--paired-bs", "-f", "text"]
    ours, alone, one, two = side_by_side(
        {
            "deadheat rank -m bleu,chrf": command("rank", "bleu,chrf"),
            "deadheat rank -m bleu,chrf -j 1": [*command("rank", "bleu,chrf"), "-j", "1"],
            "sacrebleu --paired-bs": peer,
            "sacrebleu --paired-bs --paired-jobs 2": [*peer, "--paired-jobs", "2"],
        },
        runs,
    )
    assert alone.output == ours.output
    for ranking in json.loads(ours.output)["rankings"]:
        assert len(ranking["pairs"]) == math.comb(len(SYSTEMS), 2)
        assert all(f"{system['score']:.1f} (" in one.output for system in ranking["systems"])
    yield report("times as fast", one.seconds / ours.seconds, least=30)
    yield report("times as fast in one process", one.seconds / alone.seconds)
    yield report("times as fast as two jobs", two.seconds / ours.seconds)


def bleu(runs):
    ours, calls, peer = side_by_side(
        {
            "deadheat, all systems in one call": library("deadheat", "bleu"),
            "deadheat, a call for each system": library("deadheat-calls", "bleu"),
            "bleuscore, a call for each system": library("bleuscore", "bleu"),
        },
        runs,
        in_process=True,
    )
    assert_same(scores(ours), scores(peer))
    assert_same(scores(calls), scores(peer))
    yield report("times as fast", peer.seconds / ours.seconds, least=1)
    yield report("times as fast, call for call", peer.seconds / calls.seconds)


def rouge(runs):
    names = "rouge1,rouge2,rougeL"
    ours, peer = side_by_side(
        {
            f"deadheat score -m {names}": [*command("score", names), "--rouge-tokenize", "ascii"],
            "rouge-score": library("rouge-score", names),
        },
        runs,
    )
    systems = json.loads(ours.output)["systems"]
    assert_same([row["scores"][name] for name in names.split(",") for row in systems], scores(peer))
    yield report("times as fast", peer.seconds / ours.seconds, least=10)


def scale(runs):
    with tempfile.TemporaryDirectory() as folder:
        longer = [
            copies(path, Path(folder, path.name), range(10)) for path in (REFERENCE, *SYSTEMS)
        ]
        more = [
            copies(path, Path(folder, f"{n}-{path.name}"), [n])
            for n in range(10)
            for path in SYSTEMS
        ]
        sizes = {
            "as it is": [REFERENCE, *SYSTEMS],
            "10 x segments": longer,
            "10 x systems": [REFERENCE, *more],
        }
        base, *scoring = side_by_side(
            {f"scoring, {size}": library("deadheat", "bleu,chrf", sizes[size]) for size in sizes},
            runs,
            in_process=True,
        )
        _, *ranking = side_by_side(
            {f"deadheat rank, {size}": command("rank", "bleu,chrf", sizes[size]) for size in sizes},
            runs,
        )
    for size, scored, ranked in zip(list(sizes)[1:], scoring, ranking, strict=True):
        yield report(f"times the scoring time, {size}", scored.seconds / base.seconds, most=12)
        yield report(f"MB to rank, {size}", ranked.megabytes, most=1000)


def start(runs):
    with tempfile.TemporaryDirectory() as folder:
        small = [Path(folder, "reference.txt"), Path(folder, "output.txt")]
        for path, whole in zip(small, (REFERENCE, SYSTEMS[0]), strict=True):
            path.write_text("\n".join(lines(whole)[:20]) + "\n", encoding="utf-8")
        ours, numpy, peer = side_by_side(
            {
                "deadheat score, 20 segments": [script("deadheat"), "score", "-r", *small],
                "python -c 'import numpy'": [sys.executable, "-c", "import numpy"],
                "sacrebleu": [script("sacrebleu"), small[0], "-i", small[1], "-m", "bleu", "chrf"],
            },
            5 * runs,
        )
    yield report("times NumPy's import", ours.seconds / numpy.seconds, most=2)
    yield report("times as fast as sacreBLEU", peer.seconds / ours.seconds)


def command(name, metrics, files=(REFERENCE, *SYSTEMS)):
    return [script("deadheat"), name, "-m", metrics, "--format", "json", "-r", *files]


def library(name, metrics, files=(REFERENCE, *SYSTEMS)):
    return [sys.executable, "-m", "tests.benchmarks.peers", name, metrics, *files]


def copies(path, target, numbers):
    """Each copy's lines end in its number, so that no work can be saved on repeats."""
    text = "".join(f"{line} {number}\n" for number in numbers for line in lines(path))
    target.write_text(text, encoding="utf-8")
    return target


def side_by_side(commands, runs, in_process=False):
    """Each command's fastest run. They take turns, so that a busy moment hits all alike."""
    best = {}
    for _ in range(runs):
        for name, arguments in commands.items():
            if name in best and best[name].seconds > PATIENCE_SECONDS:
                continue
            result = run(arguments)
            if in_process:
                result = result._replace(seconds=json.loads(result.output)["seconds"])
            best[name] = min(result, best.get(name, result))
    for name, result in best.items():
        print(
            f"  {name:42}{result.seconds:7.3f} s {'in process' if in_process else 'whole':11}"
            f"{result.cpu_seconds:6.2f} CPU s{result.megabytes:6.0f} MB"
        )
    return list(best.values())


def scores(result):
    return json.loads(result.output)["scores"]


def assert_same(ours, theirs):
    assert all(abs(a - b) < 1e-9 for a, b in zip(ours, theirs, strict=True)), (ours, theirs)


def report(what, value, least=0, most=math.inf):
    met = least <= value <= most
    target = f"at least {least}" if least else f"at most {most}" if most < math.inf else ""
    verdict = f" ({target}: {'met' if met else 'MISSED'})" if target else ""
    print(f"  => {value:.1f} {what}{verdict}", flush=True)
    return met


def main():
    parts = {part.__name__: part for part in (rank, bleu, rouge, scale, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--runs", type=int, default=3, help="take the best of so many runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(unknown)}")
    if not SYSTEMS:
        sys.exit(f"The WMT24 data is not in {DATA}.")
    if not is_compiled(count_matches):
        print(f"The targets are for the compiled kernels, which are missing. {HOW_TO_COMPILE}")
    met = []
    for name in arguments.parts or parts:
        print(name, flush=True)
        met += parts[name](arguments.runs)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
