"""The time that a large bundle takes to import, and the time and memory of its export.

python -m tests.benchmarks.bundles
"""

import os
import time
import tracemalloc
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import django
import tomli_w

from tests.benchmarks.storing import WMT, report_change

SIZES = (3, 30)
SYSTEMS = 20


def task_toml(test_sets):
    outputs = sorted((WMT / "systems").iterdir())[:SYSTEMS]
    test_set = {
        "target_lang": "de",
        "source": "source.txt",
        "references": ["refA.txt"],
        "documents": "documents.tsv",
        "baselines": {path.stem: f"systems/{path.name}" for path in outputs},
    }
    return tomli_w.dumps({"test_sets": [{"slug": f"s{n}", **test_set} for n in range(test_sets)]})


def report_export(what, export):
    """Export twice, as tracing the memory slows it down."""
    start = time.process_time()
    with export() as file:
        seconds, size = time.process_time() - start, file.seek(0, os.SEEK_END)
    tracemalloc.start()
    export().close()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(
        f"{what}: {seconds:.1f} CPU s, {peak / 1e6:.1f} MB of memory, a zip of {size / 1e6:.0f} MB"
    )


def measure(folder, size):
    from django.db import connections

    from leaderboard.models import User
    from leaderboard.organizing.bundles import files, importing
    from leaderboard.organizing.bundles.export import writer
    from leaderboard.rules import access

    (folder / "task.toml").write_text(task_toml(size))
    user, slug = User.objects.create(username=f"olga{size}"), f"task{size}"
    report_change(
        connections["default"],
        f"Import {size} test sets",
        lambda: importing.load(user, files.at_path(folder), slug),
    )
    report_export(f"Export {size} test sets", lambda: writer.write(access.organizer(user, slug)))


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    with TemporaryDirectory() as temporary:
        folder = Path(copytree(WMT, temporary, dirs_exist_ok=True))
        folder.chmod(0o700)  # The copy is as read-only as the data.
        for size in SIZES:
            measure(folder, size)


if __name__ == "__main__":
    main()
