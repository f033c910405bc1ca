"""Reading all that a command line names: a test set and the systems to score on it."""

from collections.abc import Sequence
from functools import cache

from scoring.formats.assembly import assemble, parse_test_set_files
from scoring.formats.common.limits import Limits
from scoring.formats.common.model import NO_SELECTION, Selection, SystemOutput, TestSetText
from scoring.formats.matching import least_size
from scoring.formats.outputs import parse_output, read_systems
from scoring.formats.parsed import ParsedFile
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
    """Return a test set, and its systems' outputs, named and in its order.

    The path "-" means standard input. The limits are the environment's unless they are given.
    """
    limits = limits or Limits.from_environment()
    file_at = cache(File.from_path)  # A pipe may be named twice, and can be read only once.
    source_file = file_at(source) if source else None
    reference_files = [file_at(path) for path in references]
    test_set_files = parse_test_set_files(source_file, reference_files, selection, limits)
    output_files = [file_at(path) for path in paths]
    of_outputs = selection.for_outputs()
    size = _size_by_outputs(test_set_files, output_files, of_outputs, limits)
    documents_content = Content(file_at(documents), limits) if documents else None
    test_set = assemble(test_set_files, documents_content, at_least=size)
    return test_set, read_systems(output_files, test_set, selection=of_outputs, limits=limits)


def _size_by_outputs(
    test_set_files: list[ParsedFile], output_files: list[File], selection: Selection, limits: Limits
) -> int:
    """Return the number of segments that the outputs show the test set to have, or else 0.

    Blank lines at the end of a test set are segments if an output has text for them.
    """
    ends_in_blank_lines = all(least_size(parsed) < parsed.size for parsed in test_set_files)
    if not output_files or not ends_in_blank_lines:
        return 0
    so_far = assemble(test_set_files, None)
    outputs = [parse_output(Content(file, limits), selection, so_far) for file in output_files]
    size = max(map(least_size, outputs))
    fits_every_file = all(size <= parsed.size for parsed in (*test_set_files, *outputs))
    return size if fits_every_file else 0
