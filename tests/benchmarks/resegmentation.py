"""Resegmentation beside mweralign: python -m tests.benchmarks.resegmentation

The first table times whole commands on one long document, made of the first lines of WMT24 en-de,
and has the median of the runs. Deadheat's command also reads and checks the files, and scores BLEU.
It must be no slower than mweralign on 10,000 words, and stay under 200 MB at the limit.

The second table joins real outputs by document, cuts them again, and compares the result with the
segments that the systems really gave.
"""

import os
import statistics
import sys
import tempfile
from contextlib import contextmanager
from itertools import accumulate, cycle
from pathlib import Path

from mweralign import align_texts

import scoring
from scoring.resegmentation import LONGEST_DOCUMENT, choose_unit, segments_by_document
from scoring.resegmentation.documents import join_documents
from scoring.resegmentation.units import units_of
from tests.benchmarks.processes import Run, run, script
from tests.shared import DATA, lines

RUNS = 3
TALK_WORDS = 10_000
MOST_MEGABYTES = 200
PAIRS = ("en-de", "cs-uk", "en-hi", "en-zh", "en-ja")
SYSTEMS = ("Claude-3.5", "GPT-4", "IKUN-C")


def write_talk(folder, words):
    """Write a reference and an output of up to so many words. The output is one line."""
    data = DATA / "wmt24/en-de"
    pairs = zip(lines(data / "refA.txt"), lines(data / "systems/GPT-4.txt"), strict=True)
    reference, output, reference_words, output_words = [], [], 0, 0
    for due, given in cycle(pairs):
        reference_words += len(due.split())
        output_words += len(given.split())
        if max(reference_words, output_words) > words:
            break
        reference.append(due)
        output.append(given)
    (folder / "ref.txt").write_text("\n".join(reference) + "\n", encoding="utf-8")
    (folder / "talk.txt").write_text(" ".join(output) + "\n", encoding="utf-8")


def timed(name, command, runs=RUNS):
    results = [run(command) for _ in range(runs)]
    figures = [statistics.median(result[at] for result in results) for at in range(3)]
    median = Run(*figures, output="")
    row = f"{median.seconds:.2f} | {median.cpu_seconds:.2f} | {median.megabytes:.0f}"
    print(f"| {name} | {row} |", flush=True)
    return median


def missed_targets(folder):
    reference, talk = folder / "ref.txt", folder / "talk.txt"
    ours = [sys.executable, "-m", "leaderboard.cli", "score", "-m", "bleu", "--resegment"]
    ours += ["-r", reference, talk]
    theirs = [script("mweralign"), "-m", "none", "-r", reference, "-t", talk]
    print("| One document | Seconds | CPU seconds | MB |\n|---|--:|--:|--:|")
    write_talk(folder, TALK_WORDS)
    own = timed(f"{TALK_WORDS:,} words", ours)
    if own.seconds > timed(f"{TALK_WORDS:,} words, mweralign", theirs).seconds:
        yield "Resegmenting the talk is slower than mweralign."
    write_talk(folder, LONGEST_DOCUMENT)
    if timed(f"{LONGEST_DOCUMENT:,} words", ours, runs=1).megabytes > MOST_MEGABYTES:
        yield f"The longest document takes more than {MOST_MEGABYTES} MB."


def boundaries(lengths, segments):
    """Return how many units of its document stand before each segment but the first."""
    return [
        place for own in segments.values() for place in accumulate(lengths[at] for at in own[:-1])
    ]


def lengths_by_mweralign(reference, texts, segments, unit):
    """Return the number of units that mweralign gives each segment, from the same units."""
    lengths = [0] * len(reference)
    for text, own in zip(texts, segments.values(), strict=True):
        due = "\n".join(" ".join(units_of(reference[at], unit)) for at in own)
        pieces = align_texts(due, " ".join(units_of(text, unit))).split("\n")
        for at, piece in zip(own, pieces, strict=False):
            lengths[at] = len(piece.split())
    return lengths


@contextmanager
def without_standard_error():
    kept = os.dup(2)
    with tempfile.TemporaryFile() as sink:
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)


def compare_with_the_truth(pair):
    folder, options = DATA / "wmt24" / pair, scoring.MetricOptions(lang=pair)
    reference = lines(folder / "refA.txt")
    documents = [line.split("\t")[1] for line in lines(folder / "documents.tsv")]
    segments, unit = segments_by_document(documents, len(documents)), choose_unit(pair, [])
    ours, theirs, changes = [], [], []
    for system in SYSTEMS:
        output = lines(folder / "systems" / f"{system}.txt")
        texts = join_documents(output, segments)
        cut = scoring.resegment(texts, [reference], documents=documents, options=options)
        true, own = ([len(units_of(text, unit)) for text in side] for side in (output, cut))
        other = lengths_by_mweralign(reference, texts, segments, unit)
        for hits, lengths in ((ours, own), (theirs, other)):
            hits += map(int.__eq__, boundaries(lengths, segments), boundaries(true, segments))
        before, after = (scoring.score(one, [reference], options=options) for one in (output, cut))
        changes.append(after.score - before.score)
    shares = " | ".join(f"{statistics.fmean(hits):.1%}" for hits in (ours, theirs))
    print(f"| {pair} | {shares} | {min(changes):+.2f} to {max(changes):+.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        missed = list(missed_targets(Path(scratch)))
    print("\n| Pair | True boundaries found | By mweralign | Change in BLEU |\n|---|--:|--:|--:|")
    with without_standard_error():  # mweralign's C++ writes several lines for each document.
        for language_pair in PAIRS:
            compare_with_the_truth(language_pair)
    if missed:
        sys.exit("\n".join(missed))
