"""A test set's outputs and their outside scores in an export. One output is in memory at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zipfile import ZipFile

from leaderboard.evaluation import arrays
from leaderboard.models import Measure, Output, OutsideScores, TestSet
from leaderboard.organizing import outside_scores
from leaderboard.organizing.bundles.export.names import NamedEntry, path_step
from leaderboard.organizing.bundles.export.texts import write_aligned


def write_outputs(archive: ZipFile, entries: Sequence[NamedEntry], stem: str) -> dict[int, str]:
    """Write each entry's output, and return its path by the entry's id.

    Those that no ranking of entries holds lie apart, so that a script can take a whole folder.
    """
    paths = {}
    for named in entries:
        folder = "system-outputs" if named.baseline_name else "unranked-outputs"
        segments = Output.objects.get(submission=named.entry).segments
        paths[named.entry.pk] = write_aligned(archive, f"{folder}/{stem}/{named.stem}", segments)
    return paths


def write_outside_scores(
    archive: ZipFile, test_set: TestSet, paths: Mapping[int, str], stem: str
) -> list[dict[str, Any]]:
    """Write a table for each outside metric that rates any of the outputs at `paths`.

    Return what `task.toml` says of each.
    """
    tables = []
    for number, measure in enumerate(outside_scores.uploaded(test_set.version), 1):
        rows = OutsideScores.objects.filter(
            signature=measure.signature, submission__test_set=test_set
        )
        rated = [pk for pk in rows.values_list("submission", flat=True) if pk in paths]
        if not rated:
            continue
        path = f"outside-scores/{stem}/{number}-{path_step(measure.name)}.tsv"
        with archive.open(path, "w") as table:
            table.write(b"system\tsegment\tscore\n")
            for pk in sorted(rated):
                table.write("".join(_score_lines(measure, pk, paths[pk])).encode())
        tables.append(
            {
                "label": measure.label,
                "file": path,
                "higher_is_better": measure.higher_is_better,
                "by_number": True,
            }
        )
    return tables


def _score_lines(measure: Measure, submission_id: int, path: str) -> Iterator[str]:
    """Yield a line for each rated segment. The path has no tab, and cannot start a formula."""
    row = OutsideScores.objects.get(signature=measure.signature, submission=submission_id)
    for number, (score, is_rated) in enumerate(arrays.unpack(row.npy).tolist(), 1):
        if is_rated:
            yield f"{path}\t{number}\t{score}\n"
