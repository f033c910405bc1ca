"""Everything that a command line names: a test set and the systems to score on it."""

from collections.abc import Sequence

from scoring.formats.assembly import read_test_set
from scoring.formats.files import File
from scoring.formats.limits import DEFAULT_LIMITS, Limits
from scoring.formats.model import NO_SELECTION, Output, Selection, TestSet
from scoring.formats.outputs import read_systems


def read_evaluation(
    source: str | None,
    references: Sequence[str],
    documents: str | None,
    paths: Sequence[str],
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> tuple[TestSet, list[Output]]:
    """A test set and its systems' outputs, named and in its order. "-" is standard input."""
    test_set = read_test_set(
        File.from_path(source) if source else None,
        [File.from_path(path) for path in references],
        File.from_path(documents) if documents else None,
        selection=selection,
        limits=limits,
    )
    return test_set, read_systems(paths, test_set, limits=limits)
