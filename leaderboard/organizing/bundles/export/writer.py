"""The zip file of an export. It is written to disk, with one test set in memory at a time.

It takes no lock, so that it holds nobody up. Each test set is as it was when its turn came.
"""

import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from leaderboard.models import TestSet
from leaderboard.organizing.bundles.export import outputs, scores, tables, task_toml, texts
from leaderboard.organizing.bundles.export.names import DistinctNames, EntryNames, path_step
from leaderboard.organizing.bundles.files import MANIFEST
from leaderboard.results import status
from leaderboard.rules import audit
from leaderboard.rules.access import Role
from scoring.tables.layout import csv_lines


def write(role: Role) -> IO[bytes]:
    """Return an organizer's export as a temporary file, open at its start, and log that."""
    with ExitStack() as on_error:
        file = on_error.enter_context(TemporaryFile())
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, ExitStack() as spools:
            _ExportWriter(role, archive, spools).write()
        audit.record(role.user, role.task, "Exported the task, with its references and outputs.")
        on_error.pop_all()
    file.seek(0)
    return file


class _ExportWriter:
    def __init__(self, role: Role, archive: ZipFile, spools: ExitStack) -> None:
        self._role = role
        self._archive = archive
        self._stems = DistinctNames()
        self._entry_names = EntryNames(role.task)
        # These files grow with each test set, and a zip takes only one file at a time.
        self._growing = {
            name: spools.enter_context(TemporaryFile())  # noqa: SIM115
            for name in (MANIFEST, *tables.HEADERS)
        }

    def write(self) -> None:
        task = self._role.task
        self._growing[MANIFEST].write(task_toml.head(task).encode())
        for name, header in tables.HEADERS.items():
            self._add_rows(name, [list(header.split())])
        for pk in TestSet.all_in(task).values_list("pk", flat=True):
            if test_set := TestSet.all_in(task).select_related("phase").filter(pk=pk).first():
                self._write_test_set(test_set)
        self._add_rows(tables.ANSWERS, tables.answers(task))
        phase_stems = DistinctNames()
        for phase in task.phases.all():
            if table := tables.overall(self._role.in_phase(phase)):
                self._archive.writestr(
                    f"overall/{phase_stems.take(path_step(phase.slug))}.csv", table
                )
        for name, spool in self._growing.items():
            spool.seek(0)
            with self._archive.open(name, "w") as member:
                shutil.copyfileobj(spool, member)

    def _write_test_set(self, test_set: TestSet) -> None:
        role, archive = self._role, self._archive
        stem = self._stems.take(path_step(test_set.slug))
        submissions = list(role.submissions(test_set).defer("warnings"))
        standings = status.standings(role, test_set, submissions)
        entries = self._entry_names.of_test_set(test_set, standings)
        files = texts.write_text(archive, test_set, stem)
        paths = outputs.write_outputs(archive, test_set.version, entries, stem)
        ranked = [one for one in entries if one.baseline_name]
        systems = {one.entry: paths.get(one.entry.pk, one.baseline_name) for one in ranked}
        metrics = scores.write_metrics(archive, test_set.version, systems, stem)
        baselines = task_toml.baselines(ranked, paths)
        table = task_toml.of_test_set(test_set, files, baselines, metrics)
        self._growing[MANIFEST].write(table.encode())
        self._add_rows(tables.ENTRIES, tables.entries(test_set, entries, paths))
        self._add_rows(tables.SCORES, tables.scores(role, test_set, entries))
        self._add_rows(tables.VERSIONS, tables.versions(test_set))

    def _add_rows(self, name: str, rows: Iterable[tables.CsvRow]) -> None:
        for row in rows:
            self._growing[name].write(csv_lines([row]).encode())
