"""A test set's outputs in an export. One output is in memory at a time."""

from collections.abc import Sequence
from zipfile import ZipFile

from leaderboard.models import Output
from leaderboard.organizing.bundles.export.names import NamedEntry
from leaderboard.organizing.bundles.export.texts import write_aligned


def write_outputs(archive: ZipFile, entries: Sequence[NamedEntry], stem: str) -> dict[int, str]:
    """Write the output of each entry that has one, and return its path by the entry's id."""
    paths = {}
    for named in entries:
        # The text of an entry that is only rated may be removed at any moment.
        if output := Output.objects.filter(submission=named.entry).first():
            path = f"{_folder(named)}/{stem}/{named.stem}"
            paths[named.entry.pk] = write_aligned(archive, path, output.segments)
    return paths


def _folder(named: NamedEntry) -> str:
    """Return one of three folders, so that a script can take the whole of `system-outputs`.

    A text that is only rated may be a reference, and so lies with no system's output.
    """
    if named.entry.rated_only:
        return "rated-outputs"
    return "system-outputs" if named.baseline_name else "unranked-outputs"
