"""Time and memory of reading each format, at the usual size and at ten times it.

python -m tests.benchmarks.reading [--runs N] [formats] [large]

It fails if ten times the text takes more than 15 times the time or the memory.
"""

import argparse
import csv
import json
import sys
import tempfile
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from scoring.formats import CorpusReader, File, TestSetText, check_output, read_test_set
from scoring.formats.tables.excel.writing import workbook_of
from tests.benchmarks.processes import run
from tests.scoring.formats import binary_samples, samples
from tests.shared import DATA, lines

USUAL, MOST_GROWTH = 10_000, 15
WMT = DATA / "wmt24" / "en-de"


def _records(path):
    if path.suffix == ".xlsx":
        return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    if path.suffix == ".parquet":
        return import_module("pyarrow.parquet").read_table(path).to_pylist()
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    with path.open(encoding="utf-8", newline="") as stream:
        if path.suffix == ".jsonl":
            return list(map(json.loads, stream))
        if path.suffix == ".tsv":
            return [line.split("\t") for line in stream]
        return list(csv.reader(stream) if path.suffix == ".csv" else stream)


def _check(path):
    sides = json.loads(path.read_bytes())
    return lambda: check_output(sides[1], TestSetText(sides[0], []), lang="de")


# Each prepares the work that is timed.
WORK = {
    "read": lambda path: lambda: read_test_set(File.from_path(path)),
    "stream": lambda path: lambda: sum(1 for _ in CorpusReader([File.from_path(path)]).batches()),
    "check": _check,
    "peer": lambda path: (
        lambda: ElementTree.parse(path) if path.suffix in (".xml", ".tmx") else _records(path)
    ),
}


def _kilobytes(field):
    status = Path("/proc/self/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0])


def child(name, path):
    if path.endswith(".parquet"):
        import_module(
            "scoring.formats.tables.records.parquet"
        )  # Loading pyarrow is no part of the work.
    work = WORK[name](Path(path))
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    before, start = _kilobytes("VmRSS"), time.process_time()
    work()
    print(time.process_time() - start, (_kilobytes("VmHWM") - before) / 1000)


def measure(name, path, runs):
    """The least CPU seconds, and the megabytes that the work adds to its process."""
    command = [sys.executable, "-m", __spec__.name, "--child", name, path]
    return min(tuple(map(float, run(command).output.split())) for _ in range(runs))


def sides(count):
    found = [lines(WMT / name) for name in ("source.txt", "refA.txt")]
    return [[f"{one[n % len(one)]} {n}".replace("\t", " ") for n in range(count)] for one in found]


def files(count):
    sources, targets = sides(count)
    documents = (
        samples.doc(f"d{at}", src=sources[at : at + 10], ref=targets[at : at + 10])
        for at in range(0, count, 10)
    )
    columns = {"id": list(map(str, range(1, count + 1))), "source": sources, "reference": targets}
    rows = list(zip(*columns.values(), strict=True))
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    return {
        "set.txt": samples.text(sources),
        "set.sgm": samples.sgml("srcset", sources),
        **samples.as_test_sets(sources, targets),
        "set.xml": samples.xml(*documents),
        "set.json": json.dumps(records, ensure_ascii=False, indent=2),
        "set.xlsx": workbook_of([list(columns), *rows]),
        **({"set.parquet": binary_samples.parquet(columns)} if find_spec("pyarrow") else {}),
        "check.json": json.dumps([sources, targets]),
    }


def formats(folder, runs):
    rows = {}
    for count in (USUAL, 10 * USUAL):
        for name, content in files(count).items():
            path, work = folder / name, "check" if name == "check.json" else "read"
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
            rows.setdefault(name, []).append(measure(work, path, runs))
    print(f"\n{USUAL:,} and {10 * USUAL:,} segments:\n")
    print("| File | Larger file | Time | Growth | Memory | Growth | Times the bare parser |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    holds = True
    for name, ((usual_time, usual_memory), (seconds, megabytes)) in rows.items():
        path, has_peer = folder / name, name not in ("check.json", "set.sgm")
        ratio = f"{seconds / measure('peer', path, runs)[0]:.1f}" if has_peer else ""
        print(
            f"| {name} | {path.stat().st_size / 1e6:.0f} MB | {usual_time:.2f} s, {seconds:.2f} s "
            f"| {seconds / usual_time:.1f} | {usual_memory:.0f} MB, {megabytes:.0f} MB "
            f"| {megabytes / usual_memory:.1f} | {ratio} |"
        )
        holds &= max(seconds / usual_time, megabytes / usual_memory) <= MOST_GROWTH
    return holds


def large(folder, _runs):
    block = samples.text(map("\t".join, zip(*sides(1000), strict=True))).encode()
    path, results = folder / "corpus.tsv", []
    print("\n| Streamed TSV corpus | Time | Memory |\n|---|--:|--:|")
    for size in (200 * 10**6, 2 * 10**9):
        with path.open("wb") as stream:
            stream.write(b"source\treference\n")
            stream.writelines(block for _ in range(size // len(block)))
        results.append(measure("stream", path, 1))
        print(f"| {size // 10**6:,} MB | {results[-1][0]:.1f} s | {results[-1][1]:.0f} MB |")
    return all(more <= MOST_GROWTH * less for less, more in zip(*results, strict=True))


def main():
    parts = {part.__name__: part for part in (formats, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--runs", type=int, default=3, help="take the best of so many runs")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        return child(*arguments.child)
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(unknown)}")
    if not WMT.is_dir():
        return f"The WMT24 data is not in {DATA}."
    with tempfile.TemporaryDirectory() as folder:
        held = [parts[name](Path(folder), arguments.runs) for name in arguments.parts or parts]
    return not all(held)


if __name__ == "__main__":
    sys.exit(main())
