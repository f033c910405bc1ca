"""Everything that a command line names: a test set and the systems to score on it."""

from collections.abc import Sequence
from functools import cache

from scoring.formats.assembly import assemble, parse_test_set_files
from scoring.formats.common.limits import Limits
from scoring.formats.common.model import NO_SELECTION, Selection, SystemOutput, TestSetText
from scoring.formats.matching import least_size
from scoring.formats.outputs import parse_output, read_systems
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File


def read_evaluation(
    source: str | None,
    references: Sequence[str],
    documents: str | None,
    paths: Sequence[str],
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits | None = None,
) -> tuple[TestSetText, list[SystemOutput]]:
    """A test set and its systems' outputs, named and in its order. "-" is standard input.

    The limits are the environment's unless given.
    """
    limits = limits or Limits.from_environment()
    file_at = cache(File.from_path)  # a pipe may be named twice, and can be read only once
    parts = parse_test_set_files(
        file_at(source) if source else None, list(map(file_at, references)), selection, limits
    )
    files = list(map(file_at, paths))
    size = 0
    if files and all(least_size(part) < part.size for part in parts):
        # The test set ends in blank lines. They are segments if the outputs have text for them.
        outputs = [parse_output(Content(file, limits)) for file in files]
        size = max(map(least_size, outputs))
        size = size if all(size <= part.size for part in (*parts, *outputs)) else 0
    test_set = assemble(parts, Content(file_at(documents), limits) if documents else None, size)
    return test_set, read_systems(files, test_set, limits=limits)
