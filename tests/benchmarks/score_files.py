"""Time of reading and ranking real score files: python -m tests.benchmarks.score_files

Each run is the whole command in a new process, and the table has the median of the runs. The first
case is 33 systems by five metrics and by AutoRank, which must take less than 3 seconds.
"""

import resource
import statistics
import subprocess
import sys
import time

from tests.shared import DATA

RUNS = 5
MOST_SECONDS = 3
CASES = {
    "WMT25 en-is: 33 systems, five metrics, AutoRank": ["wmt25-en-is", "--autorank"],
    "WMT24 ESA en-cs, by domain": ["wmt24-esa.csv", "--lang-pair=en-cs", "--average=domains"],
    "MQM errors, TED en-de": ["mqm_ted_ende.tsv"],
}


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(arguments):
    """Return the seconds on the clock and of the processor that one run takes."""
    command = [sys.executable, "-m", "leaderboard.cli", "rank", "--segment-scores"]
    path, *options = arguments
    start, cpu_start = time.perf_counter(), cpu_seconds()
    subprocess.run([*command, DATA / "ratings" / path, *options], check=True, capture_output=True)
    return time.perf_counter() - start, cpu_seconds() - cpu_start


if __name__ == "__main__":
    print("| Files | Seconds | CPU seconds |")
    print("|---|--:|--:|", flush=True)
    medians = []
    for name, arguments in CASES.items():
        runs = [measure(arguments) for _ in range(RUNS)]
        seconds, cpu = map(statistics.median, zip(*runs, strict=True))
        medians.append(seconds)
        print(f"| {name} | {seconds:.2f} | {cpu:.2f} |", flush=True)
    if medians[0] >= MOST_SECONDS:
        sys.exit(f"The first case took {MOST_SECONDS} seconds or more.")
