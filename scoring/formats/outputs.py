"""Reading systems' outputs, in the order of a test set."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.errors import InputError
from scoring.formats.assembly import label_warnings
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, listed, what_was_read
from scoring.formats.common.model import NO_SELECTION, Selection, SystemOutput, TestSetText
from scoring.formats.common.names import system_names
from scoring.formats.detection import detect
from scoring.formats.matching import Arrangement, arrange
from scoring.formats.matching.orders import refuse_gaps, texts_in
from scoring.formats.matching.sizes import fitted
from scoring.formats.parsed import GivenAs, ParsedFile, TargetSide, limit_texts
from scoring.formats.reading import GivenFile
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File


def read_outputs(
    file: File,
    test_set: TestSetText,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> list[SystemOutput]:
    """Return the output of each system in a file.

    A system has a name only if its file holds several, or holds references too.
    """
    content = Content(file, limits)
    return arrange_outputs(content, parse_output(content, selection, test_set), test_set)


def arrange_outputs(
    content: Content, parsed: ParsedFile, test_set: TestSetText
) -> list[SystemOutput]:
    """Do what `read_outputs` does, for a file that has been parsed already."""
    parsed = fitted(parsed, test_set.size, test_set.guide[0] if test_set.guide else "")
    limit_texts(content, len(parsed.sides), test_set.size)
    arranged = arrange(parsed, test_set)
    warnings = [*parsed.warnings, *arranged.warnings, *label_warnings(parsed, test_set.meta)]
    if parsed.ids and not arranged.is_by_id and not parsed.keeps_order:
        warnings.append(f"{parsed.label} has ids, but the test set has none, so its order is kept.")
    return [_system_output(parsed, side, arranged, test_set, warnings) for side in parsed.sides]


def read_systems(
    files: Sequence[File],
    test_set: TestSetText,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> list[SystemOutput]:
    """Return the outputs in all the files, each with a name of its own."""
    contents = [Content(file, limits) for file in files]
    parsed = [parse_output(content, selection, test_set) for content in contents]
    return named_outputs(contents, parsed, test_set)


def named_outputs(
    contents: Sequence[Content], parsed_files: Sequence[ParsedFile], test_set: TestSetText
) -> list[SystemOutput]:
    """Do what `read_systems` does, for files that have been parsed already."""
    found = [
        (content.file.name, output)
        for content, parsed in zip(contents, parsed_files, strict=True)
        for output in arrange_outputs(content, parsed, test_set)
    ]
    names = system_names([(path, output.name) for path, output in found])
    return [replace(output, name=name) for (_, output), name in zip(found, names, strict=True)]


def parse_output(
    content: Content, selection: Selection = NO_SELECTION, test_set: TestSetText | None = None
) -> ParsedFile:
    """Return what a file of outputs holds, in the file's own order.

    With the `test_set`, a table's copies of the source and the references are known as such.
    """
    if test_set and not selection.lang:
        selection = replace(selection, lang=test_set.meta.get("target_lang"))
    return output_file(content, selection).read(test_set)


def output_file(content: Content, selection: Selection) -> GivenFile:
    """Return a file of outputs with its format. Text that has the chosen column is a table."""
    format = selection.table or detect(content)
    if format == "text" and selection.output:
        from scoring.formats.tables.grids.dialects import format_with_column

        format = format_with_column(content, selection.output) or format
    return GivenFile(content, format, GivenAs.OUTPUT, selection)


def _system_output(
    parsed: ParsedFile,
    side: TargetSide,
    arranged: Arrangement,
    test_set: TestSetText,
    file_warnings: list[str],
) -> SystemOutput:
    texts = texts_in(arranged.order, side)
    gaps = [at for at, text in enumerate(texts) if text is None]
    scored_gaps = [at for at in gaps if not test_set.scored or test_set.scored[at]]
    refuse_gaps(parsed, side, arranged.order, scored_gaps, test_set)
    if parsed.may_be_source and texts == test_set.source_lines:
        raise InputError(f"{parsed.label} holds only the source, and no system's output.")
    warnings = list(file_warnings)
    if gaps:
        warnings.append(
            f"{parsed.label} lacks {counted(len(gaps), 'segment')} of those that are handed out "
            f"but not scored: {listed([test_set.id_at(at) for at in gaps])}."
        )
    reading = what_was_read(parsed.label, arranged.choices)
    return SystemOutput(side.name, [text or "" for text in texts], warnings, reading)
