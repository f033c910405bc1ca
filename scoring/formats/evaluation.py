"""Reading all that a command line names: a test set and the systems to score on it."""

from collections.abc import Sequence
from functools import cache

from scoring.errors import InputError
from scoring.formats.assembly import assemble, parse_sides, sides_of_test_set, with_archives
from scoring.formats.common.limits import Limits
from scoring.formats.common.model import (
    NO_SELECTION,
    Selection,
    SourceMeta,
    SystemOutput,
    TestSetText,
)
from scoring.formats.matching.sizes import fitted_first, least_size
from scoring.formats.outputs import named_outputs, parse_output
from scoring.formats.parsed import ParsedFile
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File

_HOW_TO_RESEGMENT = "If it is in the system's own segments, as in speech, use --resegment."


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
    sides = sides_of_test_set(source_file, reference_files, selection, limits)
    files = parse_sides(sides, limits)
    known = _unarranged(files)
    contents = [Content(file_at(path), limits) for path in paths]
    outputs = [parse_output(content, selection.for_outputs(), known) for content in contents]
    files = _fitted_to_outputs(files, outputs)
    test_set = assemble(
        files,
        Content(file_at(documents), limits) if documents else None,
        at_least=_size_by_outputs(files, outputs),
        selection=selection,
    )
    try:
        return with_archives(test_set, sides), named_outputs(contents, outputs, test_set)
    except InputError as error:
        refused = [parsed for parsed in outputs if str(error).startswith(parsed.label)]
        if refused and _may_have_own_segments(refused[0], test_set):
            raise InputError(f"{error} {_HOW_TO_RESEGMENT}") from error
        raise


def _may_have_own_segments(output: ParsedFile, test_set: TestSetText) -> bool:
    """Return whether an output has a row for each document, or is far from the due length."""
    rows, documents = least_size(output), len(set(test_set.documents or [""]))
    if rows <= test_set.size <= output.size:
        return False
    return rows == documents or abs(rows - test_set.size) > max(2, test_set.size / 10)


def _unarranged(files: list[ParsedFile]) -> TestSetText:
    """Return the texts of a test set's files in no common order, which is enough to know a copy."""
    meta = SourceMeta()
    for parsed in reversed(files):
        meta |= parsed.meta
    return TestSetText(
        sources=files[0].source,
        references=[list(filter(None, side.texts)) for parsed in files for side in parsed.sides],
        ids=next((parsed.ids for parsed in files if parsed.ids), None),
        meta=meta,
    )


def _fitted_to_outputs(files: list[ParsedFile], outputs: list[ParsedFile]) -> list[ParsedFile]:
    """Return the test set's files, in other readings if every output has the size of those."""
    fitted = files
    for output in outputs:
        fitted = [fitted_first(parsed, output) for parsed in files]
        if any(other is parsed for other, parsed in zip(fitted, files, strict=True)):
            return files
    return fitted


def _size_by_outputs(files: list[ParsedFile], outputs: list[ParsedFile]) -> int:
    """Return the number of segments that the outputs show the test set to have, or else 0.

    Blank lines at the end of a test set are segments if an output has text for them.
    """
    ends_in_blank_lines = all(least_size(parsed) < parsed.size for parsed in files)
    if not outputs or not ends_in_blank_lines:
        return 0
    size = max(map(least_size, outputs))
    fits_every_file = all(size <= parsed.size for parsed in (*files, *outputs))
    return size if fits_every_file else 0
