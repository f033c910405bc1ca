"""TER beside sacreBLEU's on WMT24 en-de, and on one long document. It fails if a target is missed.

python -m tests.benchmarks.ter [systems] [document]

sacreBLEU scores two systems at a time, so that it has two cores too. That takes about five minutes.
"""

import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.processes import run, script
from tests.benchmarks.speed import REFERENCE, SYSTEMS, assert_same, command, report, side_by_side
from tests.shared import DATA, lines

RUNS = 3
DOCUMENT_CHARACTERS = 100_000
BY_CHARACTER = ["--ter-normalized", "--ter-asian-support"]


def systems():
    [ours] = side_by_side({"deadheat score -m ter": command("score", "ter")}, RUNS)
    peer = [script("sacrebleu"), REFERENCE, "-m", "ter", "--score-only", "--width", "12", "-i"]
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        theirs = list(pool.map(run, ([*peer, system] for system in SYSTEMS)))
    seconds = time.perf_counter() - start
    assert_same(
        [row["scores"]["ter"] for row in json.loads(ours.output)["systems"]],
        [float(result.output) for result in theirs],
    )
    cpu_seconds = sum(result.cpu_seconds for result in theirs)
    megabytes = max(result.megabytes for result in theirs)
    print(f"  sacrebleu -m ter: {seconds:.0f} s, {cpu_seconds:.0f} CPU s, {megabytes:.0f} MB")
    yield report("times as fast", seconds / ours.seconds, least=50)


def document():
    german, chinese = joined("en-de"), joined("en-zh")
    cases = {
        "German": (*german, []),
        "Chinese, by character": (*chinese, BY_CHARACTER),
        # Here the search goes on longest, as each round finds few candidates.
        "the reference with 40 words moved": (german[0], with_moved_words(german[0], 40), []),
    }
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "reference.txt"), Path(folder, "output.txt")]
        for name, (*texts, options) in cases.items():
            for file, text in zip(files, texts, strict=True):
                file.write_text(text + "\n", encoding="utf-8")
            [ours] = side_by_side({name: [*command("score", "ter", files), *options]}, RUNS)
            yield report("s", ours.seconds, most=10)
            yield report("MB", ours.megabytes, most=200)


def joined(pair):
    """Return the reference and Claude-3.5's output as one line each, repeated if too short."""
    folder = DATA / "wmt24" / pair
    sides = [lines(folder / name) * 2 for name in ("refA.txt", "systems/Claude-3.5.txt")]
    count = 1
    while sum(map(len, sides[0][:count])) < DOCUMENT_CHARACTERS:
        count += 1
    return [" ".join(side[:count]) for side in sides]


def with_moved_words(text, count):
    words = text.split()
    step = len(words) // count
    for start in range(0, count * step, step):
        words.insert(start + 20, words.pop(start))
    return " ".join(words)


if __name__ == "__main__":
    parts = {"systems": systems, "document": document}
    met = [verdict for name in sys.argv[1:] or parts for verdict in parts[name]()]
    sys.exit(not all(met))
