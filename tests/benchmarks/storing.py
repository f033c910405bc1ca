"""How long changes to a large test set hold SQLite's write lock, and how much they store.

python -m tests.benchmarks.storing [SEGMENTS]
"""

import os
import sys
import time

import django

from tests.shared import DATA, lines

WMT = DATA / "wmt24" / "en-de"
READS = 5


def repeated(name, count):
    """Return so many different lines, made from those of a WMT file."""
    real = lines(WMT / name)
    return [f"{real[number % len(real)]} {number}" for number in range(count)]


def stored_bytes(connection):
    with connection.cursor() as cursor:
        pages, free, size = (
            cursor.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size


def report_change(connection, what, change):
    """Run the change. A transaction holds the lock from its BEGIN to the end of its COMMIT."""
    begins, ends = [], []

    def note_begin(execute, sql, *arguments):
        if sql.startswith("BEGIN"):
            begins.append(time.perf_counter())
        return execute(sql, *arguments)

    def commit():
        type(connection).commit(connection)
        ends.append(time.perf_counter())

    size, start = stored_bytes(connection), time.perf_counter()
    connection.commit = commit
    with connection.execute_wrapper(note_begin):
        change()
    del connection.commit
    whole = time.perf_counter() - start
    locked = sum(ends) - sum(begins)
    grown = (stored_bytes(connection) - size) / 1e6
    print(f"{what}: {locked:.3f} s locked of {whole:.1f} s, {grown:.3f} MB stored", flush=True)


def report_read(what, read):
    times = []
    for _ in range(READS):
        start = time.process_time()
        read()
        times.append(time.process_time() - start)
    print(f"{what}: {1000 * min(times):.1f} ms", flush=True)


def main(count):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command
    from django.db import connections
    from django.http import QueryDict

    from leaderboard.evaluation import versions
    from leaderboard.evaluation.metric_choice import MetricChoice
    from leaderboard.evaluation.scored_part import ScoredPart
    from leaderboard.models import Task, TestSet, User
    from leaderboard.operations import importing
    from leaderboard.organizing import tasks, testsets
    from leaderboard.web.presenters import corrections_page
    from scoring import formats
    from tests.leaderboard import corrections

    call_command("migrate", verbosity=0)
    connection = connections["default"]
    user = User.objects.create(username="olga")
    task = tasks.create(user, Task(slug="mt", title="MT"))
    test_set = TestSet(task=task, slug="en-de", title="en-de", target_lang="de")
    text = formats.TestSetText(repeated("source.txt", count), [repeated("refA.txt", count)])
    metrics = MetricChoice(["bleu", "chrf"])
    other = repeated("systems/GPT-4.txt", count)
    other_file = formats.File.from_bytes("other.txt", "\n".join(other).encode())
    system = importing.ImportedSystem(formats.SystemOutput("GPT-4", other, []))
    changes = {
        "Make the test set": lambda: testsets.create(user, test_set, text, metrics),
        "Drop one segment": lambda: corrections.set_scored(user, test_set, "7", False),
        "Correct one segment": lambda: corrections.edit_reference(user, test_set, 1, 9, "Neu."),
        "Replace the reference": lambda: corrections.upload_reference(
            user, test_set, other_file, 1
        ),
        "Import it with one system": lambda: importing.load(
            task, TestSet(slug="b", title="b", target_lang="de"), text, metrics, [system]
        ),
    }
    for what, change in changes.items():
        report_change(connection, what, change)

    version, last_page = test_set.version, QueryDict(f"page={count}")
    reads = {
        "Read the whole version": lambda: versions.whole(version),
        "Read its references": lambda: versions.references(version),
        "Read its scored positions": lambda: ScoredPart.of(version, "all").positions,
        "Read its last page": lambda: list(
            corrections_page.present(version, [], last_page).segments
        ),
    }
    for what, read in reads.items():
        report_read(what, read)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
