"""A test set's outputs in an export. One output is in memory at a time."""

from collections.abc import Sequence
from zipfile import ZipFile

from leaderboard.models import Output, Version
from leaderboard.organizing.bundles.export.names import NamedEntry
from leaderboard.organizing.bundles.export.texts import write_aligned
from leaderboard.participating import entry_texts


def write_outputs(
    archive: ZipFile, version: Version, entries: Sequence[NamedEntry], stem: str
) -> dict[int, str]:
    """Write the output of each entry that has one, and return its path by the entry's id."""
    paths = {}
    for named in entries:
        # The text of an entry that is only rated may be removed at any moment.
        if output := Output.objects.filter(submission=named.entry).first():
            path = f"{_folder(named)}/{stem}/{named.stem}"
            texts = entry_texts.for_an_import(version, output)
            paths[named.entry.pk] = write_aligned(archive, path, texts)
            if cut := entry_texts.stored_cut(version, named.entry):
                write_aligned(archive, f"cut-outputs/{stem}/{named.stem}", cut)
    return paths


def _folder(named: NamedEntry) -> str:
    """Return one of three folders, so that a script can take the whole of `system-outputs`.

    A text that is only rated may be a reference, and so lies with no system's output.
    """
    if named.entry.rated_only:
        return "rated-outputs"
    return "system-outputs" if named.baseline_name else "unranked-outputs"
