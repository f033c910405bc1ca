"""Reading systems' outputs, in the order of a test set."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.errors import InputError
from scoring.formats.assembly import label_warnings
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, listed
from scoring.formats.common.model import SystemOutput, TestSetText
from scoring.formats.common.names import system_names
from scoring.formats.detection import detect
from scoring.formats.matching import arrange, refuse_gaps, texts_in
from scoring.formats.parsed import GivenAs, ParsedFile, limit_texts
from scoring.formats.reading import GivenFile
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File


def read_outputs(
    file: File, test_set: TestSetText, *, limits: Limits = DEFAULT_LIMITS
) -> list[SystemOutput]:
    """Each system in a file. Only those in a file of several, or with references, have a name."""
    content = Content(file, limits)
    part = parse_output(content)
    limit_texts(content, len(part.sides), test_set.size)
    return _outputs(part, test_set)


def read_systems(
    files: Sequence[File], test_set: TestSetText, *, limits: Limits = DEFAULT_LIMITS
) -> list[SystemOutput]:
    """The systems of all files, each with a name of its own."""
    found = [
        (file.name, output)
        for file in files
        for output in read_outputs(file, test_set, limits=limits)
    ]
    names = system_names([(path, output.name) for path, output in found])
    return [replace(output, name=name) for (_, output), name in zip(found, names, strict=True)]


def parse_output(content: Content) -> ParsedFile:
    return GivenFile(content, detect(content), GivenAs.OUTPUT).read()


def _outputs(part: ParsedFile, test_set: TestSetText) -> list[SystemOutput]:
    order, is_by_id = arrange(part, test_set)
    shared = [*part.warnings, *label_warnings(part, test_set.meta)]
    if part.ids and not is_by_id:
        shared.append(f"{part.label} has ids, but the test set has none, so its order is kept.")
    outputs = []
    for side in part.sides:
        texts = texts_in(order, side)
        gaps = [at for at, text in enumerate(texts) if text is None]
        scored = test_set.scored
        refuse_gaps(part, side, order, [at for at in gaps if not scored or scored[at]], test_set)
        if part.may_be_source and texts == test_set.sources:
            raise InputError(f"{part.label} holds only the source, and no system's output.")
        warnings = list(shared)
        if gaps:
            ids = [test_set.ids[at] if test_set.ids else at + 1 for at in gaps]
            warnings.append(
                f"{part.label} lacks {counted(len(gaps), 'segment')} of those that are handed out "
                f"but not scored: {listed(ids)}."
            )
        outputs.append(SystemOutput(side.name, [text or "" for text in texts], warnings))
    return outputs
