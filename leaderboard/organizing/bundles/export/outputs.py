"""A test set's outputs and their outside scores in an export. One output is in memory at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zipfile import ZipFile

from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import Output, TestSet
from leaderboard.organizing import outside_scores
from leaderboard.organizing.bundles.export.names import NamedEntry, path_step
from leaderboard.organizing.bundles.export.texts import write_aligned
from scoring.metrics.base import Statistics


def write_outputs(archive: ZipFile, entries: Sequence[NamedEntry], stem: str) -> dict[int, str]:
    """Write each entry's output, and return its path by the entry's id.

    Those that no ranking of entries holds lie apart, so that a script can take a whole folder.
    """
    paths = {}
    for named in (one for one in entries if one.entry.has_output):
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
        kind = Outside(measure)
        layered = kind.whole_tables(test_set.pk, only=list(paths))
        if not any(statistics.any() for _, statistics in layered):
            continue
        path = f"outside-scores/{stem}/{number}-{path_step(measure.name)}.tsv"
        with archive.open(path, "w") as table:
            table.write(b"system\tsegment\tscore\n")
            for pk, statistics in kind.whole_tables(test_set.pk, only=list(paths)):
                table.write("".join(_score_lines(statistics, paths[pk])).encode())
        tables.append(
            {
                "label": measure.label,
                "file": path,
                "higher_is_better": measure.higher_is_better,
                "by_number": True,
            }
        )
    return tables


def _score_lines(statistics: Statistics, path: str) -> Iterator[str]:
    """Yield a line for each rated segment. The path has no tab, and cannot start a formula."""
    for number, (total, count) in enumerate(statistics.tolist(), 1):
        if count:
            yield f"{path}\t{number}\t{total / count}\n"
